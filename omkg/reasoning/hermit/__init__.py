"""Asking HermiT what the fast pass leaves in doubt."""
