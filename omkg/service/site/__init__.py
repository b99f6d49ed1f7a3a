"""The public side as files, for any static host."""
