"""A player's settings, and forgetting them."""
