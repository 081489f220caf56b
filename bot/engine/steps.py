"""One die moving one checker."""

from typing import NamedTuple

from .errors import N_
from .position import BAR, HOME, OFF, Dice, Position
from .variant import Contact, Variant

NO_CHECKER = N_("You have no checker on {source}.")
CAPTIVE = N_("Your checker on {source} is pinned, and cannot move until its captor leaves.")
BAR_FIRST = N_("Enter from the bar first.")
CLOSED = N_("That point is closed: the other side holds {target}.")
CLOSED_BY_CAPTIVE = N_("That point is closed: your own captive is pinned on {target}.")
NOT_HOME = N_("Bring all your checkers home before bearing off.")
NOT_REARMOST = N_("A higher die bears off only the rearmost checker.")


class Step(NamedTuple):
    """A checker's move by one die. `captures` is a hit or a new pin."""

    source: int
    target: int
    die: int
    captures: bool = False


def try_step(
    variant: Variant, start: Position, dice: Dice, position: Position, rear: int, source: int, die: int
) -> tuple[Step, Position] | str:
    """The step and the position after it, or else the catalogue key of the rule that forbids it.

    `rear` is the mover's rearmost point. Whether the turn can then be completed is for the play tree to say.
    """
    mover, opponent, mover_pins, opponent_pins = position
    target = source - die
    captures = False
    if not mover[source]:
        return NO_CHECKER
    if rear == BAR and source != BAR:
        return BAR_FIRST
    if source in mover_pins:
        return CAPTIVE
    if target <= OFF:
        if rear > HOME:
            return NOT_HOME
        if target < OFF and source != rear:
            return NOT_REARMOST
        target = OFF
    elif enemies := opponent[theirs := variant.facing[target]]:
        if target in mover_pins:
            return CLOSED_BY_CAPTIVE
        if enemies in variant.closed_by:
            return CLOSED
        captures = enemies == 1 and theirs not in opponent_pins
        if captures and variant.contact is Contact.PIN:
            opponent_pins = opponent_pins | {theirs}
        elif captures:
            opponent = (*opponent[:theirs], 0, *opponent[theirs + 1 : BAR], opponent[BAR] + 1)

    counts = list(mover)
    counts[source] -= 1
    counts[target] += 1
    if opponent_pins and not counts[source] and variant.facing[source] in opponent_pins:
        opponent_pins = opponent_pins - {variant.facing[source]}
    after = Position(tuple(counts), opponent, mover_pins, opponent_pins)
    for limit in variant.limits:
        if broken := limit(start, dice, after):
            return broken
    return Step(source, target, die, captures), after
