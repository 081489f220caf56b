"""From the readable engine's values to the kernels' arrays."""

import numpy as np

from bot.computer.selfplay import board as codes
from bot.computer.selfplay.board import CAPTIVE, OTHER, SIZE, Board, Rules
from bot.engine import BAR, Position, Variant
from bot.engine.variant import Contact, DiceUse
from bot.engine.variants.long_nardy import head_rule, wall_rule

_CONTACT = {Contact.BLOCK: codes.BLOCK, Contact.HIT: codes.HIT, Contact.PIN: codes.PIN}
_PARTIAL_ROLL = {
    DiceUse.MOST_THEN_HIGHER: codes.HIGHER_DIE,
    DiceUse.MOST: codes.EITHER_DIE,
    DiceUse.ALL_OR_NOTHING: codes.TURN_LOST,
}
# Each way of scoring, known by what it pays against a side that is still in its starting position.
_SCORING = {1: codes.ONE_POINT, 2: codes.DOUBLE_IF_NONE_OFF, 60: codes.BY_QUADRANT}
_PADDING = bytes(OTHER - BAR - 1)


def rules_of(variant: Variant) -> Rules:
    """The variant's rules for the kernels, which know no cube and no triple win."""
    if variant.has_cube:
        raise ValueError(f"{variant.title} has a cube, which the self-play networks do not play.")
    return Rules(
        same_direction=variant.same_way,
        contact=_CONTACT[variant.contact],
        double_steps=variant.double_steps,
        partial_roll=_PARTIAL_ROLL[variant.dice_use],
        head_rule=head_rule in variant.limits,
        wall_rule=wall_rule in variant.limits,
        scoring=_SCORING[(variant.match_scoring or variant.scoring).pays(variant.start)],
    )


def boards_of(*positions: Position) -> Board:
    """One row for each position."""
    counts = bytearray().join(bytes(side) + _PADDING for position in positions for side in position[:2])
    boards = np.frombuffer(counts, np.int8).reshape(-1, SIZE)
    for row, position in enumerate(positions):
        for point in position.mover_pins:
            boards[row, point] = CAPTIVE
        for point in position.opponent_pins:
            boards[row, OTHER + point] = CAPTIVE
    return boards
