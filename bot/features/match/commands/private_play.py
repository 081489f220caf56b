"""`Continue in DMs`: moving a group's match to private chats."""

from contextlib import suppress

from bot.core import profiles
from bot.core.store import Store
from bot.features.match.actions import chats
from bot.features.match.actions.saving import get_match
from bot.features.match.actions.turns import seat_at
from bot.features.match.screens.phrases import seat_names
from bot.features.match.screens.shown_game import ShownGame
from bot.i18n.text import user_text
from bot.messaging import registry
from bot.messaging.appearance import Appearance, appearance_of
from bot.messaging.context import Context, PrivateChatClosed
from bot.messaging.notices import Notice
from bot.messaging.registry import ButtonType, button, link, notice
from bot.messaging.screen import Button, Screen

GO_PRIVATE = ButtonType("private", "n", on_board=True)

_LINK = "match-"


def buttons(shown_game: ShownGame) -> tuple[Button, ...]:
    """A group's allowance makes its boards lag, which private chats escape."""
    if shown_game.viewer is None and shown_game.rationed:
        return (Button(shown_game.t("Continue in DMs"), GO_PRIVATE(shown_game.stored.id)),)
    return ()


@link(_LINK)
async def follow_link(ctx: Context, match_id: str, *, store: Store) -> None:
    await go_private(ctx, registry.linked_number(match_id), store=store)


@button(GO_PRIVATE)
async def go_private(ctx: Context, match_id: int, *, store: Store) -> None:
    """Give each player who can be reached a board of their own. Whoever cannot gets a link that does the same."""
    t, stored = ctx.t, await get_match(store, match_id)
    mine = seat_at(stored, ctx.actor)
    try:
        private = {mine: await ctx.private_chat()}
    except PrivateChatClosed:
        return await ctx.confirm(link=ctx.platform.start_link(f"{_LINK}{match_id}"))
    if not ctx.chat.private:
        # The rest can take a moment, and a tap must be answered at once.
        await ctx.confirm(t.text("Your board is in our private chat. Your opponent can follow with the same button."))
    opponent = await profiles.stored_profile(store, stored.players[1 - mine])
    if opponent and not await chats.has_private_view(store, stored, 1 - mine):
        greeting = appearance_of(opponent).t.text("Your board will appear in this chat.")
        with suppress(PrivateChatClosed):
            private[1 - mine] = await ctx.private_chat(opponent.id, greeting)
    await chats.move_to_private(store, ctx.actor, match_id, private)
    return await ctx.confirm()


@notice(chats.UNREACHABLE)
async def unreachable(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    stored = await get_match(store, notice.subject)
    if not (stored.is_live and notice.player):
        return None
    name = user_text(seat_names(stored, appearance.t)[1 - stored.seat_of(notice.player)])
    return Screen(
        appearance.t.text("I cannot reach {name} in private. If their time runs out, you can claim.", name=name)
    )
