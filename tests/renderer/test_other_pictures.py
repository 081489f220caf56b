"""Graphs and replays."""

from dataclasses import replace
from datetime import datetime, timedelta
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from benchmarks.contact_sheet import SCENES
from renderer import THEMES, draw_chances_graph, draw_rating_graph, draw_replay, replay
from renderer.board import compose
from renderer.graphs import LEFT, RIGHT
from renderer.themes import PALETTES

from .reading import near

WOOD = PALETTES["wood"]


def decoded(data):
    return np.asarray(Image.open(BytesIO(data)).convert("RGB")).astype(np.int16)


def dated(*ratings):
    return [(datetime(2026, 1, 1) + timedelta(days), rating) for days, rating in enumerate(ratings)]


def column(picture, share):
    return picture[130:680, round(LEFT + share * (RIGHT - LEFT))]


def test_the_rating_line_rises_and_falls_with_the_rating():
    picture = decoded(draw_rating_graph(dated(1500, 1550, 1600, 1500, 1450), "Anna"))
    first, second, third, fourth, last = (
        np.flatnonzero(near(column(picture, share), WOOD.accent, 50)).mean() for share in (0.002, 0.25, 0.5, 0.75, 1)
    )
    assert third < second < first < last
    assert fourth == pytest.approx(first, abs=4)
    assert first - second == pytest.approx(second - third, abs=6)


@pytest.mark.parametrize("ratings", [(1500,), (1500, 1500), (-40, 9000), tuple(range(1000, 3000))])
def test_any_history_has_a_line(ratings):
    assert near(column(decoded(draw_rating_graph(dated(*ratings), "ᏣᎳᎩ")), 0.6), WOOD.accent, 60).any()


def test_the_light_area_is_the_first_players_chances():
    picture = decoded(draw_chances_graph([[0.25] * 10, [0.75] * 10], ("Anna", "Boris"), "Chances"))
    early, late = (near(column(picture, share)[50:504], WOOD.sides[0].body, 30).mean() for share in (0.3, 0.8))
    assert (early, late) == pytest.approx((0.25, 0.75), abs=0.04)


def test_a_line_divides_the_games():
    one, two = (decoded(draw_chances_graph(games, ("", ""), "")) for games in ([[1] * 21], [[1] * 5, [1] * 16]))
    assert near(column(one, 0.25)[100:200], WOOD.sides[0].body, 30).all()
    assert not near(column(two, 0.25)[100:200], WOOD.sides[0].body, 30).any()


@pytest.mark.parametrize("games", [[], [[]], [[0.5]], [[], [0.5, 0.5]]])
def test_a_match_with_hardly_a_turn_shows_even_chances(games):
    light = near(column(decoded(draw_chances_graph(games, ("", ""), "")), 0.5)[50:504], WOOD.sides[0].body, 30)
    assert light.mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("theme", THEMES)
def test_each_frame_of_a_replay_shows_its_scene(theme):
    scenes = [replace(SCENES[index], theme=theme) for index in (0, 1, 1, 2, 5)]
    gif = Image.open(BytesIO(draw_replay(scenes)))
    assert (gif.format, gif.info["loop"]) == ("GIF", 0)
    for frame, scene in zip(ImageSequence.Iterator(gif), scenes, strict=True):
        error = np.abs(np.asarray(frame.convert("RGB")).astype(np.int16) - np.asarray(compose(scene).reduce(2)))
        assert error.mean() < 5
        assert (error > 60).mean() < 0.001


def test_a_very_long_replay_is_thinned_and_keeps_its_end(monkeypatch):
    monkeypatch.setattr(replay, "MOST_FRAMES", 3)
    assert draw_replay(SCENES[:5]) == draw_replay(SCENES[:5:2])


def test_nothing_to_draw_is_refused():
    with pytest.raises(ValueError, match="at least one scene"):
        draw_replay([])
    with pytest.raises(ValueError, match="at least one rating"):
        draw_rating_graph([], "")
