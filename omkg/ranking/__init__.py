"""Weights from experts' preferences, and rankings from weights."""
