"""What each command and button does: ask `play`, then show the outcome."""
