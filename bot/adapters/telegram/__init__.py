"""Telegram: commands and inline buttons in groups, forum topics and private chats, by long polling or a webhook."""

from .adapter import TelegramAdapter, check_token

__all__ = ["TelegramAdapter", "check_token"]
