"""What is shown of a position that is being analysed."""
