"""Ratings and their tables."""
