"""The time to list a turn's legal plays, against Pillow encoding one 1200×960 JPEG at quality 85."""

import argparse
import io
import statistics
import time
from random import Random

from PIL import Image

from bot.engine import BACKGAMMON, VARIANTS, Match, Played
from bot.features.match.screens.scenes import position_scene
from bot.i18n.language import language
from bot.messaging.appearance import Appearance
from renderer import draw_board
from tests.engine.helpers import legal_plays, random_history

_WORST_CANDIDATES = 20


def cpu_seconds(call, *arguments, **options):
    start = time.thread_time()
    call(*arguments, **options)
    return time.thread_time() - start


def encoding_seconds():
    board = draw_board(position_scene(Match.new(BACKGAMMON), Appearance(language())))
    picture = Image.open(io.BytesIO(board)).resize((1200, 960))
    return statistics.median(cpu_seconds(picture.save, io.BytesIO(), "JPEG", quality=85) for _ in range(100))


def main(games):
    print("game         turns  median  worst double  its plays  (as multiples of the encoding)")
    for variant in VARIANTS.values():
        timed = []
        for seed in range(games):
            for before, event, _ in random_history(Match.new(variant), Random(seed)):
                if isinstance(event, Played):
                    turn = (variant, before.game.position, before.game.dice)
                    timed.append((cpu_seconds(legal_plays, *turn), turn))
        doubles = sorted((pair for pair in timed if pair[1][2][0] == pair[1][2][1]), key=lambda pair: -pair[0])
        worst, plays = max(
            (min(cpu_seconds(legal_plays, *turn) for _ in range(5)), len(legal_plays(*turn)))
            for _, turn in doubles[:_WORST_CANDIDATES]
        )
        median, encoding = statistics.median(seconds for seconds, _ in timed), encoding_seconds()
        print(
            f"{variant.name:11} {len(timed):6} {median / encoding:7.3f} {worst / encoding:13.1f} {plays:10}"
            f"  (encoding: {encoding * 1000:.1f} ms)",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    main(parser.parse_args().games)
