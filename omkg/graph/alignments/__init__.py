"""Cells in the graph, and the conflicts among them."""
