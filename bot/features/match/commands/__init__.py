"""The handlers of its commands, buttons and notices."""
