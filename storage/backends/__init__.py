"""The machinery of the two databases. Nothing here knows a feature's tables."""
