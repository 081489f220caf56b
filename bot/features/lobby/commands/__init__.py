"""The commands and buttons that start a match, and /block."""
