"""What changed between two versions of a drug label, and whether that is clinical."""
