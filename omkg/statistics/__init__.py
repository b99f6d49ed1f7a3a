"""Significance tests and intervals."""
