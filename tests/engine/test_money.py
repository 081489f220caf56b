import json
from dataclasses import replace
from random import Random

import pytest

from bot.engine import (
    BACKGAMMON,
    SPORT_NARDY,
    Beavered,
    Conceded,
    Cube,
    Doubled,
    Ended,
    Illegal,
    Match,
    Opened,
    Passed,
    Phase,
    Record,
    Resigned,
    Took,
    apply,
)
from bot.engine.codec import dump_event, dump_match, load_event, load_match

from .helpers import at, play, random_history, replay

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"
GAMMON = "1:1 / 7:15"


def session(position=START, *dice, **setting):
    return at(BACKGAMMON, position, *dice, money=True, **setting)


def test_a_gammon_pays_as_a_plain_win_until_a_double_is_taken():
    assert play(session(GAMMON, 2, 1), "1/off").score == (1, 0)
    assert play(session(GAMMON, 2, 1, cube=Cube(2, 1)), "1/off").score == (4, 0)


def test_the_two_rules_are_set_separately():
    assert play(replace(session(GAMMON, 2, 1), jacoby=False), "1/off").score == (2, 0)
    assert not apply(replace(session(), beavers=False), Doubled(0)).may_beaver
    assert apply(replace(at(BACKGAMMON, START), beavers=True), Doubled(0)).may_beaver


def test_no_gammon_can_be_resigned_with_the_cube_in_the_middle():
    assert (session().resignations(0), session(cube=Cube(2, 0)).resignations(0)) == ((1,), (1, 2, 3))


def test_a_taken_beaver_leaves_the_cube_with_the_player_who_was_doubled():
    beavered = replay(session(), [Doubled(0), Beavered(1)])
    assert (beavered.game.phase, beavered.game.to_act) == (Phase.BEAVERED, 0)
    game = apply(beavered, Took(0)).game
    assert (game.cube, game.phase, game.to_act) == (Cube(4, 1), Phase.ROLL, 0)


def test_a_passed_beaver_pays_the_once_doubled_stake():
    assert replay(session(), [Doubled(0), Beavered(1), Passed(0)]).score == (0, 2)


@pytest.mark.parametrize(
    ("match", "events", "reason"),
    [
        (session(), [Doubled(0), Beavered(1), Beavered(0)], "raccoon"),
        (session(cube=Cube(32, 0)), [Doubled(0), Beavered(1)], "no higher than 64"),
        (session(), [Beavered(0)], "no double"),
        (session(), [Doubled(0), Beavered(1), Doubled(0)], "Take or pass"),
        (at(BACKGAMMON, START), [Doubled(0), Beavered(1)], "money session"),
        (session(), [Ended(1)], "between games"),
        (at(BACKGAMMON, START, length=5), [Resigned(0, 1), Ended(1)], "money session"),
    ],
)
def test_what_money_play_does_not_allow(match, events, reason):
    with pytest.raises(Illegal, match=reason):
        replay(match, events)


def test_a_beaver_may_reach_64():
    assert replay(session(cube=Cube(16, 0)), [Doubled(0), Beavered(1), Took(0)]).game.cube == Cube(64, 1)


def test_a_session_goes_on_with_its_score_until_a_player_ends_it():
    match = replay(session(), [Doubled(0), Passed(1)])
    assert (match.is_over, match.game.phase) == (False, Phase.OVER)
    match = replay(match, [Opened((2, 1)), Resigned(1, 1), Ended(1)])
    assert (match.is_over, match.score, match.number, match.winner) == (True, (2, 0), 2, 0)
    with pytest.raises(Illegal, match="over"):
        apply(match, Opened((2, 1)))


def test_a_level_session_has_no_winner():
    match = replay(session(score=(1, 0)), [Resigned(0, 1), Ended(0)])
    assert (match.is_over, match.winner) == (True, None)


def test_conceding_pays_the_game_and_ends_the_session_which_the_leader_wins():
    match = apply(session(score=(9, 0), cube=Cube(2, 0)), Conceded(0, timed_out=True))
    assert (match.is_over, match.score, match.winner, match.game.result.winner) == (True, (9, 6), 0, 1)


def test_conceding_between_games_costs_nothing():
    match = replay(session(), [Resigned(1, 1), Conceded(0)])
    assert (match.is_over, match.score) == (True, (1, 0))


def test_only_backgammon_is_played_for_money():
    with pytest.raises(Illegal, match="backgammon"):
        Match.new(SPORT_NARDY, money=True)


def test_a_random_session_is_stored_replayed_and_walked():
    start = Match.new(BACKGAMMON, money=True)
    history = list(random_history(start, Random(3), doubling=0.15))
    events = [load_event(json.loads(json.dumps(dump_event(event)))) for _, event, _ in history]
    assert {Beavered, Ended} <= set(map(type, events))
    assert list(Record(("a", "b"), start, tuple(events)).walk()) == history
    assert all(load_match(json.loads(json.dumps(dump_match(state)))) == state for _, _, state in history)
    assert history[-1][2].money
