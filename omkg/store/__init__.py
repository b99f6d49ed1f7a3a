"""The store: commits, the results that follow from them, and older formats."""
