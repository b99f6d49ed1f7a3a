"""What the graph says about one resource."""
