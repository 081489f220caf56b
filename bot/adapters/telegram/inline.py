"""Inline mode and guest mode: the two ways in which typing the bot's name offers a card in any chat."""

import re
from contextlib import suppress
from typing import Any

from telegram import (
    Bot,
    InlineQuery,
    InlineQueryResultArticle,
    InlineQueryResultsButton,
    InputTextMessageContent,
    Message,
)

from bot.messaging.platform import DeliveryFailed, RequestHandler
from bot.messaging.screen import Offer, Screen

from .commands import author_of, person_of
from .markup import keyboard, markup, toast
from .transport import deliver


def article(number: int, offer: Offer) -> InlineQueryResultArticle:
    """Return a card as one of a list of results."""
    words = InputTextMessageContent(markup(offer.screen.text), "HTML")
    buttons: dict[str, Any] = keyboard(offer.screen.directed_rows, lambda button: {"callback_data": button.token})
    return InlineQueryResultArticle(str(number), offer.title, words, description=offer.detail, api_kwargs=buttons)


async def answer_inline(query: InlineQuery, bot: Bot, handler: RequestHandler) -> None:
    """List the cards for what has been typed so far, or else say above the empty list what is wrong."""
    found = await handler.suggest_cards(person_of(query.from_user, bot), query.query, None, is_typing=True)
    results = [article(*each) for each in enumerate(found)] if isinstance(found, list) else []
    reason = None if isinstance(found, list) else InlineQueryResultsButton(toast(found), start_parameter="hello")
    # A failure means that the query is too old. A card is signed for one player and one match, so none may be cached.
    with suppress(DeliveryFailed):
        await deliver(bot.answer_inline_query(query.id, results, cache_time=0, is_personal=True, button=reason))


async def answer_guest(message: Message, bot: Bot, handler: RequestHandler) -> None:
    """Answer a message that names the bot with the first card. If it replies to someone, the card is for them."""
    person, quoted = author_of(message, bot), message.reply_to_message
    typed, named = re.subn(rf"{re.escape(bot.name)}\b", " ", message.text or message.caption or "", flags=re.IGNORECASE)
    if not (person and named and message.guest_query_id):
        return  # A mere reply to one of the bot's cards is talk between the players.
    other = author_of(quoted, bot) if quoted and not quoted.forum_topic_created else None
    is_player = other and not (other.is_bot or other.anonymous)
    found = await handler.suggest_cards(person, typed.strip().removeprefix("/play"), other if is_player else None)
    offer = found[0] if isinstance(found, list) else Offer(bot.name, "", Screen(found))
    with suppress(DeliveryFailed):
        await deliver(bot.answer_guest_query(message.guest_query_id, article(0, offer)))
