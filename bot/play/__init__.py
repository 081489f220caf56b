"""One function for each thing that a player can do, and what the passing of time does."""
