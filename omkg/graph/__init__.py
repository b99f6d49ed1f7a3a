"""The store, and the model as triples."""
