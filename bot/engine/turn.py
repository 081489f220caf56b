"""The provisional steps of a turn. They are no part of the history until the turn is played."""

from .errors import Illegal
from .explain import why_not
from .match import Match, Phase
from .plays import Stage, Step
from .position import CHECKERS, OFF
from .referee import require_turn, with_game


def current_stage(match: Match) -> Stage:
    """The position after the provisional steps, and the dice left. Outside a move there are no dice."""
    if match.game.phase is not Phase.MOVE:
        return match.game.position, ()
    stage = match.tree.stage_after(match.game.steps)
    if stage is None:
        raise ValueError("the provisional steps do not fit the position")
    return stage


def add_step(match: Match, seat: int, source: int, target: int) -> Match:
    """Move one checker by one die, if a legal play continues that way."""
    require_turn(match, seat, Phase.MOVE)
    steps = match.game.steps
    for step in match.tree.next_steps(steps):
        if (step.source, step.target) == (source, target):
            return with_game(match, steps=(*steps, step))
    stage = current_stage(match)
    if not stage[1] or stage[0].mover[OFF] == CHECKERS:
        raise Illegal("Your play is complete. Press Done, or Undo.")
    raise why_not(match.tree, stage, source, target)


def set_steps(match: Match, seat: int, steps: tuple[Step, ...]) -> Match:
    """Replace the provisional steps with ones taken from the turn's tree."""
    require_turn(match, seat, Phase.MOVE)
    return with_game(match, steps=steps)


def undo_step(match: Match, seat: int) -> Match:
    """Take the last step back."""
    require_turn(match, seat, Phase.MOVE)
    if not match.game.steps:
        raise Illegal("There is nothing to undo.")
    return with_game(match, steps=match.game.steps[:-1])
