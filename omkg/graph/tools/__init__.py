"""Tools and their versions in the graph."""
