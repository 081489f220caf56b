"""/ban, Void and the log."""
