"""From a match to its pixels: exactly the legal points are marked."""

import random

import pytest

from bot.engine import BAR, CHECKERS, OFF, VARIANTS, format_position
from bot.features.match.screens.scenes import position_scene, with_marks
from bot.formats import read_position
from bot.i18n.language import language
from bot.messaging.appearance import Appearance
from renderer import THEMES, draw_board
from tests.engine.helpers import legal_plays

from .reading import Reading


def turns(variant, chance):
    """The positions and rolls of a random game."""
    position = variant.start
    while position.opponent[OFF] < CHECKERS and not variant.special_end_at(position):
        dice = chance.randint(1, 6), chance.randint(1, 6)
        yield position, dice
        position = chance.choice(legal_plays(variant, position, dice)).result.flipped()


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_exactly_the_legal_points_are_marked(variant):
    chance = random.Random(variant.name)
    game = list(turns(variant, chance))
    for position, dice in (game[0], *chance.sample(game, 8), *game[-2:]):
        match = read_position(variant, format_position(position), dice)
        appearance = Appearance(language("en"), chance.choice(THEMES), home_left=chance.random() < 0.5)
        scene = with_marks(position_scene(match, appearance), match)
        board, steps = Reading(draw_board(scene), scene), match.tree.next_steps()

        assert board.movable() == {step.source for step in steps}
        assert board.landings() == {step.target for step in steps}
        not_full = {point for point in range(1, BAR) if sum(board.checkers(board.slots(point)).values()) < 5}
        assert board.diamonds() == board.landings() & not_full
