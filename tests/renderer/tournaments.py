"""Made-up tournaments, for the tests and the contact sheets."""

import random

from renderer.brackets import Bracket, Pairing, Round
from renderer.posters import Captions, Entrant
from renderer.standings import Placing, Standings

NAMES = (
    "Anna", "Борис", "Արամ", "გიორგი", "علی‌رضا", "דוד", "Işıl Çağlar", "प्रिया", "สมชาย", "Maximilian von Habsburg",
    "Nikos 🎲", "Jo", "Александра Константиновна", "dice_goblin_1987", "Nguyễn", "Farid", "Leyla",
)  # fmt: skip
LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")


def entrants(players):
    return [Entrant(seed, NAMES[(seed - 1) % len(NAMES)], seed) for seed in range(1, players + 1)]


def knockout(players, settled, captions=Captions("Friday knockout", "Backgammon · matches to 7")):  # noqa: B008
    """A bracket whose first `settled` rounds are over, and whose next is being played."""
    chance, field, seeds = random.Random(players), entrants(players), [0]
    while len(seeds) < players:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    left, rounds = [field[seed] if seed < players else None for seed in seeds], []
    while len(left) > 1:
        pairings = tuple(
            pairing(pair, len(rounds), settled, chance) for pair in zip(left[::2], left[1::2], strict=True)
        )
        after = len(pairings).bit_length() - 1
        rounds.append(Round(LAST_ROUNDS[after] if after < 3 else f"Round of {len(left)}", pairings))
        left = [None if each.winner is None else each.entrants[each.winner] for each in pairings]
    return Bracket(captions, tuple(rounds))


def pairing(pair, number, settled, chance):
    winner, luck = chance.randrange(2), chance.random()
    if number == 0 and not all(pair):
        return Pairing(pair, "bye", 0)
    if number > settled:
        return Pairing(pair)
    if number == settled and luck < 0.7:
        return Pairing(pair, "playing", score=(chance.randrange(7), chance.randrange(7)))
    if luck > 0.9:
        return Pairing(pair, "walkover", winner)
    return Pairing(pair, "played", winner, (7, chance.randrange(7))[:: 1 - 2 * winner])


def swiss(players, over=False, tie_breaks=("Buch.", "SB"), captions=Captions("Autumn Swiss", "Round 4 of 5")):  # noqa: B008
    field = entrants(players)
    placings = []
    for index, entrant in enumerate(field):
        withdrawn = index == players - 1 > 3
        opponent = "withdrawn" if withdrawn else field[index ^ 1].name if index ^ 1 < players - 1 else "bye"
        placings.append(
            Placing(
                index + 1,
                entrant,
                f"{4 - 4 * index // players}{'½' * (index % 5 == 1)}",
                tuple(str(14 - index % 7 - column) for column in range(len(tie_breaks))),
                "" if over else opponent,
                playing=not over and not withdrawn and index % 4 < 2,
                withdrawn=withdrawn,
                champion=over and not index,
            )
        )
    return Standings(captions, tuple(placings), tie_breaks=tie_breaks)
