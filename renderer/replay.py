"""Draws a game as an animated GIF, which both platforms play in the chat."""

from collections.abc import Sequence

import numpy as np
from PIL import GifImagePlugin, Image, ImageDraw

from renderer.board import compose
from renderer.scene import Scene
from renderer.themes import PALETTES

MOST_FRAMES = 300
FRAME_MS, LAST_FRAME_MS = 1100, 4000
UNCHANGED = 255  # the palette's transparent entry


def draw_replay(scenes: Sequence[Scene]) -> bytes:
    """Draw a looping GIF at half the board's size, a frame for each scene. Of over 300, an even choice is shown.

    Frames are encoded one by one, and only where they differ, so memory does not grow with the game.
    """
    if not scenes:
        raise ValueError("a replay needs at least one scene")
    chosen = [scenes[index] for index in np.linspace(0, len(scenes) - 1, min(len(scenes), MOST_FRAMES), dtype=int)]
    palette = _palette(chosen)
    parts: list[bytes] = []
    before = None
    for number, scene in enumerate(chosen, 1):
        frame = compose(scene).reduce(2).quantize(palette=palette, dither=Image.Dither.NONE)
        now = np.asarray(frame)
        if before is None:
            parts += GifImagePlugin.getheader(frame, info={"loop": 0})[0]
        else:
            frame = Image.fromarray(np.where(now == before, np.uint8(UNCHANGED), now))
        duration = LAST_FRAME_MS if number == len(chosen) else FRAME_MS
        parts += GifImagePlugin.getdata(frame, duration=duration, transparency=UNCHANGED, disposal=1)
        before = now
    return b"".join([*parts, b";"])


def _palette(scenes: Sequence[Scene]) -> Image.Image:
    """One palette for all frames: the colours of a few of them, and of every mark."""
    theme = PALETTES[scenes[0].theme]
    small = [compose(scenes[index]).reduce(4) for index in (0, len(scenes) // 2, -1)]
    sample = Image.fromarray(np.concatenate([np.asarray(each) for each in small]))
    for index, colour in enumerate((theme.hit, theme.landing, theme.movable, *theme.arrows.values())):
        ImageDraw.Draw(sample).rectangle((index * 40, 0, index * 40 + 39, 17), colour)
    return sample.quantize(UNCHANGED, Image.Quantize.MAXCOVERAGE, kmeans=200)
