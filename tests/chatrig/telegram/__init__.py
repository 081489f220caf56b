"""The stand-in for the part of the Bot API that a button bot uses."""
