"""Messages between two opponents, passed on by the bot once both have agreed."""
