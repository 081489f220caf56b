"""Its values and pure rules."""
