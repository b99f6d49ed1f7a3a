"""Tables of published results."""
