"""nardbot: backgammon, long nardy, Nard and Nardshir for Discord and Telegram."""
