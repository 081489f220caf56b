"""Tournaments as values, and their rules, with no input or output."""
