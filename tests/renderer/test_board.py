"""The picture is read back from its pixels and compared with the position."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from itertools import islice, product

import numpy as np
import pytest
from PIL import Image

from benchmarks.contact_sheet import LETTERED, SCENES, START, scene
from benchmarks.pictures import error, game_scenes, live_scenes
from bot.engine import VARIANTS
from renderer import BAR, OFF, THEMES, Arrow, Cube, Die, Side, draw_board
from renderer.board import compose
from renderer.jpeg import encode, encode_with_markers
from renderer.layout import layout_of
from renderer.themes import PALETTES

from .reading import HEIGHT, WIDTH, Reading, near

OPENING = scene("Backgammon", START, START)
games = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


def sample(variant, games=4, each=4):
    chance = random.Random(variant.name)
    for _ in range(games):
        scenes = list(game_scenes(variant, chance))
        yield from (*chance.sample(scenes, each - 1), scenes[-1])


def read(shown):
    return Reading(draw_board(shown), shown)


def pixels(shown):
    return np.asarray(compose(shown)).astype(np.int16)


def changed(one, other):
    """The box round what differs between two scenes' pictures."""
    return Image.fromarray((pixels(one) != pixels(other)).any(axis=-1)).getbbox()


def present(counts):
    return {seat: count for seat, count in counts.items() if count}


@games
def test_each_point_shows_the_right_colours_and_number_of_checkers(variant):
    for shown in sample(variant):
        board = read(replace(shown, arrows=()))
        us, them = shown.numbering, 1 - shown.numbering
        ours, theirs = shown.sides[us], shown.sides[them]
        for point in range(1, BAR):
            expected = {us: ours.counts[point], them: theirs.counts[variant.facing[point]]}
            assert board.checkers(board.slots(point)) == present(expected), (point, shown)
        if shown.has_bar:
            assert board.checkers(board.bar_slots()) == present({us: ours.counts[BAR], them: theirs.counts[BAR]})
        assert board.borne_off(us, 1) == (ours.counts[OFF],) * 2
        assert board.borne_off(them, variant.facing[1]) == (theirs.counts[OFF],) * 2
        assert board.captives() == ours.captives | {variant.facing[point] for point in theirs.captives}


@games
def test_exactly_the_scenes_choices_are_marked_whatever_arrows_cross_them(variant):
    for shown in sample(variant, games=3):
        board = read(shown)
        assert board.movable() == shown.movable
        assert board.landings() == shown.landings
        assert board.diamonds() <= shown.landings


@pytest.mark.parametrize(("light", "dark"), [(1, 3), (2, 3), (3, 3), (1, 14), (15, 1), (2, 15), (15, 15)])
def test_a_shared_point_shows_both_counts(light, dark):
    board = read(scene("Nard", f"10:{light}", f"15:{dark}"))
    assert board.checkers(board.slots(10)) == {0: light, 1: dark}


@pytest.mark.parametrize("point", [3, 20])
def test_a_captive_lies_by_the_rail_with_its_captors_inside(point):
    board = read(scene("Nard", f"{point}:pinned", f"{25 - point}:2"))
    assert [board.seat_at(*spot) for spot in board.slots(point)] == [0, 1, 1, None, None]
    assert board.captives() == {point}


@pytest.mark.parametrize(("bottom", "home_left", "same_way"), list(product((0, 1), (False, True), (False, True))))
def test_the_bottom_seats_route_runs_round_the_board_to_its_home(bottom, home_left, same_way):
    points = read(replace(OPENING, bottom=bottom, numbering=bottom, home_left=home_left, same_way=same_way)).points
    assert [points[point][1] for point in range(1, BAR)] == [-1] * 12 + [1] * 12
    outward = [points[point][0] for point in range(1, 13)]
    assert outward == sorted(outward, reverse=not home_left)
    assert [points[point][0] for point in range(24, 12, -1)] == outward


def test_the_other_players_numbers_leave_the_board_as_it_is():
    field = slice(124, 964)
    assert (pixels(OPENING)[field] == pixels(replace(OPENING, numbering=1))[field]).all()
    assert read(replace(OPENING, numbering=1)).points[24] == read(OPENING).points[1]


@pytest.mark.parametrize("theme", THEMES)
def test_marks_never_hide_a_number_or_a_count(theme):
    crowded = scene("Backgammon", "bar:2 13:6 12:6", "19:7 20:6", theme=theme)
    steps = [(source, target) for source in range(BAR, OFF, -1) for target in (source - 1, source - 6) if target >= 0]
    board = read(
        replace(
            crowded,
            arrows=tuple(Arrow(seat, *step, hit=True, kind="hint") for step in steps for seat in (0, 1)),
            movable=frozenset({BAR, 13, 12}),
            landings=frozenset(range(BAR)),
        )
    )
    assert set(board.points) == set(range(1, BAR))
    counts = [board.count_at(*board.slots(point)[-1], seat) for point, seat in ((13, 0), (12, 0), (6, 1), (5, 1))]
    assert counts == [6, 6, 7, 6]
    assert board.count_at(*board.bar_slots()[4], 0) == 2
    assert [board.borne_off(0, 1)[1], board.borne_off(1, 24)[1]] == [1, 2]


def test_an_arrow_runs_from_where_the_checker_was_to_where_it_is():
    after = scene("Backgammon", "24:2 13:5 8:2 6:5 3:1", START)
    left, _, right, bottom = changed(after, replace(after, arrows=(Arrow(0, 8, 3),)))
    board = read(after)
    (source_x, _), (target_x, target_y) = board.slots(8)[2], board.slots(3)[0]
    assert source_x - 40 < left < source_x
    assert target_x - 40 < right < target_x
    assert target_y - 40 < bottom < target_y + 40


def test_a_hit_stands_out():
    def red(hit):
        after = scene("Backgammon", "8:2 5:1", "bar:1", steps="8/5*" if hit else "8/5")
        return near(pixels(after), PALETTES["wood"].hit, 30).sum()

    assert red(hit=False) == 0
    assert red(hit=True) > 1000


@pytest.mark.parametrize(("seat", "value"), list(product((0, 1), range(1, 7))))
def test_a_die_shows_its_number_of_pips(seat, value):
    shown = replace(OPENING, dice=(Die(value, seat),))
    x, y = layout_of(shown).dice_spot(seat)
    ink = near(pixels(shown)[y - 44 : y + 30, x - 42 : x + 32], PALETTES["wood"].sides[seat].ink, 20)
    # A pip is a blot whose topmost row has no ink just above it.
    tops = ink[1:] & ~ink[:-1]
    seen = []
    for row, column in zip(*np.nonzero(tops), strict=True):
        if all(np.hypot(row - r, column - c) > (24 if value == 1 else 14) for r, c in seen):
            seen.append((row, column))
    assert len(seen) == value


def test_a_used_die_is_dimmed():
    def weight(used):
        return np.abs(pixels(replace(OPENING, dice=(Die(5, 0, used),))) - pixels(OPENING)).sum()

    assert 0 < weight(used=True) < weight(used=False) / 2


@pytest.mark.parametrize("bottom", [0, 1])
def test_the_cube_lies_on_its_owners_side(bottom):
    def third(owner):
        bare = replace(OPENING, cube=None, bottom=bottom)
        _, top, _, _ = changed(bare, replace(bare, cube=Cube(2, owner)))
        return 3 * top // HEIGHT

    assert [third(1 - bottom), third(None), third(bottom)] == [0, 1, 2]


def test_every_value_of_the_cube_has_its_own_face():
    cubes = [Cube(2**power, offered_to=seat) for power in range(7) for seat in (None, 0)]
    assert len({draw_board(replace(OPENING, cube=cube)) for cube in cubes}) == len(cubes)


def test_the_plate_of_the_player_to_act_is_lit():
    def lit(turn):
        shown = pixels(replace(OPENING, turn=turn))
        return [bool(near(shown[y, 400], PALETTES["wood"].accent, 20)) for y in (HEIGHT - 36, 36)]

    assert [lit(0), lit(1), lit(None)] == [[True, False], [False, True], [False, False]]


def test_a_picture_is_an_opaque_jpeg_that_both_platforms_take_as_it_is():
    for shown in (*SCENES, *islice(live_scenes(seed=2, matches=4), 20)):
        jpeg = draw_board(shown)
        picture = Image.open(BytesIO(jpeg))
        assert (picture.format, picture.mode, picture.size) == ("JPEG", "RGB", (WIDTH, HEIGHT))
        assert max(picture.size) <= 1280
        assert len(jpeg) <= 200_000


def test_a_picture_joined_from_kept_cells_is_the_file_that_encoding_it_whole_gives():
    for shown in (*SCENES, *LETTERED, *islice(live_scenes(seed=3, matches=3), 90)):
        assert draw_board(shown) == encode_with_markers(compose(shown)), shown


def test_only_what_has_changed_is_encoded_again(monkeypatch):
    heights, whole = [], encode_with_markers
    draw_board(OPENING)
    monkeypatch.setattr(
        "renderer.jpeg.encode_with_markers", lambda picture: heights.append(picture.height) or whole(picture)
    )
    draw_board(OPENING)
    assert heights == []
    draw_board(replace(OPENING, note="Only here"))
    assert heights == [2 * 64]


@pytest.mark.parametrize("theme", THEMES)
def test_a_picture_is_smaller_and_truer_than_a_plain_jpeg_at_quality_76(theme):
    shown = replace(SCENES[1], theme=theme)
    picture, ours = compose(shown), draw_board(shown)
    plain = encode(picture)
    assert len(ours) <= len(plain)
    assert error(ours, picture) < error(plain, picture)


def test_a_picture_too_large_is_encoded_more_coarsely(monkeypatch):
    limit = len(draw_board(OPENING)) - 1
    for module in "renderer.board", "renderer.jpeg":
        monkeypatch.setattr(f"{module}.LARGEST", limit)
    assert limit * 0.6 < len(draw_board(OPENING)) <= limit


def test_threads_draw_the_same_pictures():
    scenes = [replace(shown, title=f"Game {number}") for number, shown in enumerate(SCENES)]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(draw_board, scenes * 2)) == [encode_with_markers(compose(each)) for each in scenes] * 2


def test_a_side_with_too_few_counts_is_refused():
    with pytest.raises(ValueError, match="26 counts"):
        Side((0,) * 24)
