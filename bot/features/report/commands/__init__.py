"""/report: reading its words, and the handlers of its buttons and notices."""
