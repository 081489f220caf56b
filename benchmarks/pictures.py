"""What a board costs, against Pillow encoding the same picture as a plain JPEG, and whether memory stays flat.

python -m benchmarks.pictures [--pictures 2000] [--memory 20000]
"""

import argparse
import random
import statistics
import sys
from io import BytesIO
from itertools import islice
from time import process_time

import psutil

from bot.engine import CHECKERS, OFF, VARIANTS, PlayTree
from bot.engine.position import pips
from renderer import THEMES, Arrow, Cube, Die, Scene, Side, draw_board, draw_replay
from renderer.board import compose
from renderer.jpeg import LARGEST

LONGEST_GAME = 200


def game_scenes(variant, chance):
    """The pictures of one random game, one for each tap, in a random theme and orientation with new names."""
    look = {
        "same_way": variant.same_way,
        "has_bar": variant.contact.name == "HIT",
        "bottom": chance.randrange(2),
        "home_left": chance.random() < 0.5,
        "theme": chance.choice(THEMES),
        "title": f"{variant.title} · to {chance.randint(1, 25)}",
        "cube": Cube(2 ** chance.randrange(7), chance.choice([0, 1, None])) if variant.has_cube else None,
    }
    players = [(f"Player {chance.randrange(10**6)}", chance.randrange(25)) for _ in range(2)]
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
                **look,
            )
            if not choices:
                break
            steps.append(chance.choice(choices))
        if position.mover[OFF] == CHECKERS or (variant.is_drawn and variant.is_drawn(variant, position)):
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


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pictures", type=int, default=2000, help="how many to time")
    parser.add_argument("--memory", type=int, default=20000, help="how many to draw first, watching memory")
    options = parser.parse_args()

    scenes = live_scenes(seed=1)
    first, *_ = islice(scenes, 1000)
    before = megabytes()
    print(f"first picture: {timed(draw_board, first)[0] * 1000:.0f} ms")
    largest, grown = 0, []
    for part in range(1, 6):
        largest = max(largest, *(len(draw_board(scene)) for scene in islice(scenes, options.memory // 5)))
        grown.append(megabytes() - before)
        print(f"after {part * (options.memory // 5):>6} pictures: +{grown[-1]:.1f} MB")

    ours, plain, sizes = [], [], []
    for scene in islice(scenes, options.pictures):
        seconds, jpeg = timed(draw_board, scene)
        ours.append(seconds)
        sizes.append(len(jpeg))
        plain.append(timed(compose(scene).save, BytesIO(), "JPEG", quality=85)[0])
    ratio = sum(ours) / sum(plain)
    slow = statistics.quantiles([a / b for a, b in zip(ours, plain, strict=True)], n=100)[-1]
    largest = max(largest, *sizes)
    print(f"a whole picture {statistics.mean(ours) * 1000:.2f} ms, plain encode {statistics.mean(plain) * 1000:.2f} ms")
    print(f"ratio {ratio:.2f} (at most 2), 99th percentile {slow:.2f}")
    print(f"size: mean {statistics.mean(sizes) / 1000:.0f} KB, largest {largest / 1000:.0f} KB (at most 200)")

    game = [scene for scene in game_scenes(VARIANTS["backgammon"], random.Random(1)) if not scene.movable][:60]
    seconds, gif = timed(draw_replay, game)
    print(f"a replay of {len(game)} turns: {seconds:.2f} s, {len(gif) / 1000:.0f} KB")
    return 0 if ratio <= 2 and largest <= LARGEST and grown[-1] - grown[1] < 5 else 1


if __name__ == "__main__":
    sys.exit(main())
