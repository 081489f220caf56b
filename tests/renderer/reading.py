"""Reads a board back from its JPEG, as a player would: by the printed numbers, the colours and the digits.

It is told only the picture's grid and the theme. Which point is where, it learns from the numbers on the rails.
"""

from collections import Counter
from functools import cache
from io import BytesIO

import numpy as np
from PIL import Image

from renderer import BAR, OFF
from renderer.text import render_line
from renderer.themes import PALETTES

WIDTH, HEIGHT = 1152, 1088
RAILS = {1: 124, -1: 964}  # the field's edge, by the way that its stacks grow
PATCH = 42
Y, X = np.mgrid[-PATCH:PATCH, -PATCH:PATCH] + 0.5
DISTANCE = np.hypot(X, Y)
FACE, RING, CENTRE = DISTANCE < 27, abs(DISTANCE - 35) < 2, DISTANCE < 8
NUMBER = (abs(X) < 30) & (abs(Y) < 19)


@cache
def digits(value, size):
    line, page = render_line(str(value), size), Image.new("RGB", (2 * PATCH, 2 * PATCH))
    line.write(page, (PATCH, PATCH), (255, 255, 255))
    return np.asarray(page)[..., 0] > 127


def near(pixels, colour, tolerance):
    # A reduction along an axis of three is many times slower.
    red, green, blue = (np.abs(pixels[..., index] - int(colour[index])) < tolerance for index in range(3))
    return red & green & blue


def brightness_of(pixels):
    return (pixels[..., 0] + pixels[..., 1] + pixels[..., 2]) / 3


def share_of(window, mask):
    return np.count_nonzero(window & mask) / np.count_nonzero(window)


def likeliest(ink, window, candidates):
    """The value whose digits match the ink, or None if none does."""
    ink = ink & window
    for value, size in candidates if np.count_nonzero(ink) > 100 else ():
        shape = digits(value, size) & window
        if np.count_nonzero(shape & ink) > 0.85 * np.count_nonzero(shape | ink):
            return value
    return None


class Reading:
    def __init__(self, jpeg, scene):
        self.pixels = np.asarray(Image.open(BytesIO(jpeg)))
        self.theme = PALETTES[scene.theme]
        left = 84 if scene.same_way or scene.home_left else 28
        right = 588 if scene.same_way or not scene.home_left else 644
        self.bar_x = (left + 480 + right) // 2
        columns = [(half + 40 + 80 * index, way) for half in (left, right) for index in range(6) for way in RAILS]
        self.points = {self.number(x, RAILS[way] - 26 * way): (x, way) for x, way in columns}
        """The column and direction of each printed number."""

    def patch(self, x, y):
        return self.pixels[y - PATCH : y + PATCH, x - PATCH : x + PATCH].astype(np.int16)

    def shows(self, x, y, window, colour, share=0.6):
        return share_of(window, near(self.patch(x, y), colour, 70)) > share

    def number(self, x, y, values=range(1, 25)):
        brightness = brightness_of(self.patch(x, y))
        candidates = [(value, 48) for value in values]
        return likeliest(brightness > 170, NUMBER, candidates) or likeliest(brightness < 90, NUMBER, candidates)

    def slots(self, point):
        x, way = self.points[point]
        return [(x, RAILS[way] + way * (40 + 74 * slot)) for slot in range(5)]

    def bar_slots(self):
        return [(self.bar_x, HEIGHT // 2 + way * (98 + 74 * slot)) for way in RAILS for slot in range(3)]

    def seat_at(self, x, y):
        patch = self.patch(x, y)
        shares = [share_of(FACE, near(patch, side.body, 26)) for side in self.theme.sides]
        return int(np.argmax(shares)) if max(shares) > 0.4 else None

    def count_at(self, x, y, seat):
        brightness = brightness_of(self.patch(x, y))
        ink = brightness > 140 if seat else brightness < 140
        return likeliest(ink, FACE, [(value, 54 if value < 10 else 46) for value in range(2, 16)])

    def checkers(self, slots):
        """Each seat's checkers in these slots: the count on one of them, or else as many as are seen."""
        seen, counts = Counter(), {}
        for spot in slots:
            if (seat := self.seat_at(*spot)) is not None:
                seen[seat] += 1
                if count := self.count_at(*spot, seat):
                    counts[seat] = count
        return {**seen, **counts}

    def tray(self, home):
        """The middle of the tray beside a home's last point, and the way it fills."""
        x, way = self.points[home]
        return 42 if x < WIDTH / 2 else WIDTH - 42, way

    def borne_off(self, seat, home):
        """How many checkers stand in the tray, and the count that it shows."""
        x, way = self.tray(home)
        column = self.pixels[RAILS[way] + way * (15 + 21 * np.arange(15)), x + 18].astype(np.int16)
        standing = near(column, self.theme.sides[seat].body, 45).sum()
        return standing, self.number(x, RAILS[way] + way * 352, range(1, 16)) or 0

    def captives(self):
        return {point for point in self.points if self.shows(*self.slots(point)[0], RING, self.theme.hit)}

    def movable(self):
        places = {point: self.slots(point) for point in self.points} | {BAR: self.bar_slots()}
        colour = self.theme.movable
        return {point for point, slots in places.items() if any(self.shows(*spot, RING, colour) for spot in slots)}

    def landings(self):
        """The points with a tab, and OFF if the tray of the player whose numbers are printed is framed."""
        colour = self.theme.landing
        found = {p for p, (x, way) in self.points.items() if self.shows(x, RAILS[way] - 26 * way, NUMBER, colour, 0.4)}
        x, way = self.tray(1)
        framed = self.shows(x, RAILS[way] + way * 190, abs(abs(X) - 36) < 2, colour)
        return found | ({OFF} if framed else set())

    def diamonds(self):
        colour = self.theme.landing
        return {point for point in self.points if any(self.shows(*spot, CENTRE, colour) for spot in self.slots(point))}
