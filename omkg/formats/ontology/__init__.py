"""Ontologies and other RDF files."""
