"""Tournaments, from a draft to the champion."""
