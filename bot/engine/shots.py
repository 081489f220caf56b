"""Counts the rolls that hit or pin, without listing every play of every roll."""

from collections.abc import Collection, Iterator

from .plays import PlayTree, Stage, completes, try_step
from .position import BAR, ROLLS, Dice, Position, occupied, rearmost
from .variant import Contact, Variant


def ways(dice: Dice) -> int:
    """How many of the 36 throws give this roll."""
    return 1 if dice[0] == dice[1] else 2


def blots(variant: Variant, position: Position) -> list[int]:
    """The mover's points with a lone checker that an enemy has yet to pass. A captive or a captor is no blot."""
    if variant.contact is Contact.BLOCK:
        return []
    mover, opponent, pins, captives = position
    rear = rearmost(opponent)
    lone = (point for point in range(1, BAR) if mover[point] == 1 and point not in pins)
    return [point for point in lone if variant.facing[point] < rear and variant.facing[point] not in captives]


def shots(variant: Variant, position: Position, points: Collection[int]) -> int:
    """How many of the opponent's 36 rolls can legally hit or pin on one of these points of the mover's."""
    theirs, targets = position.flipped(), {variant.facing[point] for point in points}
    return sum(ways(dice) for dice in ROLLS if targets and _hits(variant, theirs, dice, targets))


def _hits(variant: Variant, start: Position, dice: Dice, targets: set[int]) -> bool:
    """Whether some legal play of this roll captures on one of the targets."""

    def after_hits(stage: Stage) -> Iterator[Stage]:
        """The stages just after a hit. It tries only entering, and checkers that the dice can take to a target."""
        position, unplayed = stage
        sources = occupied(position.mover)
        for index, die in enumerate(unplayed[:1] if dice[0] == dice[1] else unplayed):
            rest = unplayed[:index] + unplayed[index + 1 :]
            reach = [die + sum(rest[:count]) for count in range(len(rest) + 1)]
            for source in sources:
                if source == BAR or any(source - pips in targets for pips in reach):
                    outcome = try_step(variant, start, dice, position, sources[0], source, die)
                    if not isinstance(outcome, str):
                        step, following = outcome[0], (outcome[1], rest)
                        yield from [following] if step.captures and step.target in targets else after_hits(following)

    partial = []
    for stage in after_hits((start, variant.dice_to_play(dice))):
        if completes(variant, start, dice, stage):
            return True
        partial.append(stage)
    # A hit that leaves a die unplayed is legal only if no play does better.
    return bool(partial) and any(map(PlayTree(variant, start, dice).leads_to_a_play, partial))
