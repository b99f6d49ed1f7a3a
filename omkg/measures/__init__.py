"""Alignments in, numbers out."""
