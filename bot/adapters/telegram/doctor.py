"""Checking a token without polling, so that a running bot is not disturbed."""

from telegram.error import InvalidToken, TelegramError

from bot.messaging.platform import CannotRun

from .errors import BAD_TOKEN
from .transport import new_bot


async def check_token(token: str, web_url: str | None = None, webhook: str | None = None) -> list[str]:
    """Check a token without polling, and return lines for the host. Raises CannotRun if it is no use."""
    try:
        async with new_bot(token) as bot:
            lines = [f"Telegram accepts the token of {bot.name}: {bot.link}"]
            if not bot.can_join_groups:
                lines.append("The bot cannot be added to groups. To allow it, send /setjoingroups to @BotFather.")
            if web_url and not bot.bot.has_main_web_app:
                lines.append(
                    "In groups, Open board leads through the bot's private chat. To open it at once, give @BotFather "
                    f"{web_url} as the bot's Main App."
                )
            state = await bot.get_webhook_info()
            if state.url and state.url != webhook:
                lines.append("Another webhook is set for this bot. Starting nardbot removes it.")
            elif state.pending_update_count and state.url and state.last_error_message:
                lines.append(f"{state.pending_update_count} updates wait for {webhook}: {state.last_error_message}.")
            return lines
    except InvalidToken:
        raise CannotRun(BAD_TOKEN) from None
    except TelegramError as error:
        raise CannotRun(f"Telegram cannot be reached, so the token was not checked: {error.message[:200]}.") from None
