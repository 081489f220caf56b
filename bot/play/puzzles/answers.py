"""An answer as a short word, which buttons carry and rows store, and the verdict on it."""

from typing import NamedTuple

from bot.computer import Computer, Hint, RankedPlay
from bot.computer.review import ERROR
from bot.engine import Beavered, Doubled, Event, Match, Passed, Phase, Played, Refusal, Took, apply
from bot.engine.referee import add_step, require_turn, with_game

from ..matches.steps_word import read_steps, steps_word

ROLL = "roll"
_CUBE_ACTIONS: dict[str, type[Doubled | Took | Passed | Beavered]] = {
    "double": Doubled,
    "take": Took,
    "pass": Passed,
    "beaver": Beavered,
}


class Verdict(NamedTuple):
    hint: Hint
    made: Event | None
    loss: float
    played: RankedPlay | None = None

    @property
    def is_right(self) -> bool:
        return is_right(self.loss)


def is_right(loss: float) -> bool:
    """Whatever a review would not call an error."""
    return loss <= ERROR


def with_steps(match: Match, word: str) -> Match:
    """With these steps made provisionally. Refuses illegal ones."""
    match = with_game(match, steps=())
    for source, target in read_steps(word):
        match = add_step(match, match.game.mover, source, target)
    return match


def word_for(action: Event | None) -> str:
    if isinstance(action, Played):
        return steps_word(action.steps)
    return next((word for word, kind in _CUBE_ACTIONS.items() if isinstance(action, kind)), ROLL)


def action_in(match: Match, word: str) -> Event | None:
    """None is to roll. Refuses what the rules do not allow, such as half a play."""
    seat = match.game.to_act
    if word == ROLL:
        require_turn(match, seat, Phase.ROLL)
        return None
    kind = _CUBE_ACTIONS.get(word)
    action: Event = kind(seat) if kind else Played(seat, with_steps(match, word).game.steps)
    apply(match, action)
    return action


async def solve(computer: Computer, match: Match, asker: str = "") -> Hint:
    """With every legal play ranked, so that any answer can be judged."""
    if refusal := await computer.unavailable(match.variant):
        raise refusal
    return await computer.hint(match, len(match.tree.plays) if match.game.dice else 1, asker=asker)


def judge(match: Match, hint: Hint, made: Event | None) -> Verdict:
    if isinstance(made, Played):
        result = (match.tree.stage_after(made.steps) or match.tree.root)[0]
        played = next(ranked for ranked in hint.plays if ranked.play.result == result)
        return Verdict(hint, made, max(hint.plays[0].prospects.equity - played.prospects.equity, 0.0), played)
    if hint.cube is None:
        raise Refusal("There is nothing to decide here.")
    no_double, taken, passed, beaver = hint.cube
    if match.game.phase is Phase.ROLL:
        equities = {ROLL: no_double, "double": hint.cube.doubled}
    else:
        # A beaver doubles the equity of the take, which the advice has already done where one is right.
        taken = taken / 2 if beaver else taken
        equities = {"take": -taken, "pass": -passed, "beaver": -2 * taken}
    return Verdict(hint, made, max(equities[word_for(hint.best)] - equities[word_for(made)], 0.0))
