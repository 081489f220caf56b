from dataclasses import replace
from functools import reduce

from bot.engine import (
    Beavered,
    Doubled,
    Ended,
    Game,
    Match,
    Opened,
    Passed,
    Phase,
    Played,
    PlayTree,
    Rolled,
    Took,
    apply,
    parse_play,
    parse_position,
)


def legal_plays(variant, position, dice):
    return PlayTree(variant, position, dice).plays


def replay(match, events):
    return reduce(apply, events, match)


def tree(variant, position, *dice):
    return PlayTree(variant, parse_position(variant, position), dice)


def at(variant, position, *dice, length=0, money=False, score=(0, 0), **game):
    """A match with seat 0 to play these dice, or without any, to roll."""
    phase = Phase.MOVE if dice else Phase.ROLL
    game = Game(parse_position(variant, position), 0, phase, dice or None, **game)
    return replace(Match.new(variant, length, money=money), game=game, score=score)


def play(match, text):
    return apply(match, Played(match.game.mover, parse_play(match.tree, text).steps))


def random_history(match, random, doubling=0.02):
    """Each event of a match played at random, with the states before and after it. A session has four games."""
    while not match.is_over:
        game, dice = match.game, (random.randint(1, 6), random.randint(1, 6))
        if game.phase is Phase.OVER and match.money and match.number > 3:
            event = Ended(0)
        elif game.phase in (Phase.OPENING, Phase.OVER):
            event = Opened(dice)
        elif game.phase is Phase.ROLL:
            event = Doubled(game.mover) if match.may_double and random.random() < doubling else Rolled(game.mover, dice)
        elif game.phase in (Phase.DOUBLED, Phase.BEAVERED):
            event = random.choice([Took, Took, Passed] + [Beavered] * match.may_beaver)(game.to_act)
        else:
            event = Played(game.mover, random.choice(match.tree.plays).steps)
        before, match = match, apply(match, event)
        yield before, event, match
