"""The stand-in for Discord: its gateway, and the part of REST v10 that a button bot uses."""
