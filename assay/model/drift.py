"""How one report's words differ from the last one's."""
