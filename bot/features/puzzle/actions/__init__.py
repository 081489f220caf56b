"""Transactions and jobs: each player's deck, and a group's daily puzzle."""
