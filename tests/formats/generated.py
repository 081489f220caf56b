"""Seeded matches in which anything may happen: doubles, passes, offers, resignations, concessions."""

from random import Random

from bot.engine import (
    Beavered,
    Conceded,
    Declined,
    Doubled,
    Ended,
    Match,
    Offered,
    Opened,
    Passed,
    Phase,
    Played,
    Record,
    Resigned,
    Rolled,
    Took,
    apply,
)


def random_event(match, rng, giving_up):
    game = match.game
    dice = (rng.randint(1, 6), rng.randint(1, 6))
    if match.money and game.phase is Phase.OVER and rng.random() < 0.35:
        return rng.choice([Ended, Ended, Conceded])(0)
    if game.phase in (Phase.OPENING, Phase.OVER):
        return Opened(dice)
    if game.offer:
        return rng.choice([Declined(1 - game.offer.seat), Resigned(game.offer.seat, game.offer.value)])
    if rng.random() < giving_up and (seat := rng.randrange(2)) not in game.offered:
        if rng.random() < 0.1:
            return Conceded(seat, timed_out=rng.random() < 0.5)
        value = rng.choice(match.resignations(seat))
        return Resigned(seat, value) if value == match.resignations(seat)[-1] else Offered(seat, value)
    if game.phase in (Phase.DOUBLED, Phase.BEAVERED):
        return rng.choice([Took, Passed] + [Beavered] * match.may_beaver)(game.to_act)
    if game.phase is Phase.MOVE:
        return Played(game.mover, rng.choice(match.tree.plays).steps)
    return Doubled(game.mover) if match.may_double and rng.random() < 0.06 else Rolled(game.mover, dice)


def random_record(variant, length, seed, giving_up=0.02, names=("Ann", "Bob"), money=False):
    rng = Random(seed)
    start = match = Match.new(variant, length, money=money)
    events = []
    while not match.is_over:
        events.append(random_event(match, rng, giving_up))
        match = apply(match, events[-1])
    return Record(names, start, tuple(events))


def story(record):
    """What a .mat file keeps: every play, cube action and ending, each with the position and score that it left."""
    return [
        (
            type(event),
            after.number,
            after.score,
            after.winner,
            after.game.result,
            after.game.cube,
            after.game.seen_by(0),
        )
        + ((sorted(before.game.dice),) if isinstance(event, Played) else ())
        for before, event, after in record.walk()
        if not isinstance(event, Opened | Rolled | Offered | Declined)
    ]


def within_games(record):
    """The walk, without the end of a session."""
    return [moment for moment in record.walk() if isinstance(moment[1], Opened) or not moment[0].game.result]


def results(record):
    """The winner and the points of each finished game."""
    return [
        (after.game.result.winner, after.game.result.points) for *_, after in within_games(record) if after.game.result
    ]


def final(record):
    return list(record.walk())[-1][2]
