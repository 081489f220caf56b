"""Rating results, taking them back, and reading the tables."""
