"""Surveys and weights in the graph."""
