"""The vocabulary in the graph."""
