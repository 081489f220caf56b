"""A win that is set apart, and the rolls' names."""

import pytest

from bot.engine import BACKGAMMON, Conceded, Game, Match, Phase, apply
from bot.features.match.screens.feats import Feat, feat_of
from bot.features.match.screens.rolls import roll_text
from bot.i18n.language import language
from tests.world import start_match


@pytest.mark.parametrize(
    ("terms", "loser", "stars", "cup"),
    [
        ("backgammon", "6:14", 0, False),
        ("long-nardy", "6:15", 2, False),
        ("backgammon 5", "24:1 6:14", 3, False),
        ("backgammon 1", "6:14", 0, True),
        ("backgammon 2", "6:15", 2, True),
    ],
)
async def test_a_mars_gets_its_stars_and_a_match_its_cup(world, alice, bob, terms, loser, stars, cup):
    await start_match(alice, bob, terms)
    await world.set_position(f"2:1 / {loser}", (6, 5))
    (scene,) = (message.scene for message in alice.messages if message.screen.picture and message.scene.banner)
    assert (scene.stars, scene.cup) == (stars, cup)


@pytest.mark.parametrize(("code", "called"), [("tr", "6-5 (şeş beş)"), ("fa", "6-5 (شش و بش)"), ("en", "6-5.")])
async def test_a_roll_is_called_by_its_name_in_the_chat(world, code, called):
    user = world.user("pat", language=code).dm
    await user.say("/play backgammon easy")
    await world.set_position("24:2 13:5 / 6:5", (5, 6))
    assert called in user.board.text


@pytest.mark.parametrize("code", ["tr", "fa"])
def test_each_roll_has_a_name_of_its_own_after_its_numbers(code):
    rolls = [(high, low) for high in range(1, 7) for low in range(1, high + 1)]
    names = {roll_text(roll, language(code)).split(" ", 1)[1] for roll in rolls}
    assert len(names) == 21
    assert all(roll_text((low, high), language(code)).startswith(f"{high}-{low} ") for high, low in rolls)


@pytest.mark.parametrize(("conceder", "cup"), [(1, True), (0, False)])
def test_a_conceded_match_has_a_cup_only_for_one_who_led(conceder, cup):
    match = Match(BACKGAMMON, 5, Game(BACKGAMMON.start, 0, Phase.MOVE, (3, 1)), score=(3, 1))
    assert feat_of(apply(match, Conceded(conceder))) == (Feat(0, True, None) if cup else None)
