"""A puzzle's values and rules: an answer as a word for buttons and rows, its verdict, and the shipped stock."""

from collections.abc import AsyncGenerator
from functools import cache
from importlib import resources
from random import Random
from typing import NamedTuple

from bot.computer import Computer, Hint, Level, RankedPlay
from bot.computer.reasons import reasons
from bot.computer.review import ERROR
from bot.engine import (
    Beavered,
    Dice,
    Doubled,
    Event,
    Match,
    Opened,
    Passed,
    Phase,
    Played,
    Refusal,
    Rolled,
    Took,
    Variant,
    apply,
)
from bot.engine.explain import why_incomplete
from bot.engine.referee import add_step, current_stage, require_turn, with_game
from bot.features.match.model.snapshot import read_steps, steps_word
from bot.formats import read_position, write_position
from storage.puzzles import DailyRow, PuzzleRow

ROLL = "roll"
_CUBE_ACTIONS: dict[str, type[Doubled | Took | Passed | Beavered]] = {
    "double": Doubled,
    "take": Took,
    "pass": Passed,
    "beaver": Beavered,
}

CLEAR_LEAD = 0.08
"""Of the best play over the second, so that every other play is a blunder."""
_FEWEST_PLAYS = 4
_DECIDED_CHANCE = 0.12
_MOST_OF_A_GAME = 2
_TURNS_APART = 6
QUIET_DAYS = 7
"""After this many with no answer, it stops."""


class Verdict(NamedTuple):
    """An answer, judged against the computer's hint."""

    hint: Hint
    made: Event | None
    loss: float
    played: RankedPlay | None = None

    @property
    def is_right(self) -> bool:
        return is_right(self.loss)


def is_right(loss: float) -> bool:
    """Whether an answer with this loss counts as right, which is whenever a review would not call it an error."""
    return loss <= ERROR


def with_steps(match: Match, word: str) -> Match:
    """The match with a word's steps made provisionally. Refuses illegal ones."""
    match = with_game(match, steps=())
    for source, target in read_steps(word):
        match = add_step(match, match.game.mover, source, target)
    return match


def play_in(match: Match, word: str) -> Played:
    return Played(match.game.mover, with_steps(match, word).game.steps)


def is_whole_play(match: Match, word: str) -> bool:
    return bool(word) and match.tree.is_complete(current_stage(with_steps(match, word)))


def word_for(action: Event | None) -> str:
    """The word that stands for an action. None is a roll without doubling."""
    if isinstance(action, Played):
        return steps_word(action.steps)
    return next((word for word, kind in _CUBE_ACTIONS.items() if isinstance(action, kind)), ROLL)


def action_in(match: Match, word: str) -> Event | None:
    """The action that a word stands for, or None for a roll. Refuses an illegal one, such as half a play."""
    seat = match.game.to_act
    if word == ROLL:
        require_turn(match, seat, Phase.ROLL)
        return None
    kind = _CUBE_ACTIONS.get(word)
    action: Event = kind(seat) if kind else play_in(match, word)
    apply(match, action)
    return action


async def solve(computer: Computer, match: Match, asker: str = "") -> Hint:
    """The computer's hint with every legal play ranked, so that any answer can be judged."""
    if refusal := await computer.unavailable(match.variant):
        raise refusal
    return await computer.hint(match, len(match.tree.plays) if match.game.dice else 1, asker=asker)


def judge(match: Match, hint: Hint, made: Event | None) -> Verdict:
    """The verdict on an action: how much equity it loses against the hint's best."""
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


@cache
def stock_of(variant: Variant) -> tuple[str, ...]:
    """The variant's shipped puzzles. A variant may come without any, and is then refused."""
    file = resources.files(__package__) / "positions" / f"{variant.name}.txt"
    if not file.is_file():
        raise Refusal("This game has no puzzles yet.")
    return tuple(file.read_text("utf-8").splitlines())


async def find_puzzles(computer: Computer, variant: Variant, random: Random) -> AsyncGenerator[str, None]:
    """Yield new puzzles without end, from games of the medium level against itself.

    Only a turn that the easy level plays otherwise is judged.
    """

    def throw() -> Dice:
        return random.randint(1, 6), random.randint(1, 6)

    seen = set()
    while True:
        match, found, last = Match.new(variant), 0, -_TURNS_APART
        while not match.is_over and found < _MOST_OF_A_GAME:
            seat = match.game.mover
            if match.game.phase is not Phase.MOVE:
                match = apply(match, Opened(throw()) if match.game.phase is Phase.OPENING else Rolled(seat, throw()))
                continue
            plays = match.tree.plays
            play = await computer.choose(match, Level.MEDIUM) if len(plays) > 1 else plays[0]
            wanted = len(plays) >= _FEWEST_PLAYS and match.turn >= last + _TURNS_APART
            wanted = wanted and match.game.position != variant.start
            tempting = wanted and (await computer.choose(match, Level.EASY)).result != play.result
            if (
                tempting
                and (line := write_position(match)) not in seen
                and is_clear(match, await computer.hint(match, 2))
            ):
                seen.add(line)
                found, last = found + 1, match.turn
                yield line
            match = apply(match, Played(seat, play.steps))


def is_clear(match: Match, hint: Hint) -> bool:
    """Whether the game is still open, and one play is far the best, for a reason that can be put in words."""
    best, second = hint.plays[:2]
    return (
        _DECIDED_CHANCE < best.prospects.chances.win < 1 - _DECIDED_CHANCE
        and best.prospects.equity - second.prospects.equity >= CLEAR_LEAD
        and bool(reasons(match, second.play, best.play))
    )


class Answered(NamedTuple):
    """A puzzle after an answer, with the verdict on it."""

    puzzle: PuzzleRow
    verdict: Verdict
    back_in: int | None
    """Days, or None if it is due or will not come back."""


def match_of(puzzle: PuzzleRow | DailyRow) -> Match:
    """The match at the decision that a puzzle asks for."""
    return read_position(None, puzzle.setting)


def puzzle_name(puzzle: PuzzleRow) -> str:
    """A puzzle's name in an address of the web board. It changes with each answer."""
    return f"puzzle-{puzzle.id}-{puzzle.answers}"


class DailyResult(NamedTuple):
    """A closed daily puzzle, with its two best plays and every answer."""

    daily: DailyRow
    best: Played
    second: Played
    answers: list[tuple[str, str, float]]
    """Each player's name, their answer and its loss."""


def require_whole(match: Match, word: str) -> None:
    """Refuse part of a play. Done carries the steps of its own keyboard, which may be a tap behind."""
    if match.game.phase is Phase.MOVE and not match.tree.is_complete(stage := current_stage(with_steps(match, word))):
        raise Refusal(
            "{reason} If you have just played it, press Done again.", reason=why_incomplete(match.tree, stage)
        )
