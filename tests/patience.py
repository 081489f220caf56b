"""How long a test waits for something that must happen. Only a failure takes this long, however busy the machine."""

import os

PATIENCE = int(os.environ.get("TEST_PATIENCE", 180))
"""Seconds. Set `TEST_PATIENCE` lower to see a failure sooner."""
