"""What can be done with a position."""
