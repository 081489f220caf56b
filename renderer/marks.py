"""Marks on the board. Each has a shape of its own and a dark outline, so that none rests on colour alone."""

from functools import cache

import numpy as np

from renderer.layout import PITCH, RADIUS, RAIL, TRAY_HEIGHT, TRAY_WIDTH
from renderer.paint import Field, Sheet, Sprite, stroke
from renderer.themes import Colour, Theme


def _outlined(sheet: Sheet, shape: Field, colour: Colour, theme: Theme) -> Sprite:
    sheet.fill(shape - 2, theme.outline, 0.85)
    sheet.fill(shape, colour)
    return sheet.sprite()


@cache
def movable(theme: Theme) -> Sprite:
    """A ring round a checker that may move."""
    sheet = Sheet(100, 100)
    return _outlined(sheet, stroke(sheet.disc(RADIUS - 3.5), 9), theme.movable, theme)


@cache
def landing_tab(theme: Theme, way: int) -> Sprite:
    """A tab behind the number of a point where a checker may land, pointing at it."""
    sheet = Sheet(PITCH, RAIL + 32)
    tip = sheet.polygon([(0, way * 36), (-way * 16, way * 19), (way * 16, way * 19)])
    return _outlined(sheet, np.minimum(sheet.box(PITCH - 12, RAIL - 8, 11), tip), theme.landing, theme)


@cache
def landing_spot(theme: Theme) -> Sprite:
    """A diamond where the checker would lie."""
    sheet = Sheet(56, 56)
    return _outlined(sheet, sheet.polygon([(0, -20), (20, 0), (0, 20), (-20, 0)]), theme.landing, theme)


@cache
def landing_tray(theme: Theme) -> Sprite:
    """A frame round a tray that may take a checker."""
    sheet = Sheet(TRAY_WIDTH + 24, TRAY_HEIGHT + 24)
    return _outlined(sheet, stroke(sheet.box(TRAY_WIDTH + 12, TRAY_HEIGHT + 6, 12), 8), theme.landing, theme)


@cache
def ghost(theme: Theme, seat: int, colour: Colour) -> Sprite:
    """A dashed outline where a checker was, or would be."""
    sheet = Sheet(2 * RADIUS, 2 * RADIUS)
    edge = sheet.disc(RADIUS - 7)
    sheet.fill(edge, theme.sides[seat].body, 0.28)
    gaps = np.cos(10 * np.arctan2(sheet.y, sheet.x)) * 3 - 1.4
    sheet.fill(stroke(edge, 7), theme.outline, 0.45)
    sheet.fill(np.maximum(stroke(edge, 4), gaps), colour)
    return sheet.sprite()


@cache
def burst(theme: Theme) -> Sprite:
    """Spikes round the place of a hit."""
    sheet = Sheet(124, 124)
    spikes = np.abs(np.arctan2(sheet.y, sheet.x) * 6 / np.pi % 1 - 0.5) * 34
    star = np.maximum((sheet.disc(RADIUS + 2) - spikes) * 0.55, -sheet.disc(RADIUS - 3))
    return _outlined(sheet, star, theme.hit, theme)
