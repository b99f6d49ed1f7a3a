"""Experts' best-worst answers, and the form that asks for them."""
