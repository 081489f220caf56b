"""The analysis board: a position that a player sets up, and the computer's verdict on it."""
