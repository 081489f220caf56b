import re
from dataclasses import replace

import pytest

from bot.engine import VARIANTS, Illegal, PlayTree, format_play, parse_play, parse_position


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_a_lesson_draws_each_play_that_it_names_and_only_a_banned_one_is_illegal(variant):
    for lesson in variant.pages:
        named = re.findall(r"(?:\d+|bar)/(?:\d+|off)", lesson.text)
        assert all(move in lesson.play for move in named), lesson.title
        if not lesson.play:
            continue
        position = parse_position(variant, lesson.position) if lesson.position else variant.start
        tree = PlayTree(variant, position, lesson.dice)
        if lesson.banned:
            with pytest.raises(Illegal, match=r"wall in|hit-and-run"):
                parse_play(tree, lesson.play)
            tree = PlayTree(replace(variant, limits=()), position, lesson.dice)
        assert format_play(parse_play(tree, lesson.play).steps).replace("*", "") == lesson.play.replace("*", "")


@pytest.mark.parametrize("game", ["long-nardy", "sport-nardy"])
async def test_the_long_games_give_the_goal_first_then_who_starts(alice, game):
    await alice.say(f"/rules {game}")
    assert "The goal" in alice.last.text
    assert alice.last.scene.landings == {1, 2, 3, 4, 5, 6}
    assert "Black" in alice.last.text
    await alice.press("▶")
    assert "the higher starts" in alice.last.text


async def test_every_other_game_has_a_button_that_fits_a_phone(alice):
    await alice.say("/rules tavla")
    assert {variant.title for variant in VARIANTS.values()} - set(alice.last.labels) == {"Tavla"}
    assert max(map(len, alice.last.rows)) == 3
