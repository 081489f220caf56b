"""Positions to solve: each player's own deck, the stock that ships with the bot, and a group's daily one."""
