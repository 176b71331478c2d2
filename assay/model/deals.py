"""The terms of deals."""
