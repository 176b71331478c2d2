"""Attention in the press."""
