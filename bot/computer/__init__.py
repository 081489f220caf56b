"""The computer: opponent and coach."""
