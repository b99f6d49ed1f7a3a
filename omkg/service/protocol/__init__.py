"""SPARQL, linked data and dumps over HTTP."""
