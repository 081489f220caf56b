"""/games."""

from bot.engine.errors import N_
from bot.i18n.text import Span, Style, Text, bold, joined, lines, user_text
from bot.play.club import history
from bot.play.matches import finding, places
from bot.play.matches.stored import Origin, StoredMatch
from bot.play.store import Store
from bot.presentation.phrases import in_rows, match_terms_text, seat_names
from bot.presentation.screen import Button, Screen, Tone

from ..exchange import AdminsUnknown, Exchange
from ..menus import page_turns
from ..ports import Command
from ..registry import button, command
from ..tokens import Verb
from . import endings

SWITCH = Verb("switch", "n", owned=True)
GAMES_PAGE = Verb("games", "n", owned=True)

_LISTED = 10
_LISTED_IN_A_GROUP = 5
_PAGE = 6


@button(SWITCH)
async def switch(exchange: Exchange, match_id: int, *, store: Store) -> None:
    await places.show_here(store, exchange.actor, match_id)
    await exchange.confirm()


@command("games", N_("My unfinished matches"), order=50)
async def games(exchange: Exchange, command: Command, *, store: Store) -> None:
    await exchange.post(await _screen(exchange, store, 0))


@button(GAMES_PAGE)
async def turn_page(exchange: Exchange, page: int, *, store: Store) -> None:
    await exchange.update(await _screen(exchange, store, page))


async def _screen(exchange: Exchange, store: Store, page: int) -> Screen:
    t, me, chat = exchange.t, exchange.actor.id, exchange.chat
    most = _LISTED if chat.private else _LISTED_IN_A_GROUP
    found = sorted(await finding.open_in_community(store, me, chat), key=lambda stored: not _awaits(stored, me))
    mine = list(enumerate(found[:most], 1))
    listed = [joined(f"{number}.", _my_line(exchange, stored)) for number, stored in mine]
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

    live = None if chat.private else await history.live_in(store, chat, page, _PAGE, other_than=me)
    if not (live and (live.matches or page) and await _is_known_admin(exchange)):
        return Screen(text, in_rows(buttons, 3), private=True)
    text = lines(text, "", bold(t("This community's other matches")))
    for number, stored in enumerate(live.matches, len(mine) + page * _PAGE + 1):
        text = lines(text, joined(f"{number}.", _others_line(exchange, stored)))
        if stored.origin is not Origin.ARRANGED:
            buttons.append(Button(t("Cancel {number}", number=number), endings.CANCEL_ASK(me, stored.id), Tone.GRAVE))
    turns = page_turns(page, live.has_more)
    last_row = in_rows([Button(arrow, GAMES_PAGE(me, to)) for arrow, to in turns], 2)
    return Screen(text, (*in_rows(buttons, 3), *last_row), private=True)


async def _is_known_admin(exchange: Exchange) -> bool:
    """Whether the asker is an admin. If that is unknown, they still get their own matches."""
    try:
        return await exchange.is_admin()
    except AdminsUnknown:
        return False


def _awaits(stored: StoredMatch, player: str) -> bool:
    return stored.awaits(stored.seat_of(player))


def _my_line(exchange: Exchange, stored: StoredMatch) -> Text:
    t, terms = exchange.t, match_terms_text(stored, exchange.t)
    if stored.is_waiting:
        return joined(terms, t("waiting for an opponent"), *_whereabouts(exchange, stored), by=" · ")
    seat = stored.seat_of(exchange.actor.id)
    opponent, score = seat_names(stored, t)[1 - seat], f"{stored.match.score[seat]} : {stored.match.score[1 - seat]}"
    turn = bold(t("your turn")) if _awaits(stored, exchange.actor.id) else None
    return joined(user_text(opponent), terms, score, turn, *_whereabouts(exchange, stored), by=" · ")


def _others_line(exchange: Exchange, stored: StoredMatch) -> Text:
    names, score = joined(*map(user_text, seat_names(stored, exchange.t)), by=" – "), stored.match.score
    return joined(names, f"{score[0]} : {score[1]}", *_whereabouts(exchange, stored), by=" · ")


def _whereabouts(exchange: Exchange, stored: StoredMatch) -> tuple[str | None, Span | None]:
    """Whether it is a tournament's, and the way to it from another chat of its community."""
    is_elsewhere = not (exchange.chat.private or stored.chat.is_same(exchange.chat))
    address = exchange.platform.address_of(stored.chat) if is_elsewhere else None
    return (
        exchange.t("tournament") if stored.origin is Origin.ARRANGED else None,
        Span(address, Style.LINK) if address else None,
    )
