"""Between the games of a money session or a clocked match."""

from bot.play.matches import sessions
from bot.play.store import Store
from bot.presentation.screen import Button, Keyboard, Tone
from bot.presentation.viewing import Viewing

from ..exchange import Exchange
from ..registry import button
from ..tokens import Verb

NEXT_GAME = Verb("next", "nn", on_board=True)
END_SESSION = Verb("end", "nn", on_board=True)


def keyboard(viewing: Viewing) -> Keyboard:
    """End session is on the second row, where one tap too many on Done cannot land."""
    t, game = viewing.t, (viewing.stored.id, viewing.snapshot.match.number)
    onward = (Button(t("Next game"), NEXT_GAME(*game), Tone.MAIN),)
    return (onward,) if viewing.stored.counts_down else (onward, (Button(t("End session"), END_SESSION(*game)),))


@button(NEXT_GAME)
async def next_game(exchange: Exchange, match_id: int, game_number: int, *, store: Store) -> None:
    stored = await sessions.next_game(store, exchange.actor, match_id, game_number)
    await exchange.confirm(exchange.t.text("Waiting for your opponent.") if stored.between_games else ())


@button(END_SESSION)
async def end_session(exchange: Exchange, match_id: int, game_number: int, *, store: Store) -> None:
    await sessions.end_session(store, exchange.actor, match_id, game_number)
    await exchange.confirm()
