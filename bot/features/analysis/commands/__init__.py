"""/analyse, and the buttons under a hint."""
