"""Finding the match that a command means, or saying where it is."""

from bot.engine import Refusal
from bot.i18n.text import Span, Style
from bot.play.matches import finding
from bot.play.matches.stored import StoredMatch
from bot.play.store import Store

from .exchange import Exchange


async def match_here(exchange: Exchange, store: Store, *, may_wait: bool = False) -> StoredMatch:
    """The asker's match in progress in this chat, or if it `may_wait` their challenge too.

    The refusal points to a match of theirs in another of the community's chats, such as a thread.
    """
    found = await finding.open_in_community(store, exchange.actor.id, exchange.chat)
    stored = next((each for each in found if each.is_live or may_wait), None)
    if stored is None:
        raise Refusal("You have no match in progress here. Start one with /play.")
    if exchange.chat.private or stored.chat.is_same(exchange.chat):
        return stored
    if address := exchange.platform.address_of(stored.chat):
        raise Refusal("Your match is in {link}. Send this there.", link=Span(address, Style.LINK))
    raise Refusal("Your match is in another chat of this community. Send this there.")
