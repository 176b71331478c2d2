"""Dated events that can move a company."""
