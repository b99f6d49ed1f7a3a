"""Whether systems differ, and by how much."""
