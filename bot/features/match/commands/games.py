"""/games."""

from bot.core.store import Store
from bot.engine.errors import N_
from bot.features.match.actions import chats, queries
from bot.features.match.model.stored import Origin, StoredMatch
from bot.features.match.screens.phrases import match_terms_text, seat_names
from bot.i18n.text import Span, Style, Text, bold, joined, lines, user_text
from bot.messaging.context import AdminsUnknown, Context
from bot.messaging.menus import page_turns
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, button, command
from bot.messaging.screen import Button, Screen, Tone, in_rows

from . import endings

SWITCH = ButtonType("switch", "n", owned=True)
GAMES_PAGE = ButtonType("games", "n", owned=True)

_LISTED = 10
_LISTED_IN_A_GROUP = 5
_PAGE = 6


@button(SWITCH)
async def switch(ctx: Context, match_id: int, *, store: Store) -> None:
    await chats.show_here(store, ctx.actor, match_id)
    await ctx.confirm()


@command("games", N_("My unfinished matches"), order=50)
async def games(ctx: Context, command: Command, *, store: Store) -> None:
    await ctx.post(await _screen(ctx, store, 0))


@button(GAMES_PAGE)
async def turn_page(ctx: Context, page: int, *, store: Store) -> None:
    await ctx.update(await _screen(ctx, store, page))


async def _screen(ctx: Context, store: Store, page: int) -> Screen:
    t, me, chat = ctx.t, ctx.actor.id, ctx.chat
    most = _LISTED if chat.private else _LISTED_IN_A_GROUP
    found = sorted(await queries.open_in_community(store, me, chat), key=lambda stored: not _awaits(stored, me))
    mine = list(enumerate(found[:most], 1))
    listed = [joined(f"{number}.", _my_line(ctx, stored)) for number, stored in mine]
    if len(found) > most:
        listed.append(t.text("…and {count} more.", count=len(found) - most))
    buttons = [
        Button(t("Board {number}", number=n), SWITCH(me, stored.id), Tone.MAIN if _awaits(stored, me) else Tone.PLAIN)
        for n, stored in mine
        if chat.private or stored.chat.key == chat.key
    ]
    text = (
        lines(bold(t("Your matches")), *listed) if found else t.text("You have no unfinished matches here. Try /play.")
    )

    live = None if chat.private else await queries.live_page(store, chat, page, _PAGE, other_than=me)
    if not (live and (live.matches or page) and await _is_known_admin(ctx)):
        return Screen(text, in_rows(buttons, 3), private=True)
    text = lines(text, "", bold(t("This community's other matches")))
    for number, stored in enumerate(live.matches, len(mine) + page * _PAGE + 1):
        text = lines(text, joined(f"{number}.", _others_line(ctx, stored)))
        if stored.origin is not Origin.ARRANGED:
            buttons.append(Button(t("Cancel {number}", number=number), endings.CANCEL_ASK(me, stored.id), Tone.GRAVE))
    turns = page_turns(page, live.has_more)
    last_row = in_rows([Button(arrow, GAMES_PAGE(me, to)) for arrow, to in turns], 2)
    return Screen(text, (*in_rows(buttons, 3), *last_row), private=True)


async def _is_known_admin(ctx: Context) -> bool:
    """Whether the asker is an admin. If that is unknown, they still get their own matches."""
    try:
        return await ctx.is_admin()
    except AdminsUnknown:
        return False


def _awaits(stored: StoredMatch, player: str) -> bool:
    return stored.awaits(stored.seat_of(player))


def _my_line(ctx: Context, stored: StoredMatch) -> Text:
    t, terms = ctx.t, match_terms_text(stored, ctx.t)
    if stored.is_waiting:
        return joined(terms, t("waiting for an opponent"), *_whereabouts(ctx, stored), by=" · ")
    seat = stored.seat_of(ctx.actor.id)
    opponent, score = seat_names(stored, t)[1 - seat], f"{stored.match.score[seat]} : {stored.match.score[1 - seat]}"
    turn = bold(t("your turn")) if _awaits(stored, ctx.actor.id) else None
    return joined(user_text(opponent), terms, score, turn, *_whereabouts(ctx, stored), by=" · ")


def _others_line(ctx: Context, stored: StoredMatch) -> Text:
    names, score = joined(*map(user_text, seat_names(stored, ctx.t)), by=" – "), stored.match.score
    return joined(names, f"{score[0]} : {score[1]}", *_whereabouts(ctx, stored), by=" · ")


def _whereabouts(ctx: Context, stored: StoredMatch) -> tuple[str | None, Span | None]:
    """Whether it is a tournament's, and the way to it from another chat of its community."""
    is_elsewhere = not (ctx.chat.private or stored.chat.is_same(ctx.chat))
    address = ctx.platform.address_of(stored.chat) if is_elsewhere else None
    return (
        ctx.t("tournament") if stored.origin is Origin.ARRANGED else None,
        Span(address, Style.LINK) if address else None,
    )
