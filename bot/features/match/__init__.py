"""A match from its first roll to its result, on any board."""
