"""Hints, lessons and reviews."""
