"""Keeping messages up with what is stored, within each chat's allowance."""
