"""Looking after a store, and exchanging data with others."""
