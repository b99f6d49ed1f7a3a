"""Benchmark tracks made by altering an ontology."""
