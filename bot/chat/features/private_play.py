"""`Continue in DMs`: moving a group's match to private chats."""

from contextlib import suppress

from bot.i18n.text import user_text
from bot.play import chats, profiles
from bot.play.matches import places
from bot.play.matches.turns import seat_at
from bot.play.notices import Notice
from bot.play.store import Store
from bot.presentation.looks import look_of
from bot.presentation.phrases import seat_names
from bot.presentation.scenes import Look
from bot.presentation.screen import Button, Screen
from bot.presentation.viewing import Viewing

from .. import tokens
from ..exchange import Exchange, PrivateChatClosed
from ..registry import button, link, notice
from ..tokens import Verb

GO_PRIVATE = Verb("private", "n", on_board=True)

_LINK = "match-"


def buttons(viewing: Viewing) -> tuple[Button, ...]:
    """A group's allowance makes its boards lag, which private chats escape."""
    if viewing.viewer is None and viewing.rationed:
        return (Button(viewing.t("Continue in DMs"), GO_PRIVATE(viewing.stored.id)),)
    return ()


@link(_LINK)
async def follow_link(exchange: Exchange, match_id: str, *, store: Store) -> None:
    await go_private(exchange, tokens.linked_number(match_id), store=store)


@button(GO_PRIVATE)
async def go_private(exchange: Exchange, match_id: int, *, store: Store) -> None:
    """Give each player who can be reached a board of their own. Whoever cannot gets a link that does the same."""
    t, stored = exchange.t, await store.load(match_id)
    mine = seat_at(stored, exchange.actor)
    try:
        private = {mine: await exchange.private_chat()}
    except PrivateChatClosed:
        return await exchange.confirm(link=exchange.platform.start_link(f"{_LINK}{match_id}"))
    if not exchange.chat.private:
        # The rest can take a moment, and a tap must be answered at once.
        await exchange.confirm(
            t.text("Your board is in our private chat. Your opponent can follow with the same button.")
        )
    opponent = await profiles.stored_profile(store, stored.players[1 - mine])
    if opponent and not await places.has_private_view(store, stored, 1 - mine):
        greeting = look_of(opponent).t.text("Your board will appear in this chat.")
        with suppress(PrivateChatClosed):
            private[1 - mine] = await exchange.private_chat(opponent.id, greeting)
    await places.move_to_private(store, exchange.actor, match_id, private)
    return await exchange.confirm()


@notice(chats.UNREACHABLE)
async def unreachable(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    stored = await store.load(notice.subject)
    if not (stored.is_live and notice.player):
        return None
    name = user_text(seat_names(stored, look.t)[1 - stored.seat_of(notice.player)])
    return Screen(look.t.text("I cannot reach {name} in private. If their time runs out, you can claim.", name=name))
