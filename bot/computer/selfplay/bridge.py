"""From the readable engine's values to the kernels' arrays."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np

from bot.computer.selfplay import packed as codes
from bot.computer.selfplay.packed import CAPTIVE, OTHER, SIZE, Packed, Rules
from bot.engine import BAR, CHECKERS, VARIANTS, Position, Variant
from bot.engine.variant import OPPOSITE_WAYS, SAME_WAY, Contact, DiceUse, Scoring
from bot.engine.variants.long_nardy import head_rule, wall_rule
from bot.engine.variants.nard import deadlock_rule
from bot.engine.variants.tavla import hit_and_run_rule

Meaning = TypeVar("Meaning")

_SAME_DIRECTION = {OPPOSITE_WAYS: False, SAME_WAY: True}
# In the kernels, the way of meeting the enemy also decides what closes a point and how else a game can end.
_CONTACT = {
    (Contact.BLOCK, range(1, CHECKERS + 1), None): codes.BLOCK,
    (Contact.HIT, range(2, CHECKERS + 1), None): codes.HIT,
    (Contact.PIN, range(2, 3), deadlock_rule): codes.PIN,
}
_DOUBLE_STEPS = {2: 2, 4: 4}
_PARTIAL_ROLL = {
    DiceUse.MOST_THEN_HIGHER: codes.HIGHER_DIE,
    DiceUse.MOST: codes.EITHER_DIE,
    DiceUse.ALL_OR_NOTHING: codes.TURN_LOST,
}
_LIMITS = (head_rule, wall_rule, hit_and_run_rule)
_SCORING = {
    (): codes.ONE_POINT,
    ("gammon",): codes.DOUBLE_IF_NONE_OFF,
    ("gammon", "backgammon"): codes.TRIPLE_IF_LEFT_BEHIND,
    ("by_quadrant",): codes.BY_QUADRANT,
}
_READ = {
    "facing",
    "contact",
    "closed_by",
    "special_end",
    "double_steps",
    "dice_use",
    "limits",
    "scoring",
    "match_scoring",
}
_NOT_FOR_KERNELS = {
    *("name", "title", "summary", "pages", "levels", "aliases", "start", "plays_opening_dice"),
    *("has_cube", "has_money_play", "lengths", "usual_lengths"),
}
_PADDING = bytes(OTHER - BAR - 1)


def rules_of(variant: Variant) -> Rules:
    """The variant's rules for the kernels. Raises ValueError for any rule that they do not know."""

    def known(rule: str, meanings: Mapping[Any, Meaning], value: object) -> Meaning:
        if value not in meanings:
            raise ValueError(f"The networks cannot play {variant.name}: they do not know its {rule}.")
        return meanings[value]

    for field in fields(variant):
        known(field.name, dict.fromkeys(_READ | _NOT_FOR_KERNELS), field.name)
    known("own ending", dict.fromkeys((None, deadlock_rule)), variant.special_end)
    for limit in variant.limits:
        known(getattr(limit, "__name__", "limits"), dict.fromkeys(_LIMITS), limit)
    scoring = known("scoring", _SCORING, _flags(variant.match_scoring or variant.scoring))
    if variant.match_scoring:  # The network learns the scoring of a match, and a single game pays 1 for any of it.
        known("scoring", {(): None}, _flags(variant.scoring))
    return Rules(
        same_direction=known("route", _SAME_DIRECTION, variant.facing),
        contact=known("way of meeting the enemy", _CONTACT, (variant.contact, variant.closed_by, variant.special_end)),
        double_steps=known("doubles", _DOUBLE_STEPS, variant.double_steps),
        partial_roll=known("use of the dice", _PARTIAL_ROLL, variant.dice_use),
        head_rule=head_rule in variant.limits,
        wall_rule=wall_rule in variant.limits,
        hit_and_run_rule=hit_and_run_rule in variant.limits,
        scoring=scoring,
    )


def _flags(scoring: Scoring) -> tuple[str, ...]:
    return tuple(field.name for field in fields(scoring) if field.name != "names" and getattr(scoring, field.name))


def network_owner(variant: Variant) -> Variant:
    """The game whose network plays this one. Games that differ only in their cube and opening share the first's."""
    alike = (other for other in VARIANTS.values() if other.start == variant.start and other.limits == variant.limits)
    return next((other for other in alike if rules_of(other) == rules_of(variant)), variant)


def pack(*positions: Position) -> Packed:
    """One row for each position."""
    counts = bytearray().join(bytes(side) + _PADDING for position in positions for side in position[:2])
    packed = np.frombuffer(counts, np.int8).reshape(-1, SIZE)
    for row, position in enumerate(positions):
        for point in position.mover_pins:
            packed[row, point] = CAPTIVE
        for point in position.opponent_pins:
            packed[row, OTHER + point] = CAPTIVE
    return packed
