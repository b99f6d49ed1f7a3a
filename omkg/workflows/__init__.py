"""One module per use case. The Python API is these."""
