"""Rankings and comparisons in the graph."""
