"""Alignments in every format that omkg reads or writes."""
