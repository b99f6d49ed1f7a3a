"""Sheets, and the numbers and headings in them."""
