"""Scoring submissions on test cases. Nothing here knows the store."""
