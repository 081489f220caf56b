import re
from random import Random

from bot.engine import BACKGAMMON, BAR, OFF, ROLLS, Game, Match, Phase, Position, format_position
from tests.gnubg import legal_plays, write_gnu_id


def sampled_turns(count):
    """Turns of random games, each with its results. Every other game hurries home, to give more bear-offs."""
    rng = Random(2)
    turns, games = [], 0
    while len(turns) < count:
        position, games = BACKGAMMON.start, games + 1
        while any(position.opponent[1:]):
            match = Match(BACKGAMMON, 0, Game(position, phase=Phase.MOVE, dice=rng.choice(ROLLS)))
            results = [play.result for play in match.tree.plays]
            turns.append((match, set(results)))
            hurried = min(results, key=lambda result: result.mover[::-1])
            position = (hurried if games % 2 else rng.choice(results)).flipped()
    return turns[:count]


def after(position, notation):
    """Move the checkers as gnubg says, knowing no rule but that a starred point is hit."""
    mover, opponent = list(position.mover), list(position.opponent)
    for path, times in re.findall(r"([\w/*]+)(?:\((\d)\))?", notation):
        stops = path.replace("bar", str(BAR)).replace("off", str(OFF)).split("/")
        mover[int(stops[0])] -= int(times or 1)
        mover[int(stops[-1].rstrip("*"))] += int(times or 1)
        for hit in (BAR - int(stop[:-1]) for stop in stops if stop.endswith("*")):
            opponent[BAR] += opponent[hit]
            opponent[hit] = 0
    return Position(tuple(mover), tuple(opponent))


def test_legal_plays_equal_gnubgs_on_5000_sampled_turns(gnubg):
    turns = sampled_turns(5000)
    answers = legal_plays(gnubg, (write_gnu_id(match) for match, _ in turns))
    for (match, ours), theirs in zip(turns, answers, strict=True):
        position = match.game.position
        assert ours == {after(position, play) for play in theirs or [""]}, (format_position(position), match.game.dice)
    assert sum(match.game.position.mover[BAR] > 0 for match, _ in turns) > 500
    assert sum(match.game.position.mover[OFF] > 0 for match, _ in turns) > 300
    assert sum(not theirs for theirs in answers) > 100
