"""Draws a knockout's bracket. A page holds four rounds of sixteen players, as much as a phone can show."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from renderer.layout import WIDTH, Box
from renderer.paint import mix
from renderer.posters import HEADING, MARGIN, TROPHY, Captions, Entrant, Poster
from renderer.scene import ThemeName
from renderer.text import name_or_icon

DEPTH = 4  # rounds on a page
COLUMNS = 3  # the fourth round lies between the two pairings of the third
ROUND_NAME = 52
LINE = 58  # one entrant of a pairing
PITCH = 134
GAP = 26
WIDEST = 720
CHAMPION = 120

State = Literal["waiting", "playing", "played", "bye", "walkover"]


@dataclass(frozen=True, slots=True)
class Pairing:
    entrants: tuple[Entrant | None, Entrant | None] = (None, None)
    """The two entrants. None is one not yet known, or the absent half of a bye."""
    state: State = "waiting"
    winner: int | None = None
    """The winner's index, 0 or 1. A walkover that both missed has none."""
    score: tuple[int, int] | None = None
    marks: tuple[str, str] | None = None
    """Texts to show in place of the score or the walkover, about 7 letters each."""


@dataclass(frozen=True, slots=True)
class Round:
    name: str
    """The round's name, about 16 letters: "Semi-finals"."""
    pairings: tuple[Pairing, ...]


@dataclass(frozen=True, slots=True)
class Bracket:
    captions: Captions
    rounds: tuple[Round, ...]
    """Every round, to the final. Pairings 2n and 2n + 1 of a round lead to pairing n of the next."""
    bye: str = "bye"
    walkover: str = "w/o"
    """The text in place of a walkover's score, about 4 letters."""
    champion: str = "Champion"

    def __post_init__(self) -> None:
        sizes = [len(each.pairings) for each in self.rounds]
        if not sizes or sizes[::-1] != [2**power for power in range(len(sizes))]:
            raise ValueError(f"a bracket's rounds must halve down to one pairing, not hold {sizes}")


class _Page(NamedTuple):
    first: int
    """The first round shown."""
    part: int
    """Which pairing of the last round shown they all lead to."""


def bracket_pages(bracket: Bracket) -> int:
    return len(_pages(bracket))


def bracket_page(bracket: Bracket, around: Hashable = None) -> int:
    """The page, from 0, of the latest pairing of the entrant with this id, or else of the earliest one unsettled."""
    placed = [
        (number, index, pairing)
        for number, each in enumerate(bracket.rounds)
        for index, pairing in enumerate(each.pairings)
    ]
    theirs = [each for each in placed if any(entrant and entrant.id == around for entrant in each[2].entrants)]
    unsettled = [each for each in placed if each[2].state in ("waiting", "playing")]
    number, index, _ = (theirs[-1:] or unsettled or placed[-1:])[0]
    pages = _pages(bracket)
    first = max(page.first for page in pages if page.first <= number)
    last = min(first + DEPTH, len(bracket.rounds)) - 1
    return pages.index(_Page(first, index >> (last - number)))


def draw_bracket(
    bracket: Bracket, theme: ThemeName = "wood", page: int | None = None, around: Hashable = None
) -> bytes:
    """Draw a page, by default `bracket_page`, as a JPEG. Pages wrap round, and the entrant `around` is lit."""
    pages = _pages(bracket)
    page = bracket_page(bracket, around) if page is None else page % len(pages)
    first, part = pages[page]
    rounds = bracket.rounds[first : first + DEPTH]
    shown = [
        each.pairings[part << left : (part + 1) << left]
        for each, left in zip(rounds, reversed(range(len(rounds))), strict=True)
    ]
    final = shown[-1][0]
    champion = final.entrants[final.winner] if final.winner is not None and page == len(pages) - 1 else None

    # A full page has no height to spare, so its champion goes in the corner.
    full = len(shown) == DEPTH
    height = ROUND_NAME + PITCH * len(shown[0]) + (CHAMPION + GAP if champion and not full else 0)
    poster = Poster(bracket.captions, theme, height)
    boxes = _boxes(len(shown))
    for number, (each, pairings) in enumerate(zip(rounds, shown, strict=True)):
        left, top, right, _ = boxes[number][0]
        if number < COLUMNS:
            poster.write(each.name, (left + 12, HEADING + 22), 36, poster.theme.quiet_text, right - left - 12)
        else:
            poster.write(each.name, (left + 56, top - 28), 36, poster.theme.quiet_text, right - left - 56)
        for index, (pairing, box) in enumerate(zip(pairings, boxes[number], strict=True)):
            if number + 1 < len(boxes):
                _draw_connector(poster, box, boxes[number + 1][index // 2], pairing.winner is not None)
            _draw_pairing(poster, bracket, pairing, box, around)
    if champion:
        left, bottom = boxes[-1][0].left if full else MARGIN, HEADING + height - 9
        _draw_champion(poster, bracket.champion, champion, Box(left, bottom - CHAMPION, WIDTH - MARGIN, bottom))
    return poster.finish(page, len(pages), any(each.state == "playing" for pairings in shown for each in pairings))


def _pages(bracket: Bracket) -> list[_Page]:
    """All pages: the early rounds part by part, and then the last four together."""
    rounds = len(bracket.rounds)
    last = max(rounds - DEPTH, 0)
    early = [_Page(first, part) for first in range(0, last, DEPTH) for part in range(2 ** (rounds - first - DEPTH))]
    return [*early, _Page(last, 0)]


def _boxes(rounds: int) -> list[list[Box]]:
    """The box of each pairing on a page, by round."""
    columns = min(rounds, COLUMNS)
    width = min((WIDTH - 2 * MARGIN - GAP * (columns - 1)) // columns, WIDEST)
    start = (WIDTH - columns * (width + GAP) + GAP) // 2
    boxes = []
    for number in range(rounds):
        left = start + min(number, columns - 1) * (width + GAP)
        count = 2 ** (rounds - 1 - number)
        middles = [HEADING + ROUND_NAME + ((2 * index + 1) << number) * PITCH // 2 for index in range(count)]
        boxes.append([Box(left, y - LINE, left + width, y + LINE) for y in middles])
    return boxes


def _draw_connector(poster: Poster, box: Box, onward: Box, won: bool) -> None:
    colour = poster.theme.accent if won else poster.faint
    if box.left == onward.left:
        top, bottom = (box.bottom, onward.top) if box.top < onward.top else (onward.bottom, box.top)
        poster.rule(Box(box.left + 30, top, box.left + 34, bottom), colour)
        return
    # Each line enters beside the entrant whom it brings.
    x, start = box.right + GAP // 2, box.top + LINE
    end = onward.top + LINE + (LINE if box.top > onward.top else -LINE) // 2
    poster.rule(Box(box.right, start - 2, x, start + 2), colour)
    poster.rule(Box(x - 2, min(start, end) - 2, x + 2, max(start, end) + 2), colour)
    poster.rule(Box(x, end - 2, onward.left, end + 2), colour)


def _draw_pairing(poster: Poster, bracket: Bracket, pairing: Pairing, box: Box, around: Hashable) -> None:
    theme, playing = poster.theme, pairing.state == "playing"
    known = any(pairing.entrants)
    poster.panel(box, theme.plate if known else mix(theme.backdrop, theme.plate, 0.55))
    poster.rule(Box(box.left, box.top + LINE - 1, box.right, box.top + LINE + 1), theme.backdrop)
    for index, entrant in enumerate(pairing.entrants):
        top = box.top + index * LINE
        left, right, y = box.left + 12, box.right - 14, top + LINE // 2
        if not entrant:
            if pairing.state == "bye" and known:
                poster.write(bracket.bye, (left, y), 34, theme.quiet_text, right - left)
            continue
        won = pairing.winner == index
        lost = not won and pairing.state not in ("waiting", "playing")
        ink, quiet = theme.accent if won else theme.text, theme.quiet_text
        if lost:
            ink = quiet = mix(theme.plate, theme.quiet_text, 0.8)
        if entrant.id == around:
            poster.panel(Box(box.left, top, box.right, top + LINE), theme.accent)
            ink = quiet = theme.outline
        if pairing.marks:
            result, size = pairing.marks[index], 32
        elif pairing.state == "walkover":
            result, size = bracket.walkover if won else "–", 32
        else:
            result, size = str(pairing.score[index]) if pairing.score else "", 42
        if result:
            right -= poster.write(result, (right, y), size, ink, 130, "right") + 12
        if entrant.seed is not None:
            left += poster.write(str(entrant.seed), (left, y + 2), 28, quiet) + 10
        poster.write(name_or_icon(entrant.name), (left, y), 40, ink, right - left)
    if playing:
        poster.panel(box, None, theme.movable)
        poster.playing_mark((box.right - 6, box.top + LINE))


def _draw_champion(poster: Poster, label: str, champion: Entrant, box: Box) -> None:
    x, y, room = (box.left + box.right) // 2, (box.top + box.bottom) // 2, box.right - box.left - 24
    poster.panel(box, poster.theme.accent)
    poster.write(f"{TROPHY} {label}", (x, y - 32), 34, poster.theme.outline, room, "centre")
    poster.write(
        name_or_icon(champion.name), (x, y + 22), 42 if room < 400 else 56, poster.theme.outline, room, "centre"
    )
