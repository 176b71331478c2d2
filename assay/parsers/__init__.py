"""One module for each format: bytes to records, with no I/O."""
