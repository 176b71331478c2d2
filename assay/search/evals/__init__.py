"""How often each stage of search finds the pages that a golden set says it should."""
