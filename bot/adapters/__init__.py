"""A platform's events in, its messages out, and nothing else."""
