"""Results by segment and product."""
