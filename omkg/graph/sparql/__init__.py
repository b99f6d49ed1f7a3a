"""Asking in SPARQL, here or at an endpoint."""
