"""Starting a match against the computer, where another may still be in the way."""

from collections.abc import Awaitable, Callable

from bot.core.consequences import changed
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.lobby.actions.seating import AlreadyPlaying
from bot.features.match.actions import chats
from bot.features.match.actions.giving_up import Cost, cost_of
from bot.features.match.commands import games
from bot.features.match.commands.giving_up import price_text
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import match_terms_text, rated_text, score_so_far, seat_names
from bot.i18n.text import joined, lines
from bot.messaging.context import Context
from bot.messaging.menus import ask_again
from bot.messaging.screen import Button, Screen, Tone

_DOUBLE_TAP_SECONDS = 10


async def start_or_ask(
    ctx: Context,
    store: Store,
    start: Awaitable[object],
    *,
    is_same: Callable[[StoredMatch], bool],
    anew_token: Callable[[Cost], str],
    gives_up: bool = False,
    was_asked: bool = False,
) -> None:
    """Await `start`. If a match against the computer is in the way, ask whether to give that up.

    `is_same` says whether that match is the one being requested, as after a double tap. `anew_token` makes the button
    that gives it up at that cost, and `gives_up` says that this was pressed. With that or `was_asked`, the pressed
    message is a question, and is replaced.
    """
    try:
        await start
    except AlreadyPlaying as playing:
        old = playing.stored
        if not old.level:
            raise
        if is_same(old) and has_just_begun(old, store):
            return await _point_to_board(ctx, store, old)
        cost = await cost_of(store.db.reader, old, 0, store.uptime.now())
        question = _go_on_or_give_up(ctx, old, cost, anew_token(cost))
        return await (ask_again(ctx, changed(), question) if gives_up else ctx.post(question))
    if gives_up or was_asked:
        await ctx.update(Screen(ctx.t.text("The new game has started.")))
    return await ctx.confirm()


async def _point_to_board(ctx: Context, store: Store, stored: StoredMatch) -> None:
    """Answer a second request for a match that has just begun. On a page, that is to show its board."""
    if not (ctx.platform.has_board_beside or ctx.actor.on_web):
        raise Refusal("That game has already started. Its board is here.") from None
    await chats.show_here(store, ctx.actor, stored.id)
    await ctx.confirm()


def has_just_begun(stored: StoredMatch, store: Store) -> bool:
    """Whether a match is so new that a request for another is probably a double tap."""
    return store.uptime.now() - stored.created_at < _DOUBLE_TAP_SECONDS and not stored.seats[0].has_moved


def _go_on_or_give_up(ctx: Context, old: StoredMatch, cost: Cost, anew_token: str) -> Screen:
    """The question whether to go on with a match against the computer, or concede it for a new one."""
    t, me = ctx.t, ctx.actor.id
    text = lines(
        t.text(
            "You are still playing {opponent} here: {terms}.",
            opponent=seat_names(old, t)[1],
            terms=joined(match_terms_text(old, t), None if old.lesson else score_so_far(old.match), by=t.comma),
        ),
        joined(t("Go on with it, or give it up and start the new game?"), rated_text(cost.is_rated, t)),
        None if old.lesson else price_text(old.match, 0, t),
    )
    go_on = Button(t("Go on with it"), games.SWITCH(me, old.id), Tone.MAIN)
    anew = Button(t("Give it up"), anew_token, Tone.GRAVE)
    return Screen(text, ((go_on,), (anew,)), private=True)
