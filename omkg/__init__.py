"""Evaluate ontology matching systems into a validated knowledge graph."""
