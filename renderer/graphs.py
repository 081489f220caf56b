"""Draws the graphs of a rating, of error rates by week, and of the winning chances through a match."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from itertools import accumulate, count
from math import ceil, floor

from PIL import Image, ImageDraw

from renderer.jpeg import encode
from renderer.paint import mix
from renderer.scene import ThemeName
from renderer.sprites import checker
from renderer.text import name_or_icon, render_line
from renderer.themes import PALETTES, Colour, Theme

SIZE = 1152, 768
LEFT, RIGHT = 136, 1112
SCALE = 2  # lines are drawn this many times larger and reduced, which smooths them
MARGIN = 16  # round the plot, for a dot on its edge

Share = tuple[float, float]


class _Plot:
    """A plot between two heights of a picture. Places in it are shares of its width and height, from the lower left."""

    def __init__(self, theme: Theme, top: int, bottom: int) -> None:
        self.top, self.bottom = top, bottom
        size = (RIGHT - LEFT + 2 * MARGIN) * SCALE, (bottom - top + 2 * MARGIN) * SCALE
        self._image = Image.new("RGB", size, theme.backdrop)
        self._pen = ImageDraw.Draw(self._image)

    def spot(self, x: float, y: float) -> tuple[int, int]:
        return round(LEFT + x * (RIGHT - LEFT)), round(self.bottom - y * (self.bottom - self.top))

    def _pixels(self, places: Sequence[Share]) -> list[Share]:
        width, height = RIGHT - LEFT, self.bottom - self.top
        return [((MARGIN + x * width) * SCALE, (MARGIN + (1 - y) * height) * SCALE) for x, y in places]

    def line(self, places: Sequence[Share], colour: Colour, width: int) -> None:
        self._pen.line(self._pixels(places), colour, width * SCALE, "curve")

    def fill_under(self, places: Sequence[Share], colour: Colour) -> None:
        self._pen.polygon(self._pixels([(places[0][0], 0), *places, (places[-1][0], 0)]), colour)

    def dot(self, place: Share, colour: Colour) -> None:
        self._pen.circle(self._pixels([place])[0], 13 * SCALE, colour)

    def paste(self, picture: Image.Image) -> None:
        picture.paste(self._image.reduce(SCALE), (LEFT - MARGIN, self.top - MARGIN))


def _titled_picture(theme: Theme, title: str, room: int) -> Image.Image:
    picture = Image.new("RGB", SIZE, theme.backdrop)
    render_line(title, 54, room, 38).write(picture, (32, 56), theme.text, "left")
    return picture


def draw_rating_graph(ratings: Sequence[tuple[datetime, float]], title: str, theme: ThemeName = "wood") -> bytes:
    """Draw a rating after each match, oldest first. Matches are evenly spaced, since they come in bursts."""
    if not ratings:
        raise ValueError("a rating graph needs at least one rating")
    colours = PALETTES[theme]
    values = [rating for _, rating in ratings]
    steps = (factor * 10**power for power in count(1) for factor in (1, 2, 5))
    step = next(step for step in steps if max(values) - min(values) <= 4 * step)
    low, high = floor((min(values) - 1) / step) * step, ceil((max(values) + 1) / step) * step
    heights = [(value - low) / (high - low) for value in (values * 2 if len(values) == 1 else values)]
    curve = [(index / (len(heights) - 1), height) for index, height in enumerate(heights)]

    picture, plot = _titled_picture(colours, title, 860), _Plot(colours, 140, 670)
    plot.fill_under(curve, mix(colours.backdrop, colours.accent, 0.2))
    for level in range(low, high + 1, step):
        share = (level - low) / (high - low)
        plot.line([(0, share), (1, share)], mix(colours.backdrop, colours.text, 0.25), 2)
        render_line(str(level), 42).write(picture, (LEFT - 22, plot.spot(0, share)[1]), colours.quiet_text, "right")
    plot.line(curve, colours.accent, 8 if len(curve) < 150 else 4)
    plot.dot(curve[-1], colours.accent)
    plot.paste(picture)
    render_line(f"{values[-1]:.0f}", 76).write(picture, (RIGHT, 56), colours.accent, "right")
    render_line(f"{ratings[0][0]:%Y-%m-%d}", 42).write(picture, (LEFT, 722), colours.quiet_text, "left")
    render_line(f"{ratings[-1][0]:%Y-%m-%d}", 42).write(picture, (RIGHT, 722), colours.quiet_text, "right")
    return encode(picture)


def draw_progress_graph(
    series: Mapping[str, Sequence[tuple[float, float] | None]],
    span: tuple[date, date],
    theme: ThemeName = "wood",
) -> bytes:
    """Draw a titled plot for each series of weeks. A week has a rate and its margin, or None."""
    colours = PALETTES[theme]
    picture, height = Image.new("RGB", SIZE, colours.backdrop), 690 // len(series)
    for row, (title, weeks) in enumerate(series.items()):
        plot = _Plot(colours, row * height + 104, (row + 1) * height - 14)
        points = [((index + 0.5) / len(weeks), *week) for index, week in enumerate(weeks) if week]
        highest = max((rate + margin for _, rate, margin in points), default=0)
        steps = (factor * 10.0**power for power in count(-3) for factor in (1, 2, 3, 5))
        top = 2 * next(step for step in steps if highest <= 2 * step)
        for share in 0, 0.5, 1:
            plot.line([(0, share), (1, share)], mix(colours.backdrop, colours.text, 0.25), 2)
        for x, rate, margin in points:
            ends = [(x, max(rate - margin, 0) / top), (x, (rate + margin) / top)]
            plot.line(ends, mix(colours.backdrop, colours.accent, 0.4), 18)
        if len(points) > 1:
            plot.line([(x, rate / top) for x, rate, _ in points], colours.accent, 6)
        for x, rate, _ in points:
            plot.dot((x, rate / top), colours.accent)
        plot.paste(picture)
        render_line(title, 46, 1088, 34).write(picture, (32, row * height + 48), colours.text, "left")
        for share in 0, 0.5, 1:
            place = LEFT - 20, plot.spot(0, share)[1]
            render_line(f"{share * top:g}", 36).write(picture, place, colours.quiet_text, "right")
    render_line(str(span[0]), 42).write(picture, (LEFT, 722), colours.quiet_text, "left")
    render_line(str(span[1]), 42).write(picture, (RIGHT, 722), colours.quiet_text, "right")
    return encode(picture)


def draw_chances_graph(
    games: Sequence[Sequence[float]], names: tuple[str, str], title: str, theme: ThemeName = "wood"
) -> bytes:
    """Draw seat 0's chances, from 0 to 1, at each turn of each game. The light area is seat 0's."""
    colours = PALETTES[theme]
    chances = [min(max(chance, 0), 1) for game in games for chance in game] or [0.5]
    chances *= 2 if len(chances) == 1 else 1
    last = len(chances) - 1
    curve = [(index / last, chance) for index, chance in enumerate(chances)]

    picture, plot = _titled_picture(colours, title, 1088), _Plot(colours, 184, 630)
    light, dark = colours.sides
    rule = mix(light.body, dark.body, 0.5)
    plot.fill_under([(0, 1), (1, 1)], mix(dark.body, light.body, 0.12))
    plot.fill_under(curve, light.body)
    for percent in 0, 50, 100:
        plot.line([(0, percent / 100), (1, percent / 100)], rule, 2)
        y = plot.spot(0, percent / 100)[1]
        render_line(f"{percent}%", 40).write(picture, (LEFT - 20, y), colours.quiet_text, "right")
    ends = [min(end / last, 1) for end in accumulate(len(game) for game in games)]
    for end in ends[:-1]:
        plot.line([(end, 0), (end, 1)], rule, 3)
    plot.line(curve, colours.accent, 6 if len(curve) < 250 else 3)
    plot.paste(picture)

    for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False), 1):
        label = render_line(str(number), 40)
        if len(ends) > 1 and (end - start) * (RIGHT - LEFT) > label.mask.width + 12:
            label.write(picture, (plot.spot((start + end) / 2, 0)[0], 664), colours.quiet_text)
    for seat, y in (0, 722), (1, 136):
        checker(colours, seat, 24).paste(picture, (LEFT + 24, y))
        render_line(name_or_icon(names[seat]), 46, RIGHT - LEFT - 64).write(
            picture, (LEFT + 64, y), colours.text, "left"
        )
    return encode(picture)
