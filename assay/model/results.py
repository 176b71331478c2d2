"""What trials have reported."""
