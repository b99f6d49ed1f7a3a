"""The built-in measures, a module for each subject."""
