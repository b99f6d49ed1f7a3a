"""Running matching systems."""
