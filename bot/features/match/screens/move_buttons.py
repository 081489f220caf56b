"""The buttons that move checkers, in a match or a puzzle. Undo and Done come first, so they keep their places."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.engine import Match, Step
from bot.engine.position import point_name
from bot.engine.referee import current_stage
from bot.features.match.actions.turns import WHOLE_PLAYS
from bot.i18n.language import Language
from bot.messaging.screen import Button, Keyboard, Tone, in_rows

from .phrases import step_label
from .recap import arrowed

_WIDEST = 5
_COMFORTABLE = 4
_HALF_ROW_LETTERS = 16


class MoveTokens(NamedTuple):
    """What each kind of button carries."""

    step: Callable[[Step], str]
    pick: Callable[[int], str]
    whole: Callable[[Sequence[Step]], str]
    undo: Callable[[bool], str]
    """Given whether plays are entered whole."""
    done: str


def move_buttons(
    match: Match,
    picked: int | None,
    tokens: MoveTokens,
    t: Language,
    rows: int,
    *,
    whole_turn: bool = False,
) -> Keyboard:
    """Return the buttons of a turn, in at most this many rows.

    For a `whole_turn`, every step that it could take keeps one place, and those that can be made now stand out.
    """
    made, tree, rows = match.game.steps, match.tree, rows - 1
    whole = len(tree.plays) <= WHOLE_PLAYS
    complete = tree.is_complete(current_stage(match))
    controls = (
        Button(t("Undo"), tokens.undo(whole), enabled=bool(made) or picked is not None),
        Button(t("Done"), tokens.done, Tone.GOOD if complete else Tone.PLAIN, complete),
    )
    if whole:
        plays = [
            Button(t.play(play_label(match, steps)), tokens.whole(steps), Tone.MAIN if steps == made else Tone.PLAIN)
            for steps, _ in tree.plays
        ]
        one_each = len(plays) <= rows and max(len(play.label) for play in plays) > _HALF_ROW_LETTERS
        return (controls, *in_rows(plays, 1 if one_each else 2))

    steps = [step for step in tree.next_steps(made) if picked in (None, step.source)]
    if whole_turn and len(every := _every_step(match) | {step[:2]: step for step in steps}) <= rows * _WIDEST:
        buttons = [
            Button(t.play(step_label(step)), tokens.step(step), Tone.MAIN, step in steps, move)
            for move, step in sorted(every.items(), reverse=True)
        ]
    elif len(steps) <= rows * _WIDEST:
        buttons = [Button(t.play(step_label(step)), tokens.step(step), step=step[:2]) for step in steps]
    else:
        sources = dict.fromkeys(step.source for step in steps)
        buttons = [Button(f"{t.play(point_name(source))} …", tokens.pick(source)) for source in sources]
    needed = math.ceil(len(buttons) / _COMFORTABLE) or 1
    width = math.ceil(len(buttons) / min(needed, rows))
    return (controls, *in_rows(buttons, width or 1))


def _every_step(match: Match) -> dict[tuple[int, int], Step]:
    tree, every = match.tree, dict[tuple[int, int], Step]()
    for stage in tree.stages:
        for step, _ in tree.legal_branches(stage):
            every.setdefault(step[:2], step)
    return every


def play_label(match: Match, steps: Sequence[Step]) -> str:
    """Return a whole play's label, step by step. Four steps would not fit a phone, so a double's go by checker."""
    first, second = match.tree.dice
    return arrowed(steps) if first == second else " ".join(map(step_label, steps))
