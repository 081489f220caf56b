"""The match's own entries in the list of actions: the dice, the cube, answers, and going on to the next game."""

from collections.abc import Iterator

from bot.engine import Beavered, Doubled, Passed, Phase, Took
from bot.features.match.action_list import Choice, Placement, Response, SeatState, Tap, match_action
from bot.features.match.actions import endings, turns
from bot.features.match.model.stored import Timer
from bot.features.match.screens.phrases import turn_toast
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Tone


def _offer_roll(at: SeatState) -> Iterator[Choice]:
    if at.is_to_act and at.stored.match.game.phase is Phase.ROLL:
        yield Choice(at.t("Roll"), (at.stored.match.turn,), Tone.MAIN)


@match_action(ButtonType("roll", "nn", on_board=True), Placement.MAIN, _offer_roll, row=1)
async def roll(tap: Tap, turn: int) -> Response:
    return Response(turn_toast(await turns.roll(tap.store, tap.actor, tap.match_id, turn), turn, tap.t))


def _offer_double(at: SeatState) -> Iterator[Choice]:
    match = at.stored.match
    if at.is_to_act and match.game.phase is Phase.ROLL and match.may_double:
        yield Choice(at.t("cube|Double"), (match.turn,))


@match_action(ButtonType("double", "nn", on_board=True), Placement.SIDE, _offer_double, row=2)
async def double(tap: Tap, turn: int) -> Response:
    await turns.use_cube(tap.store, tap.actor, tap.match_id, turn, Doubled)
    return Response(tap.t.text("You double."))


def _is_doubled(at: SeatState) -> bool:
    return at.is_to_act and at.stored.match.game.phase in (Phase.DOUBLED, Phase.BEAVERED)


def _offer_take(at: SeatState) -> Iterator[Choice]:
    if _is_doubled(at):
        match = at.stored.match
        yield Choice(at.t("Take (play for {stake})", stake=2 * match.game.cube.value), (match.turn,), Tone.GOOD)


@match_action(ButtonType("take", "nn", on_board=True), Placement.ANSWER, _offer_take, row=1)
async def take(tap: Tap, turn: int) -> Response:
    await turns.use_cube(tap.store, tap.actor, tap.match_id, turn, Took)
    return Response(tap.t.text("You take."))


def _offer_pass(at: SeatState) -> Iterator[Choice]:
    if _is_doubled(at):
        match = at.stored.match
        yield Choice(at.t("Pass (lose {stake})", stake=match.game.cube.value), (match.turn,), Tone.GRAVE)


@match_action(ButtonType("pass", "nn", on_board=True), Placement.ANSWER, _offer_pass, row=1)
async def pass_double(tap: Tap, turn: int) -> Response:
    await turns.use_cube(tap.store, tap.actor, tap.match_id, turn, Passed)
    return Response(tap.t.text("You pass."))


def _offer_beaver(at: SeatState) -> Iterator[Choice]:
    t, match = at.t, at.stored.match
    if _is_doubled(at) and match.may_beaver:
        yield Choice(t("Beaver (play for {stake})", stake=4 * match.game.cube.value), (match.turn,))


@match_action(ButtonType("beaver", "nn", on_board=True), Placement.ANSWER, _offer_beaver, row=2)
async def beaver(tap: Tap, turn: int) -> Response:
    await turns.use_cube(tap.store, tap.actor, tap.match_id, turn, Beavered)
    return Response(tap.t.text("You beaver."))


def _offer_hold(at: SeatState) -> Iterator[Choice]:
    """A chat's button never shows that it was pressed, since the opponent may see it."""
    seat, match = at.stored.seats[at.seat], at.stored.match
    if not (seat.auto_roll and at.in_play and match.why_no_double(at.seat) is None):
        return
    if not at.on_web:
        yield Choice(at.t("Stop before my roll"))
    elif match.game.to_act != at.seat and not at.shares_device:
        label = at.t("Will stop before my roll") if seat.holds_roll else at.t("Stop before my roll")
        yield Choice(label, pressed=seat.holds_roll)


@match_action(ButtonType("hold", "n", on_board=True), Placement.SIDE, _offer_hold)
async def hold_roll(tap: Tap) -> Response:
    await turns.hold_roll(tap.store, tap.actor, tap.match_id)
    return Response(note=tap.t.text("I will stop before your next roll, so that you can double."))


def _offer_answers(at: SeatState) -> Iterator[Choice]:
    match = at.stored.match
    if at.in_play and (offer := match.game.offer) and offer.seat != at.seat:
        yield Choice(at.t("Accept resignation"), (match.turn, offer.seat, True), Tone.GOOD)
        yield Choice(at.t("Play on"), (match.turn, offer.seat, False))


@match_action(ButtonType("answer", "nnnn", on_board=True), Placement.ANSWER, _offer_answers)
async def answer_resignation(tap: Tap, turn: int, offerer: int, accept: int) -> None:
    await endings.answer_offer(tap.store, tap.actor, tap.match_id, turn, offerer, accept=bool(accept))


def _offer_claim(at: SeatState) -> Iterator[Choice]:
    if at.stored.timer is Timer.FORFEIT and at.in_play and at.stored.match.game.to_act != at.seat:
        yield Choice(at.t("Claim the match"), (at.stored.match.turn,), Tone.GRAVE)


@match_action(ButtonType("claim", "nn", on_board=True), Placement.ANSWER, _offer_claim)
async def claim(tap: Tap, turn: int) -> None:
    await endings.claim(tap.store, tap.actor, tap.match_id, turn)


def _offer_retry(at: SeatState) -> Iterator[Choice]:
    if at.stored.timer is Timer.RETRY and at.in_play:
        yield Choice(at.t("Try again"), (), Tone.MAIN)


@match_action(ButtonType("retry", "n", on_board=True), Placement.ANSWER, _offer_retry)
async def retry_computer(tap: Tap) -> None:
    await turns.retry(tap.store, tap.actor, tap.match_id)


def _offer_next_game(at: SeatState) -> Iterator[Choice]:
    """Offer the next game. In a chat it stays for a ready player, or End session would move under their finger."""
    if at.stored.between_games and (at.stored.awaits(at.seat) or not at.on_web):
        yield Choice(at.t("Next game"), (at.stored.match.number,), Tone.MAIN)


@match_action(ButtonType("next", "nn", on_board=True), Placement.RESULT, _offer_next_game, row=1, for_both=True)
async def next_game(tap: Tap, game: int) -> Response:
    stored = await endings.next_game(tap.store, tap.actor, tap.match_id, game)
    return Response(tap.t.text("Waiting for your opponent.") if stored.between_games else ())


def _offer_end(at: SeatState) -> Iterator[Choice]:
    if at.stored.between_games and at.stored.match.money:
        question = at.t.text("End the session with the score as it stands?")
        yield Choice(at.t("End session"), (at.stored.match.number,), question=question)


# A chat does not ask. There it is in the second row, where one tap too many on Done cannot land.
@match_action(ButtonType("end", "nn", on_board=True), Placement.RESULT, _offer_end, row=2)
async def end_session(tap: Tap, game: int) -> None:
    await endings.end_session(tap.store, tap.actor, tap.match_id, game)
