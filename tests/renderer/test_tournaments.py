"""Brackets and standings: what each page says, and that it fits a phone."""

from dataclasses import replace
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from renderer import THEMES
from renderer.brackets import Bracket, Pairing, Round, bracket_page, bracket_pages, draw_bracket
from renderer.posters import Captions, Entrant, Poster
from renderer.standings import draw_standings, standings_page, standings_pages
from renderer.text import Line
from renderer.themes import PALETTES

from .reading import near
from .tournaments import knockout, swiss

ANNA, BORIS = Entrant("a", "Anna", 1), Entrant("b", "Boris", 2)


@pytest.fixture
def written(monkeypatch):
    """Gives the texts that drawing a picture writes, in order."""
    texts, write = [], Poster.write
    monkeypatch.setattr(Poster, "write", lambda *args, **more: texts.append(args[1]) or write(*args, **more))

    def of(draw, *arguments, **options):
        texts.clear()
        draw(*arguments, **options)
        return [text for text in texts if text]

    return of


def final(*arguments, **options):
    return Bracket(Captions("Cup"), (Round("Final", (Pairing((ANNA, BORIS), *arguments, **options),)),))


def numbered(bracket):
    def renamed(pairing):
        return replace(pairing, entrants=tuple(each and replace(each, name=f"P{each.id}") for each in pairing.entrants))

    rounds = (replace(each, pairings=tuple(map(renamed, each.pairings))) for each in bracket.rounds)
    return replace(bracket, rounds=tuple(rounds))


def test_a_pairing_says_how_it_stands(written):
    assert written(draw_bracket, final()) == ["Final", "1", "Anna", "2", "Boris", "Cup"]
    live = written(draw_bracket, final("playing", score=(4, 6)))
    assert live == ["Final", "4", "1", "Anna", "6", "2", "Boris", "Cup", "playing"]
    assert written(draw_bracket, final("played", 1, (4, 7)))[-3:] == ["🏆 Champion", "Boris", "Cup"]
    assert written(draw_bracket, final("walkover", 0))[1:7] == ["w/o", "1", "Anna", "–", "2", "Boris"]
    assert written(draw_bracket, final("walkover")) == ["Final", "–", "1", "Anna", "–", "2", "Boris", "Cup"]
    assert written(draw_bracket, knockout(9, 0)).count("bye") == 7


@pytest.mark.parametrize(("players", "pages"), [(2, 1), (16, 1), (17, 3), (64, 5), (100, 9), (256, 17)])
def test_the_pages_of_a_bracket_show_every_entrant_and_one_champion(written, players, pages):
    bracket = numbered(knockout(players, 8))
    assert bracket_pages(bracket) == pages
    texts = [text for page in range(pages) for text in written(draw_bracket, bracket, page=page)]
    assert {f"P{seed}" for seed in range(1, players + 1)} <= set(texts)
    assert texts.count("🏆 Champion") == 1


def test_the_page_around_an_entrant_has_their_latest_pairing(written):
    bracket = numbered(knockout(40, 2))
    through = {entrant.id for pairing in bracket.rounds[2].pairings for entrant in pairing.entrants}
    for seed in range(1, 41, 4):
        assert f"P{seed}" in written(draw_bracket, bracket, around=seed)
        assert (bracket_page(bracket, seed) == 4) == (seed in through)


def test_a_bracket_opens_at_the_earliest_pairing_unsettled():
    assert [bracket_page(knockout(256, settled)) for settled in (0, 3, 4, 8)] == [0, 0, 16, 16]
    bracket = knockout(32, 5)
    first = bracket.rounds[0]
    late = replace(first, pairings=(*first.pairings[:-1], Pairing((ANNA, BORIS), "playing")))
    assert bracket_page(replace(bracket, rounds=(late, *bracket.rounds[1:])), around="nobody") == 1


def test_standings_are_paged_and_pages_wrap_round(written):
    standings = swiss(40)
    assert [standings_pages(swiss(players)) for players in (0, 16, 17, 256)] == [1, 1, 2, 16]
    assert [standings_page(standings, seed) for seed in (None, 16, 17, 40)] == [0, 0, 1, 2]
    assert written(draw_standings, standings, page=-1) == written(draw_standings, standings, around=40)
    last = written(draw_standings, standings, page=5)
    assert last[-10:] == ["40", "דוד", "1", "10", "9", "withdrawn", "3/3", "Autumn Swiss", "playing", "Round 4 of 5"]


def test_final_standings_have_a_champion_and_no_opponents(written):
    texts = written(draw_standings, swiss(2, over=True, tie_breaks=()))
    assert texts == ["Player", "Pts", "🏆", "Anna", "4", "2", "Борис", "2½", "Autumn Swiss", "Round 4 of 5"]


@pytest.mark.parametrize(("draw", "shown"), [(draw_bracket, knockout(4, 0)), (draw_standings, swiss(4))])
def test_the_entrant_asked_for_is_lit(draw, shown):
    def gold(**options):
        pixels = np.asarray(Image.open(BytesIO(draw(shown, **options)))).astype(np.int16)
        return near(pixels, PALETTES["wood"].accent, 20).sum()

    assert gold(around=3) > gold() + 20_000


@pytest.mark.parametrize("right_to_left", [False, True])
@pytest.mark.parametrize("draw", [draw_bracket, draw_standings])
def test_long_words_never_touch_one_another_or_the_edge(monkeypatch, draw, right_to_left):
    boxes, write = [], Line.write

    def noted(line, picture, spot, colour, align):
        left = spot[0] - {"left": 0, "centre": line.mask.width // 2, "right": line.mask.width}[align]
        boxes.append((left, spot[1] - 16, left + line.mask.width, spot[1] + 16))
        write(line, picture, spot, colour, align)

    monkeypatch.setattr(Line, "write", noted)
    long = "W" * 60
    captions = Captions(long, long, long, right_to_left)
    if draw is draw_bracket:
        draw(replace(knockout(256, 8, captions), walkover=long, champion=long))
    else:
        draw(replace(swiss(256, False, (long,) * 3, captions), player=long, points=long, opponent=long), page=-1)
    assert all(left >= 8 and right <= 1144 for left, _, right, _ in boxes)
    for one, other in combinations(boxes, 2):
        assert one[2] < other[0] or other[2] < one[0] or one[3] < other[1] or other[3] < one[1]
    assert (boxes[0][0] > 576) == right_to_left


@pytest.mark.parametrize("theme", THEMES)
def test_the_fullest_pages_are_pictures_that_both_platforms_take_as_they_are(theme):
    for jpeg in draw_bracket(knockout(16, 4), theme), draw_standings(swiss(256), theme):
        assert max(Image.open(BytesIO(jpeg)).size) <= 1280
        assert len(jpeg) <= 200_000


def test_a_tournament_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match=r"halve down to one pairing, not hold \[3, 1\]"):
        Bracket(Captions(""), (Round("", (Pairing(),) * 3), Round("", (Pairing(),))))
    with pytest.raises(ValueError, match="room for 4 tie-breaks"):
        swiss(2, tie_breaks="ABCDE")
    with pytest.raises(ValueError, match="every placing needs 0"):
        replace(swiss(2), tie_breaks=())
