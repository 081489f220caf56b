"""/resign, answering a resignation, claiming a match, and an admin's cancelling."""

from collections.abc import Iterator

from bot.engine import Ending, Match, Refusal, Result
from bot.engine.errors import N_
from bot.i18n.language import Language
from bot.i18n.text import joined, user_text
from bot.play.matches import endings
from bot.play.matches.stored import Duty, StoredMatch
from bot.play.ratings.entering import loss_would_count
from bot.play.store import Store
from bot.presentation.caption import has_counted_games, win_text
from bot.presentation.phrases import in_rows, points_text, seat_names
from bot.presentation.screen import Button, Screen, Tone
from bot.presentation.viewing import Viewing

from ..exchange import Exchange
from ..menus import cancel_button
from ..ports import Command
from ..registry import button, command
from ..tokens import Verb
from ..whereabouts import match_here

RESIGN = Verb("resign", "nnnn", owned=True)
CONCEDE = Verb("concede", "n", owned=True)
ANSWER = Verb("answer", "nnnn", on_board=True)
CLAIM = Verb("claim", "nn", on_board=True)
CANCEL_ASK = Verb("cancel-ask", "n", owned=True)
CANCEL = Verb("cancel", "n", owned=True)


def buttons(viewing: Viewing) -> Iterator[Button]:
    t, stored, match = viewing.t, viewing.stored, viewing.snapshot.match
    turn, offer = (stored.id, match.turn), match.game.offer
    if offer and viewing.serves(1 - offer.seat):
        yield Button(t("Accept resignation"), ANSWER(*turn, offer.seat, True), Tone.GOOD)
        yield Button(t("Play on"), ANSWER(*turn, offer.seat, False))
    if stored.duty is Duty.FORFEIT and viewing.serves(1 - match.game.to_act):
        yield Button(t("Claim the match"), CLAIM(*turn), Tone.GRAVE)


@command("resign", N_("Resign the game or concede the match"), order=40)
async def resign_menu(exchange: Exchange, command: Command, *, store: Store) -> None:
    t, me = exchange.t, exchange.actor.id
    stored = await match_here(exchange, store)
    if stored.between_games and not stored.counts_down:
        raise Refusal("No game is in progress. Press End session under the board, or find it with /board.")
    match, seat = stored.match, stored.seat_of(me)
    values, cube = () if stored.counts_down else match.resignations(seat), match.game.cube.value
    buttons = []
    for value in values:
        stake = win_text(match, Result(None, value, value * cube, Ending.RESIGNED), t)
        label = t("Resign: {stake}", stake=stake) if value == values[-1] else t("Offer to resign: {stake}", stake=stake)
        buttons.append(Button(label, RESIGN(me, stored.id, match.number, cube, value)))
    if match.length:
        concede = t("Concede the match")
    elif match.money:
        concede = t("Concede and end the session (lose {stake})", stake=_price(match, seat, t))
    else:
        concede = t("Concede (lose {stake})", stake=_price(match, seat, t))
    last_row = (Button(concede, CONCEDE(me, stored.id), Tone.GRAVE), cancel_button(exchange))
    text = joined(
        t.text("Give up against {name}?", name=user_text(seat_names(stored, t)[1 - seat])),
        t("Resigning gives up this game only.") if values and (match.length > 1 or match.money) else None,
        t("An offer costs less, but counts only if it is accepted.") if len(values) > 1 else None,
        await loss_text(store, stored, seat, t),
    )
    await exchange.post(Screen(text, (*in_rows(buttons, 1), last_row), private=True))


def price_text(match: Match, seat: int, t: Language) -> str | None:
    """What conceding costs where a game is paid for, which is more than it seems."""
    if match.length or match.game.result:
        return None
    return t("Giving up loses {stake}, the most that this game could still cost.", stake=_price(match, seat, t))


def _price(match: Match, seat: int, t: Language) -> str:
    return points_text(match.resignations(seat)[-1] * match.game.cube.value, t)


async def loss_text(store: Store, stored: StoredMatch, seat: int, t: Language) -> str:
    return t("The loss will be rated.") if await loss_would_count(store, stored, seat) else t("It will not be rated.")


@button(RESIGN)
async def resign(exchange: Exchange, match_id: int, game_number: int, stake: int, value: int, *, store: Store) -> None:
    stored = await endings.resign(store, exchange.actor, match_id, game_number, stake, value)
    offered = stored.match.game.offer is not None
    await exchange.update(
        Screen(exchange.t.text("You offered to resign.") if offered else exchange.t.text("You resigned."))
    )


@button(CONCEDE)
async def concede(exchange: Exchange, match_id: int, *, store: Store) -> None:
    await endings.concede(store, exchange.actor, match_id)
    await exchange.update(Screen(exchange.t.text("You conceded.")))


@button(ANSWER)
async def answer_offer(
    exchange: Exchange, match_id: int, turn: int, offerer: int, accept: int, *, store: Store
) -> None:
    await endings.answer_offer(store, exchange.actor, match_id, turn, offerer, accept=bool(accept))
    await exchange.confirm()


@button(CLAIM)
async def claim(exchange: Exchange, match_id: int, turn: int, *, store: Store) -> None:
    await endings.claim(store, exchange.actor, match_id, turn)
    await exchange.confirm()


@button(CANCEL_ASK)
async def ask_to_cancel(exchange: Exchange, match_id: int, *, store: Store) -> None:
    await exchange.require_admin()
    stored = await store.load(match_id)
    endings.require_cancellable(stored, exchange.actor)
    first, second = map(user_text, seat_names(stored, exchange.t))
    question = N_("Cancel the match of {first} and {second}? It will not be rated.")
    if has_counted_games(stored):
        question = N_("Cancel the session of {first} and {second}? The games that are finished will still count.")
    text = exchange.t.text(question, first=first, second=second)
    confirm = Button(exchange.t("Cancel the match"), CANCEL(exchange.actor.id, match_id), Tone.GRAVE)
    await exchange.update(Screen(text, ((confirm, cancel_button(exchange, exchange.t("Keep it"))),)))


@button(CANCEL)
async def cancel(exchange: Exchange, match_id: int, *, store: Store) -> None:
    await exchange.require_admin()
    await endings.cancel_as_admin(store, exchange.actor, match_id)
    await exchange.update(Screen(exchange.t.text("The match is cancelled.")))
