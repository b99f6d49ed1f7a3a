"""Surveys, weights and rankings."""
