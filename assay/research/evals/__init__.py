"""How often `ask` gives the answer that a set of answers says it should, and refuses where it should."""
