"""Bronze files, bitemporal tables, snapshots and read-only SQL."""
