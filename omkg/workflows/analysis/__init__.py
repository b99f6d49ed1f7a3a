"""Asking about results: views, queries, comparisons, plots and reports."""
