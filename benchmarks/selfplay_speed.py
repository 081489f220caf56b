"""Training games a second on one core, beside the readable engine playing at random in the same run.

    python -m benchmarks.selfplay_speed

With 64 hidden units the network has 36,000 weights, twice as many as a plain one of 200 inputs and 80 units.
"""

import time

from benchmarks.duels import duel, random_player
from bot.computer.selfplay.network import load_network, weights_path
from bot.computer.selfplay.training import Recipe, Trainer
from bot.engine import BACKGAMMON, LONG_NARDY, NARD, NARDSHIR, TAVLA

# Untrained networks play games of another length, so the first ones are not timed.
WARM_UP, TIMED = 4000, 2000


def training_rate(variant, hidden):
    trainer = Trainer(Recipe(variant, 100_000, hidden, seed=1))
    while trainer.games_played < WARM_UP:
        trainer.train_round()
    start = time.process_time()
    while trainer.games_played < WARM_UP + TIMED:
        trainer.train_round()
    return TIMED / (time.process_time() - start)


def engine_rate(variant):
    start = time.process_time()
    points, *_ = duel(variant, random_player, random_player, 20, seed=1)
    return points.size / (time.process_time() - start)


def main():
    for variant in (BACKGAMMON, TAVLA, LONG_NARDY, NARD, NARDSHIR):
        readable = engine_rate(variant)
        for hidden in (64, load_network(weights_path(variant), variant).first.shape[1]):
            rate = training_rate(variant, hidden)
            print(
                f"{variant.name}, {hidden} hidden units: {rate:.0f} games a second, learning included; "
                f"{rate / readable:.0f} times the readable engine's {readable:.0f} random games",
                flush=True,
            )


if __name__ == "__main__":
    main()
