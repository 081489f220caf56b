"""Finds the legal plays of a roll. A step is legal only if a complete play goes through it."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from .errors import N_
from .position import BAR, CHECKERS, HOME, OFF, ROLLS, Dice, Position, occupied
from .variant import Contact, DiceUse, Variant

NO_CHECKER = N_("You have no checker on {source}.")
CAPTIVE = N_("Your checker on {source} is pinned, and cannot move until its captor leaves.")
BAR_FIRST = N_("Enter from the bar first.")
CLOSED = N_("That point is closed: the other side holds {target}.")
CLOSED_BY_CAPTIVE = N_("That point is closed: your own captive is pinned on {target}.")
NOT_HOME = N_("Bring all your checkers home before bearing off.")
NOT_REARMOST = N_("A higher die bears off only the rearmost checker.")

Stage = tuple[Position, tuple[int, ...]]
"""A moment within a turn: the position, and the dice still to play."""


class Step(NamedTuple):
    """A checker's move by one die. `captures` is a hit or a new pin."""

    source: int
    target: int
    die: int
    captures: bool = False


# Every turn tries hundreds of steps, and a named tuple's own constructor would take a third of that time.
_new_tuple = tuple.__new__
_STEPS = [
    [[Step(source, max(source - die, OFF), die, captures) for captures in (False, True)] for die in range(BAR + 1)]
    for source in range(BAR + 1)
]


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
    after = _new_tuple(Position, (tuple(counts), opponent, mover_pins, opponent_pins))
    for limit in variant.limits:
        if broken := limit(start, dice, after):
            return broken
    return _STEPS[source][die][captures], after


class Play(NamedTuple):
    """A complete turn: one of the ways to reach `result`, in which the mover is still first."""

    steps: tuple[Step, ...]
    result: Position


def _branches_from(variant: Variant, start: Position, dice: Dice, stage: Stage) -> list[tuple[Step, Stage]]:
    """Each step that could be made from a stage, with the stage that it leads to."""
    position, unplayed = stage
    sources = occupied(position.mover) if unplayed else []
    if position.mover[BAR]:
        del sources[1:]
    found = []
    for index, die in enumerate(unplayed[:1] if dice[0] == dice[1] else unplayed):
        rest = unplayed[:index] + unplayed[index + 1 :]
        for source in sources:
            outcome = try_step(variant, start, dice, position, sources[0], source, die)
            if not isinstance(outcome, str):
                found.append((outcome[0], (outcome[1], rest)))
    return found


def _all_off(stage: Stage) -> bool:
    return stage[0].mover[OFF] == CHECKERS


class PlayTree:
    """Every way to play one roll. Orders of steps that reach the same stage share it."""

    def __init__(self, variant: Variant, position: Position, dice: Dice) -> None:
        self.variant = variant
        self.start = position
        self.dice = dice
        self.root: Stage = (position, variant.dice_to_play(dice))
        self._branches: dict[Stage, list[tuple[Step, Stage]]] = {}
        self._ends = self._search()

    @cached_property
    def plays(self) -> tuple[Play, ...]:
        """One play for each distinct result. A turn with no move has one play, of no steps."""
        by_result: dict[Position, tuple[Step, ...]] = {}
        for (result, _), steps in self._ends.items():
            by_result.setdefault(result, steps)
        return tuple(Play(steps, result) for result, steps in by_result.items())

    @property
    def is_forced(self) -> bool:
        """Whether there is only one play."""
        first = next(iter(self._ends))[0]
        return all(result == first for result, _ in self._ends)

    def _search(self) -> dict[Stage, tuple[Step, ...]]:
        """Try every step, a die at a time, and return the stages at which the turn may end."""
        wins: dict[Stage, tuple[Step, ...]] = {}
        deepest: dict[Stage, tuple[Step, ...]] = {self.root: ()}
        stages: dict[Stage, Stage] = {}
        for _ in self.root[1]:
            deeper: dict[Stage, tuple[Step, ...]] = {}
            for stage, steps in deepest.items():
                if _all_off(stage):
                    wins[stage] = steps
                self._branches[stage] = branches = []
                for step, following in _branches_from(self.variant, self.start, self.dice, stage):
                    # Trees are cached, so equal stages share one object.
                    if (known := stages.setdefault(following, following)) is following:
                        deeper[following] = (*steps, step)
                    branches.append((step, known))
            if not deeper:
                return wins | self._legal_partial_plays(deepest) or {self.root: ()}
            deepest = deeper
        return wins | deepest

    def _legal_partial_plays(self, deepest: dict[Stage, tuple[Step, ...]]) -> dict[Stage, tuple[Step, ...]]:
        """Those of the deepest stages at which the turn may end, when not every die can be played."""
        match self.variant.dice_use:
            case DiceUse.ALL_OR_NOTHING:
                return {}
            case DiceUse.MOST_THEN_HIGHER:
                lowest = min(unplayed for _, unplayed in deepest)
                return {stage: steps for stage, steps in deepest.items() if stage[1] == lowest}
            case DiceUse.MOST:
                return deepest

    @cached_property
    def _dead_ends(self) -> set[Stage]:
        """The stages through which no legal play passes. Most turns have none."""
        dead: set[Stage] = set()
        for stage, branches in reversed(self._branches.items()):
            goes_on = any(following not in dead for _, following in branches) if dead else branches
            if not goes_on and stage not in self._ends:
                dead.add(stage)
        return dead

    @property
    def stages(self) -> Iterable[Stage]:
        """Every stage that steps can reach with a die still unplayed, whether or not a legal play follows."""
        return self._branches.keys()

    def branches(self, stage: Stage) -> list[tuple[Step, Stage]]:
        """The steps that could be made from a stage, whether or not a legal play follows."""
        return self._branches.get(stage, [])

    def is_complete(self, stage: Stage) -> bool:
        """Whether the turn may end at this stage."""
        return stage in self._ends

    def leads_to_a_play(self, stage: Stage) -> bool:
        """Whether some legal play passes through this stage, or ends there."""
        return stage in self._ends or (stage in self._branches and stage not in self._dead_ends)

    def stage_after(self, steps: Iterable[Step]) -> Stage | None:
        """Where these steps lead, or None if one of them cannot be made."""
        stage: Stage | None = self.root
        for made in steps:
            if stage is None:
                break
            stage = next((following for step, following in self.branches(stage) if step == made), None)
        return stage

    def legal_branches(self, stage: Stage) -> list[tuple[Step, Stage]]:
        """The steps from a stage that a legal play follows, rearmost checker first."""
        dead = self._dead_ends
        # Where either die bears a checker off, the other is as good for the next, so one step stands for both.
        distinct = {branch[0][:2]: branch for branch in self.branches(stage) if not dead or branch[1] not in dead}
        return [distinct[move] for move in sorted(distinct, reverse=True)]

    def next_steps(self, steps: Sequence[Step] = ()) -> list[Step]:
        """The steps that continue these toward a legal play, rearmost checker first."""
        stage = self.stage_after(steps)
        return [step for step, _ in self.legal_branches(stage)] if stage else []


_MOST_CACHED_PLAYS = 50_000
"""The size of the cache of trees: some 50 MB, enough for the turns in progress of a thousand matches."""
_TREES: LRUCache[Hashable, PlayTree] = LRUCache(_MOST_CACHED_PLAYS, getsizeof=lambda tree: 10 + len(tree._ends))
_TREES_LOCK = Lock()


@cached(_TREES, key=lambda *turn: turn, lock=_TREES_LOCK)
def play_tree(variant: Variant, position: Position, dice: Dice) -> PlayTree:
    """The tree of a turn. It is cached, because every tap of that turn asks for it."""
    return PlayTree(variant, position, dice)


def drop_tree(variant: Variant, position: Position, dice: Dice) -> None:
    """Free the memory of a turn that has been played."""
    with _TREES_LOCK:
        _TREES.pop((variant, position, dice), None)


def can_play_whole(variant: Variant, position: Position, dice: Dice) -> bool:
    """Whether some play uses every die or ends the game. It stops at the first one found."""
    return completes(variant, position, dice, (position, variant.dice_to_play(dice)))


def completes(variant: Variant, start: Position, dice: Dice, stage: Stage) -> bool:
    """Whether some play from this stage uses every die left or ends the game."""
    if not stage[1] or _all_off(stage):
        return True
    return any(
        completes(variant, start, dice, following) for _, following in _branches_from(variant, start, dice, stage)
    )


def can_move(variant: Variant, position: Position) -> bool:
    """Whether any roll could move anything. On the bar against a closed board, none can."""
    if variant.dice_use is DiceUse.ALL_OR_NOTHING:
        return any(can_play_whole(variant, position, dice) for dice in ROLLS)
    return any(_branches_from(variant, position, dice, (position, variant.dice_to_play(dice))) for dice in ROLLS)
