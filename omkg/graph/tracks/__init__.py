"""Test data in the graph."""
