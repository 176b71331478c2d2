"""What was asked and answered on calls."""
