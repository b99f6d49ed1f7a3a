"""Scoring, explaining and converting alignments."""
