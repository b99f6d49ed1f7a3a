"""Other repositories' results, and this one's description for them."""
