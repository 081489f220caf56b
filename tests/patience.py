"""How long a test waits for something that must happen. Only a failure takes this long, however busy the machine."""

PATIENCE = 180
"""Seconds."""
