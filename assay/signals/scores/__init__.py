"""Outcomes, the models that learn from them, and their scores."""
