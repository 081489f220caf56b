import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from bot.computer import Chances, Prospects, RankedPlay
from bot.computer.reasons import reasons
from bot.computer.review import BLUNDER
from bot.engine import BACKGAMMON, LONG_NARDY, NARD, TAVLA, VARIANTS, Match, Played, parse_play, parse_position
from bot.engine.shots import blots, shots
from bot.formats import read_match
from tests.engine.helpers import at, random_history

from . import recount

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"


def told(match, made, best, *chances):
    return list(map(str, reasons(match, parse_play(match.tree, made), parse_play(match.tree, best), *chances)))


def test_the_weightiest_facts_come_first():
    assert told(at(BACKGAMMON, START, 3, 1), "8/4", "8/5 6/5") == [
        "It is safer: 0 of the opponent's 36 rolls reach a lone checker, instead of 14.",
        "It makes the 5-point.",
    ]


@pytest.mark.parametrize(
    ("variant", "position", "dice", "made", "best", "fact"),
    [
        (BACKGAMMON, "24:2 13:5 6:5 / 18:1 6:5", (6, 2), "24/16", "13/7 13/11", "hits on 7"),
        (BACKGAMMON, "20:2 13:5 6:5 / 24:2 6:5", (4, 2), "20/16 20/18", "13/7", "keeps the anchor on 20"),
        (BACKGAMMON, "13:1 8:3 6:2 5:2 / 24:2 6:5", (6, 1), "13/6", "13/7 8/7", "longer wall"),
        (BACKGAMMON, "24:1 13:5 6:5 / 13:5 6:5", (6, 5), "13/7 13/8", "24/13", "leaving 0 there instead of 1"),
        (BACKGAMMON, "13:2 6:5 / 13:9 6:5", (2, 2), "6/2(2)", "13/9(2)", "ahead in the race, by 99"),
        (BACKGAMMON, "20:1 13:9 / 7:2 6:5", (6, 5), "20/9", "13/7 13/8", "behind in the race, by 82"),
        (BACKGAMMON, "6:3 2:2 1:2 / 6:5", (2, 1), "6/3", "2/off 1/off", "more checkers off: 10 instead of 8"),
        (LONG_NARDY, "24:14 13:1 / 24:14 14:1", (3, 1), "13/9", "24/23 13/10", "from the head"),
        (LONG_NARDY, "24:14 13:1 / 24:15", (3, 1), "24/20", "13/10 24/23", "makes the 10-point"),
        (NARD, "24:14 13:1 / 24:14 15:1", (3, 1), "24/20", "13/10 24/23", "pins a checker on 10"),
        (NARD, "24:14 10:1 / 24:14 15:pinned", (3, 1), "10/6", "24/20", "keeps the captive on 10"),
    ],
)
def test_a_fact_is_told(variant, position, dice, made, best, fact):
    assert fact in " ".join(told(at(variant, position, *dice), made, best))


def test_nothing_is_said_where_nothing_stands_out():
    assert told(at(BACKGAMMON, "12:2 11:2 / 12:2 6:5", 2, 1), "12/9", "11/9 11/10") == []
    assert told(at(BACKGAMMON, START, 6, 5), "24/13", "24/18/13") == []


@pytest.mark.parametrize(
    ("variant", "setting", "said"),
    [
        (BACKGAMMON, {}, ["It loses fewer gammons: 10% instead of 20%.", "It wins more gammons: 9% instead of 4%."]),
        (TAVLA, {"length": 5, "score": (4, 0)}, ["It loses by mars less often: 10% instead of 20%."]),
        (BACKGAMMON, {"length": 1}, []),
    ],
)
def test_gammons_are_mentioned_only_where_they_count(variant, setting, said):
    match = at(variant, "12:2 11:13 / 12:2 6:13", 2, 1, **setting)
    assert told(match, "12/9", "11/9 11/10", Chances(0.5, 0.04, 0, 0.2), Chances(0.5, 0.09, 0, 0.1)) == said


@pytest.mark.parametrize(
    ("position", "count"),
    [("7:1 / 19:1", 11), ("7:1 / 24:1", 17), ("13:1 / 24:1", 3), ("7:1 3:2 / bar:2 19:1", 1)],
)
def test_shots_agree_with_the_books(position, count):
    position = parse_position(BACKGAMMON, position)
    assert shots(BACKGAMMON, position, blots(BACKGAMMON, position)) == count == recount.shots(BACKGAMMON, position)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_every_fact_about_two_random_plays_is_true(variant):
    random, kinds = Random(1), Counter()
    turns = [before for before, event, _ in random_history(Match.new(variant), random, 0) if isinstance(event, Played)]
    for match in random.sample(turns, 25):
        made, best = (
            RankedPlay(random.choice(match.tree.plays), Prospects(0, Chances(0.5, random.random() / 20), 0.5))
            for _ in "ab"
        )
        for reason in reasons(match, made.play, best.play, made.prospects.chances, best.prospects.chances):
            assert recount.holds(reason, match, made, best), (reason, match)
            kinds[reason.template] += 1
    assert len(kinds) >= 3


def blunders(record):
    """As bgsage's network sees them with no search, which takes a hundredth of a review's time."""
    import bgsage

    analyzer = bgsage.BgBotAnalyzer(eval_level="1ply", parallel_threads=1)

    def judged(play):
        mover, opponent = play.result[:2]
        board = [opponent[25], *(mover[point] - opponent[25 - point] for point in range(1, 25)), mover[25]]
        found = analyzer.post_move_analytics(board)
        return RankedPlay(play, Prospects(found.cubeless_equity, Chances(*found.probs.to_list()), 0))

    for match, event, after in record.walk():
        if isinstance(event, Played) and len(match.tree.plays) > 1 and not after.game.result:
            ranked = sorted(map(judged, match.tree.plays), key=lambda play: -play.prospects.equity)
            made = next(play for play in ranked if play.play.result == after.game.position.flipped())
            if ranked[0].prospects.equity - made.prospects.equity > BLUNDER:
                yield match, made, ranked[0]


def test_most_blunders_in_the_real_matches_get_a_reason_and_every_one_is_true(shared):
    explained = []
    for path in sorted((shared / "matches").glob("*.txt")):
        for match, made, best in blunders(read_match(path.read_bytes())):
            found = reasons(match, made.play, best.play, made.prospects.chances, best.prospects.chances)
            assert all(recount.holds(reason, match, made, best) for reason in found), (found, match)
            explained.append(bool(found))
    assert len(explained) >= 30
    assert sum(explained) >= 0.6 * len(explained)


def test_it_loads_no_numpy():
    check = "import sys, bot.computer.reasons; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
