"""Rankings and weights, from stored scores to tables."""
