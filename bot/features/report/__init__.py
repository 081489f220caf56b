"""Results that were played over the board, and reported by a player."""
