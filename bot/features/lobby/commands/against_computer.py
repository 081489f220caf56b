"""Starting a match against the computer, where another may still be in the way."""

from collections.abc import Awaitable, Callable

from bot.core.store import Store
from bot.engine import Refusal
from bot.features.lobby.actions.seating import AlreadyPlaying
from bot.features.match.actions import chats
from bot.features.match.commands import endings, games
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import match_terms_text, score_so_far, seat_names
from bot.i18n.text import joined, lines
from bot.messaging.context import Context
from bot.messaging.screen import Button, Screen, Tone

_DOUBLE_TAP_SECONDS = 10


async def start_or_ask(
    ctx: Context,
    store: Store,
    start: Awaitable[object],
    *,
    is_same: Callable[[StoredMatch], bool],
    anew_token: Callable[[int], str],
    was_asked: bool,
) -> None:
    """Await `start`. If a match against the computer is in the way, ask whether to give that up.

    `is_same` says whether that match is the one being requested, as after a double tap. `anew_token` makes the button
    that gives it up, from its id. With `was_asked`, the pressed message is a question, and is replaced.
    """
    try:
        await start
    except AlreadyPlaying as playing:
        old = playing.stored
        if not old.level:
            raise
        if is_same(old) and has_just_begun(old, store):
            return await _point_to_board(ctx, store, old)
        return await ctx.post(await _go_on_or_give_up(ctx, old, anew_token(old.id), store))
    if was_asked:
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


async def _go_on_or_give_up(ctx: Context, old: StoredMatch, anew_token: str, store: Store) -> Screen:
    """The question whether to go on with a match against the computer, or concede it for a new one."""
    t, me = ctx.t, ctx.actor.id
    text = lines(
        t.text(
            "You are still playing {opponent} here: {terms}.",
            opponent=seat_names(old, t)[1],
            terms=joined(match_terms_text(old, t), None if old.lesson else score_so_far(old.match), by=t.comma),
        ),
        joined(t("Go on with it, or give it up and start the new game?"), await endings.loss_text(store, old, 0, t)),
        None if old.lesson else endings.price_text(old.match, 0, t),
    )
    go_on = Button(t("Go on with it"), games.SWITCH(me, old.id), Tone.MAIN)
    anew = Button(t("Give it up"), anew_token, Tone.GRAVE)
    return Screen(text, ((go_on,), (anew,)), private=True)
