"""Names the rule behind a refused step, a forced play or a lost turn."""

from collections.abc import Iterable
from itertools import combinations

from .errors import N_, Illegal
from .plays import (
    BAR_FIRST,
    CAPTIVE,
    CLOSED,
    CLOSED_BY_CAPTIVE,
    NO_CHECKER,
    NOT_HOME,
    NOT_REARMOST,
    PlayTree,
    Stage,
    try_step,
)
from .position import BAR, HOME, OFF, occupied, point_name, rearmost
from .variant import DiceUse

HIGHER_DIE = N_("When only one die can be played, you must play the higher die.")
WHOLE_ROLL = N_("The whole roll must be played, or the turn is lost.")
MOST_DICE = N_("You must play as many dice as you can.")
NO_ENTRY = N_("The points of entry from the bar are closed.")
ALL_CLOSED = N_("Every point within reach is closed.")
PINNED = N_("A pinned checker cannot move.")

_COMMON_RULES = {
    BAR_FIRST,
    CAPTIVE,
    CLOSED,
    CLOSED_BY_CAPTIVE,
    NOT_HOME,
    NOT_REARMOST,
}


def _obstacle(tree: PlayTree, stage: Stage, source: int, die: int) -> str | None:
    """The rule that forbids this step, or None."""
    position = stage[0]
    outcome = try_step(tree.variant, tree.start, tree.dice, position, rearmost(position.mover), source, die)
    return outcome if isinstance(outcome, str) else None


def _obstacles(tree: PlayTree, stages: Iterable[Stage]) -> set[str | None]:
    """The rules that forbid any step at these stages, with None for the steps that are allowed."""
    return {_obstacle(tree, at, source, die) for at in stages for source in occupied(at[0].mover) for die in at[1]}


def _variant_rule(obstacles: set[str | None]) -> str | None:
    """One of the variant's own limits among these. A player is likelier to have missed it than a common rule."""
    return min((rule for rule in obstacles - _COMMON_RULES if rule), default=None)


def why_incomplete(tree: PlayTree, stage: Stage) -> Illegal:
    """Why the turn cannot end at this stage, although each step to it could be made."""
    if tree.branches(stage) and tree.plays[0].steps:
        return Illegal("You still have a {die} to play.", die=tree.branches(stage)[0][0].die)
    if tree.variant.dice_use is DiceUse.ALL_OR_NOTHING:
        return Illegal(WHOLE_ROLL)
    played = len(tree.root[1]) - len(stage[1])
    if played == len(tree.plays[0].steps):
        return Illegal(HIGHER_DIE)
    if rule := _variant_rule(_obstacles(tree, [stage])):
        return Illegal("You must play as many dice as you can, and that way one is lost. {rule}", rule=Illegal(rule))
    return Illegal(MOST_DICE)


def why_not(tree: PlayTree, stage: Stage, source: int, target: int) -> Illegal:
    """Why no legal play takes a checker from `source` to `target` at this stage."""
    position, unplayed = stage
    if not unplayed:
        return Illegal("All the dice have been played.")
    if not position.mover[source]:
        return (
            Illegal("You have no checker on the bar.")
            if source == BAR
            else Illegal(NO_CHECKER, source=point_name(source))
        )
    distance = source - target
    fitting = [
        die
        for count in range(1, len(unplayed) + 1)
        for dice in combinations(unplayed, count)
        if sum(dice) == distance or (target == OFF and sum(dice) > distance)
        for die in dice
    ]
    outside = sum(position.mover[HOME + 1 :])
    # The checker itself may come home on its way, if the dice take it that far.
    if target == OFF and outside > (source > HOME and bool(fitting)):
        return Illegal(_obstacle(tree, stage, source, source) or NOT_HOME, source=point_name(source))
    if not fitting:
        move = f"{point_name(source)}/{point_name(target)}"
        return Illegal("{move} does not fit the dice left: {dice}.", move=move, dice="-".join(map(str, unplayed)))
    for step, following in tree.branches(stage):
        if step.source == source and step.die == fitting[0]:
            if step.target != target:
                return why_not(tree, following, step.target, target)
            while tree.branches(following):
                following = tree.branches(following)[0][1]
            return why_incomplete(tree, following)
    rule = _obstacle(tree, stage, source, fitting[0]) or MOST_DICE
    return Illegal(rule, source=point_name(source), target=point_name(source - fitting[0]))


def why_forced(tree: PlayTree) -> str | None:
    """The rule that leaves a turn with one play or none, as a catalogue key. None if no rule stands out."""
    play = tree.plays[0]
    first_steps = tree.branches(tree.root)
    if first_steps and not play.steps:
        return WHOLE_ROLL
    way = [tree.stage_after(play.steps[:made]) or tree.root for made in range(len(play.steps) + 1)]
    obstacles = _obstacles(tree, way)
    if len(play.steps) == 1 and occupied(play.result.mover) and not _variant_rule(_obstacles(tree, way[1:])):
        lower = (to for step, to in first_steps if step.die < play.steps[0].die)
        if not tree.branches(way[1]) and not all(map(tree.is_complete, lower)):
            return HIGHER_DIE
    if rule := _variant_rule(obstacles) or _variant_rule(_obstacles(tree, tree.stages)):
        return rule
    if play.result.mover[BAR] and len(play.steps) < len(tree.root[1]):
        return NO_ENTRY
    if CAPTIVE in obstacles:
        return PINNED
    if not play.steps:
        return ALL_CLOSED
    return BAR_FIRST if BAR_FIRST in obstacles else None
