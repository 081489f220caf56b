"""Discord: slash commands and buttons in servers, threads and DMs."""

from .adapter import DiscordAdapter, check_token

__all__ = ["DiscordAdapter", "check_token"]
