"""/games."""

from bot.engine.errors import N_
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.play.lobby.terms import Terms
from bot.play.matches import finding, places
from bot.play.matches.stored import StoredMatch
from bot.play.store import Store
from bot.presentation.phrases import in_rows, seat_names, terms_text
from bot.presentation.screen import Button, Screen, Tone

from ..exchange import Exchange
from ..ports import Command
from ..registry import button, command
from ..tokens import Verb
from . import endings

SWITCH = Verb("switch", "n", owned=True)

_LISTED = 10


@button(SWITCH)
async def switch(exchange: Exchange, match_id: int, *, store: Store) -> None:
    await places.show_here(store, exchange.actor, match_id)
    await exchange.confirm()


@command("games", N_("My unfinished matches"), order=50)
async def games(exchange: Exchange, command: Command, *, store: Store) -> None:
    t, me = exchange.t, exchange.actor.id
    found = sorted(await finding.open_here(store, me, exchange.chat), key=lambda stored: not _awaits(stored, me))
    listed: list[Text] = [
        joined(f"{number}.", _my_line(exchange, stored)) for number, stored in enumerate(found[:_LISTED], 1)
    ]
    if len(found) > _LISTED:
        listed.append(t.text("…and {count} more.", count=len(found) - _LISTED))
    buttons = [
        Button(
            t("Board {number}", number=number),
            SWITCH(me, stored.id),
            Tone.MAIN if _awaits(stored, me) else Tone.PLAIN,
        )
        for number, stored in enumerate(found[:_LISTED], 1)
    ]
    text = (
        lines(bold(t("Your matches")), *listed) if found else t.text("You have no unfinished matches here. Try /play.")
    )

    if others := await _cancellable(exchange, store):
        text = lines(text, "", bold(t("As an admin, you can cancel these")))
        for number, stored in enumerate(others, len(found) + 1):
            text = lines(text, joined(f"{number}.", joined(*map(user_text, seat_names(stored, t)), by=" – ")))
            buttons.append(Button(t("Cancel {number}", number=number), endings.CANCEL_ASK(me, stored.id), Tone.GRAVE))
    await exchange.post(Screen(text, in_rows(buttons, 3), private=True))


def _awaits(stored: StoredMatch, player: str) -> bool:
    return stored.is_live and stored.players[stored.match.game.to_act] == player


def _my_line(exchange: Exchange, stored: StoredMatch) -> Text:
    t, terms = exchange.t, terms_text(Terms.of(stored), exchange.t)
    if stored.is_waiting:
        return joined(terms, t("waiting for an opponent"), by=" · ")
    seat = stored.seat_of(exchange.actor.id)
    score = f"{stored.match.score[seat]} : {stored.match.score[1 - seat]}"
    turn = bold(t("your turn")) if _awaits(stored, exchange.actor.id) else None
    return joined(user_text(seat_names(stored, t)[1 - seat]), terms, score, turn, by=" · ")


async def _cancellable(exchange: Exchange, store: Store) -> list[StoredMatch]:
    live = [] if exchange.chat.private else await finding.live_in(store, exchange.chat, _LISTED)
    others = [stored for stored in live if exchange.actor.id not in stored.players]
    return others if others and await exchange.is_admin() else []
