"""Conflicts, and the fewest cells whose removal ends them all."""
