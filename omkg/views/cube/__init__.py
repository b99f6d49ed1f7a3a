"""Selecting, grouping and aggregating results, as SPARQL."""
