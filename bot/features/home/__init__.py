"""The pages that draw on every other feature: help, history and statistics."""
