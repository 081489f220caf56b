"""The handlers of /tournament, its buttons and its notices."""
