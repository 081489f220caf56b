"""What a board costs, against Pillow encoding the same picture as a plain JPEG, and whether memory stays flat.

python -m benchmarks.pictures [--pictures 1000] [--memory 20000] [--beside CHECKOUT]
"""

import argparse
import importlib
import math
import random
import statistics
import sys
from dataclasses import replace
from io import BytesIO
from itertools import islice, product
from pathlib import Path
from time import process_time

import psutil
from PIL import Image, ImageChops, ImageStat

from bot.engine import CHECKERS, OFF, VARIANTS, PlayTree
from bot.engine.position import pips
from renderer import THEMES, Arrow, Cube, Die, Scene, Side, draw_board, draw_replay
from renderer.board import compose
from renderer.brackets import draw_bracket
from renderer.jpeg import LARGEST, cached_lines
from renderer.standings import draw_standings
from tests.renderer.tournaments import NAMES, knockout, swiss

LONGEST_GAME = 200
MATCHES = 500
AIM = 1.4
"""The most that a picture may cost, in plain encodes."""


def game_scenes(variant, chance):
    """The pictures of one random game, one for each tap, in a random theme and orientation with new names."""
    appearance = {
        "same_way": variant.same_way,
        "has_bar": variant.contact.name == "HIT",
        "bottom": chance.randrange(2),
        "home_left": chance.random() < 0.5,
        "theme": chance.choice(THEMES),
        "title": f"{variant.title} · to {chance.randint(1, 25)}",
        "cube": Cube(2 ** chance.randrange(7), chance.choice([0, 1, None])) if variant.has_cube else None,
    }
    numbers = [(chance.randrange(10**6), chance.randrange(25)) for _ in range(2)]
    players = [(f"{number} {NAMES[number % len(NAMES)]}", score) for number, score in numbers]
    position, last = variant.start, ()
    for turn in range(LONGEST_GAME):
        seat, roll = turn % 2, (chance.randint(1, 6), chance.randint(1, 6))
        tree, steps = PlayTree(variant, position, roll), []
        while True:
            position, unplayed = tree.stage_after(steps)
            choices = tree.next_steps(steps)
            used = [step.die for step in steps]
            halves = [(position.mover, position.mover_pins), (position.opponent, position.opponent_pins)]
            yield Scene(
                sides=tuple(
                    Side(counts, captives, name, pips(counts), score)
                    for (counts, captives), (name, score) in zip(halves[:: 1 - 2 * seat], players, strict=True)
                ),
                numbering=seat,
                turn=seat,
                dice=tuple(Die(value, seat, index < len(used)) for index, value in enumerate([*used, *unplayed])),
                movable=frozenset(step.source for step in choices),
                landings=frozenset(step.target for step in choices),
                arrows=arrows(seat, steps, "provisional") or last,
                **appearance,
            )
            if not choices:
                break
            steps.append(chance.choice(choices))
        if position.mover[OFF] == CHECKERS or variant.special_end_at(position):
            return
        position, last = position.flipped(), arrows(seat, steps, "played")


def arrows(seat, steps, kind):
    return tuple(Arrow(seat, step.source, step.target, step.captures, kind) for step in steps)


def live_scenes(seed, matches=200):
    """An endless stream of pictures from many games of all kinds, which take turns as on a busy bot."""
    chance = random.Random(seed)
    games = [iter(())] * matches
    while True:
        index = chance.randrange(matches)
        while (scene := next(games[index], None)) is None:
            games[index] = game_scenes(chance.choice(list(VARIANTS.values())), chance)
            # Join at any stage, so that the first pictures are not all openings.
            next(islice(games[index], chance.randrange(200), None), None)
        yield scene


def timed(work, *arguments, **options):
    start = process_time()
    result = work(*arguments, **options)
    return process_time() - start, result


def megabytes():
    return psutil.Process().memory_info().rss / 2**20


def error(jpeg, picture):
    """The root mean square of what encoding has changed, in levels of 255."""
    return math.hypot(*ImageStat.Stat(ImageChops.difference(Image.open(BytesIO(jpeg)), picture)).rms) / 3**0.5


def imported_from(checkout):
    """Another checkout's renderer, beside ours in this process."""
    ours = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == "renderer"}
    sys.path.insert(0, str(checkout))
    try:
        return importlib.import_module("renderer"), importlib.import_module("renderer.board")
    finally:
        sys.path.pop(0)
        sys.modules.update(ours)


def plain_encode(picture):
    picture.save(BytesIO(), "JPEG", quality=85)


def measure(scenes, renderers):
    """Each renderer's mean milliseconds, kilobytes and error, and the milliseconds of a plain encode."""
    figures, plain = [([], [], []) for _ in renderers], []
    for index, scene in enumerate(scenes):
        for (draw, paint), (times, sizes, errors) in zip(renderers, figures, strict=True):
            seconds, jpeg = timed(draw, scene)
            times.append(seconds * 1000)
            sizes.append(len(jpeg) / 1000)
            if index % 20 == 0:
                errors.append(error(jpeg, paint(scene)))
        if index % 4 == 0:
            plain.append(timed(plain_encode, compose(scene))[0] * 1000)
    return [[statistics.mean(each) for each in three] for three in figures], statistics.mean(plain)


def report(label, scenes, renderers):
    """Prints a line, and gives whether we are no slower than the aim or the other renderer, and no larger."""
    (ours, *others), plain = measure(scenes, renderers)
    shown = [f"{ms:5.2f} ms, {ms / plain:.2f} encodes, {kb:.0f} KB, error {off:.2f}" for ms, kb, off in (ours, *others)]
    print(f"{label:<21}", " | beside: ".join(shown), f"| plain encode {plain:.2f} ms", flush=True)
    return ours[0] / plain <= AIM and all(ours[0] <= ms and ours[1] <= kb for ms, kb, _ in others)


def uncached(scenes):
    for scene in scenes:
        cached_lines.cache_clear()
        yield scene


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pictures", type=int, default=1000, help="how many to time in each look")
    parser.add_argument("--memory", type=int, default=20000, help="how many to draw first, watching memory")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="time this checkout's renderer as well")
    options = parser.parse_args()

    scenes = live_scenes(seed=1, matches=MATCHES)
    first, *_ = islice(scenes, 5 * MATCHES)
    before = megabytes()
    print(f"first picture: {timed(draw_board, first)[0] * 1000:.0f} ms")
    largest, grown = 0, []
    for part in range(1, 6):
        largest = max(largest, *(len(draw_board(scene)) for scene in islice(scenes, options.memory // 5)))
        grown.append(megabytes() - before)
        print(f"after {part * (options.memory // 5):>6} pictures: +{grown[-1]:.1f} MB, largest {largest / 1000:.0f} KB")

    renderers = [(draw_board, compose)]
    if options.beside:
        other, board = imported_from(options.beside)
        renderers.append((other.draw_board, board.compose))
    looks = {"all looks at once": {}} | {
        f"{theme}, home {side}": {"theme": theme, "home_left": side == "left"}
        for theme, side in product(THEMES, ("right", "left"))
    }
    held = [largest <= LARGEST, grown[-1] - grown[2] < 5]
    for label, appearance in looks.items():
        alike = (replace(scene, **appearance) for scene in scenes)
        for scene, (draw, _) in product(islice(alike, 2 * MATCHES), renderers):
            draw(scene)
        held.append(report(label, islice(alike, options.pictures), renderers))
    report("with no cell kept", uncached(islice(scenes, options.pictures // 5)), renderers)

    game = [scene for scene in game_scenes(VARIANTS["backgammon"], random.Random(1)) if not scene.movable][:60]
    seconds, gif = timed(draw_replay, game)
    print(f"a replay of {len(game)} turns: {seconds:.2f} s, {len(gif) / 1000:.0f} KB")
    for label, draw, shown in ("bracket", draw_bracket, knockout(256, 3)), ("standings", draw_standings, swiss(256)):
        pages = [timed(draw, shown, page=page) for page in range(16)]
        print(f"a page of {label}: {statistics.mean(seconds for seconds, _ in pages) * 1000:.0f} ms")
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
