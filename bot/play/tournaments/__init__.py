"""Tournaments. `tournament`, the three formats, `progress` and `acts` are pure; the rest stores and drives them."""
