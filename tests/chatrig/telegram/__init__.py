"""The stand-in for the part of the Bot API that a long-polling button bot uses."""
