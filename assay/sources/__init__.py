"""One module for each outside service: bytes and their provenance in."""
