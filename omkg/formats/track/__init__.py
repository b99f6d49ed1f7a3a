"""Tracks, and folders of results on them."""
