"""Draws the standings of a Swiss, a round robin or a league's division, sixteen players to a page."""

from collections.abc import Hashable
from dataclasses import dataclass

from renderer.layout import WIDTH, Box
from renderer.paint import mix
from renderer.posters import HEADING, MARGIN, TROPHY, Captions, Entrant, Poster
from renderer.scene import ThemeName
from renderer.text import name_or_icon

PAGE = 16
MOST_TIE_BREAKS = 4
HEAD_HEIGHT, ROW_HEIGHT = 52, 67
RANK, FIGURE = 92, 112  # widths


@dataclass(frozen=True, slots=True)
class Placing:
    """One entrant's line. Figures come as text, so that they can be "2½"."""

    rank: int
    entrant: Entrant
    points: str
    tie_breaks: tuple[str, ...] = ()
    opponent: str = ""
    """The present opponent's name, or a word such as "bye" or "withdrawn"."""
    playing: bool = False
    withdrawn: bool = False
    champion: bool = False
    mark: str = ""
    """A sign after the name, such as the arrow of a promotion."""


@dataclass(frozen=True, slots=True)
class Standings:
    """A table of standings, with its headings."""

    captions: Captions
    placings: tuple[Placing, ...]
    """The entrants' lines, in the order shown."""
    player: str = "Player"
    points: str = "Pts"
    tie_breaks: tuple[str, ...] = ()
    """The headings of up to four further figures. These and `points` have room for about 5 letters each."""
    opponent: str = "Opponent"
    """The heading of the opponents' column, which is left out when nobody has one."""

    def __post_init__(self) -> None:
        if len(self.tie_breaks) > MOST_TIE_BREAKS:
            raise ValueError(f"standings have room for {MOST_TIE_BREAKS} tie-breaks, not {len(self.tie_breaks)}")
        if any(len(placing.tie_breaks) != len(self.tie_breaks) for placing in self.placings):
            raise ValueError(f"every placing needs {len(self.tie_breaks)} tie-breaks")


def standings_pages(standings: Standings) -> int:
    return max(-(-len(standings.placings) // PAGE), 1)


def standings_page(standings: Standings, around: Hashable = None) -> int:
    """The page, from 0, of the entrant with this id, or else of the leaders."""
    return next((index for index, each in enumerate(standings.placings) if each.entrant.id == around), 0) // PAGE


def draw_standings(
    standings: Standings, theme: ThemeName = "wood", page: int | None = None, around: Hashable = None
) -> bytes:
    """Draw a page, by default `standings_page`, as a JPEG. Pages wrap round, and the entrant `around` is lit."""
    pages = standings_pages(standings)
    page = standings_page(standings, around) if page is None else page % pages
    shown = standings.placings[page * PAGE : (page + 1) * PAGE]
    poster = Poster(standings.captions, theme, HEAD_HEIGHT + ROW_HEIGHT * len(shown))
    columns = _Columns(1 + len(standings.tie_breaks), any(each.opponent for each in standings.placings))

    y, quiet = HEADING + 22, poster.theme.quiet_text
    poster.write(standings.player, (columns.name, y), 36, quiet, columns.name_room)
    for x, head in zip(columns.figures, (standings.points, *standings.tie_breaks), strict=True):
        poster.write(head, (x, y), 34, quiet, FIGURE - 8, "centre")
    if columns.opponent_room:
        poster.write(standings.opponent, (columns.opponent, y), 36, quiet, columns.opponent_room)
    for index, placing in enumerate(shown):
        _draw_placing(
            poster, columns, placing, HEADING + HEAD_HEIGHT + index * ROW_HEIGHT, placing.entrant.id == around
        )
    return poster.finish(page, pages, any(each.playing for each in shown))


class _Columns:
    """Where each column of the table begins, and how much room it has."""

    def __init__(self, figures: int, opponents: bool) -> None:
        self.name = MARGIN + RANK + 12
        spare = WIDTH - MARGIN - 12 - self.name - figures * FIGURE
        self.name_room = (spare - 40) * 11 // 20 if opponents else spare
        self.figures = [self.name + self.name_room + FIGURE * index + FIGURE // 2 for index in range(figures)]
        self.opponent = self.figures[-1] + FIGURE // 2 + 40
        self.opponent_room = spare - 40 - self.name_room if opponents else 0


def _draw_placing(poster: Poster, columns: _Columns, placing: Placing, top: int, lit: bool) -> None:
    theme, y = poster.theme, top + ROW_HEIGHT // 2 - 2
    ground, ink, strong, quiet = theme.plate, theme.text, theme.accent, theme.quiet_text
    if lit or placing.champion:
        ground = theme.accent
        ink = strong = quiet = theme.outline
    elif placing.withdrawn:
        ground = mix(theme.backdrop, theme.plate, 0.55)
        ink = strong = quiet = mix(theme.plate, theme.quiet_text, 0.8)
    poster.panel(Box(MARGIN, top, WIDTH - MARGIN, top + ROW_HEIGHT - 5), ground)
    poster.write(TROPHY if placing.champion else str(placing.rank), (MARGIN + RANK // 2, y), 40, quiet, RANK, "centre")
    marked = poster.write(placing.mark, (columns.name + columns.name_room, y), 42, strong, align="right")
    width = poster.write(name_or_icon(placing.entrant.name), (columns.name, y), 42, ink, columns.name_room - marked)
    if placing.withdrawn:
        poster.rule(Box(columns.name - 4, y + 1, columns.name + width + 4, y + 4), ink)
    poster.write(placing.points, (columns.figures[0], y), 44, strong, FIGURE - 8, "centre")
    for x, figure in zip(columns.figures[1:], placing.tie_breaks, strict=True):
        poster.write(figure, (x, y), 38, quiet, FIGURE - 8, "centre")
    if placing.playing:
        poster.playing_mark((columns.opponent - 22, y))
    colour = ink if placing.playing else quiet
    poster.write(name_or_icon(placing.opponent), (columns.opponent, y), 38, colour, columns.opponent_room)
