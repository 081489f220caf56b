"""The messages that show a match, built from its state alone."""
