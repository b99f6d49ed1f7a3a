"""Cube operations as SPARQL; tables, plots and reports."""
