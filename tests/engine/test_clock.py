import json

import pytest

from bot.engine import (
    BACKGAMMON,
    LONG_NARDY,
    NARD,
    Beavered,
    Doubled,
    Match,
    Offered,
    Opened,
    Resigned,
    Rolled,
    Took,
    apply,
    parse_position,
)
from bot.engine.clock import TIME_CONTROLS, Clock
from bot.engine.codec import dump_clock, load_clock
from bot.engine.plays import can_move

from .helpers import at, play, replay

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"
BLITZ = TIME_CONTROLS["blitz"]


def running(length=5):
    match = at(BACKGAMMON, START, money=True) if length == "money" else at(BACKGAMMON, START, length=length)
    return match, Clock.new(BLITZ, match).started(0)


@pytest.mark.parametrize(
    ("pace", "variant", "length", "bank", "delay"),
    [
        ("clock", BACKGAMMON, 7, 840, 12),
        ("blitz", LONG_NARDY, 1, 20, 8),
        ("clock", BACKGAMMON, 0, 240, 12),
        ("blitz", BACKGAMMON, "money", 40, 8),
        ("blitz", NARD, 101, 40, 8),
    ],
)
def test_the_bank_goes_by_the_length(pace, variant, length, bank, delay):
    match = Match.new(variant, money=True) if length == "money" else Match.new(variant, length)
    clock = Clock.new(TIME_CONTROLS[pace], match)
    assert (clock.banks, clock.delay_left(99), clock.started(0).running) == ((bank, bank), delay, None)


def test_the_delay_is_used_first_and_an_empty_bank_loses():
    _, clock = running()
    assert [(clock.delay_left(now), clock.bank(0, now)) for now in (-1, 5, 18)] == [(8, 100), (3, 100), (0, 90)]
    assert (clock.deadline, clock.out_of_time(107.9), clock.out_of_time(108), clock.bank(1, 200)) == (108, None, 0, 100)


def test_a_roll_an_offer_and_the_play_share_one_delay():
    match, clock = running()
    match = replay(match, [Rolled(0, (3, 1)), Offered(0, 1)])
    clock = clock.following(match, 6).started(6).following(play(match, "8/5 6/5"), 12)
    assert clock.banks == (96, 100)


def test_a_new_turn_stands_still_until_it_is_started_and_unused_delay_is_lost():
    match, clock = running()
    clock = clock.following(play(apply(match, Rolled(0, (3, 1))), "8/5 6/5"), 1)
    assert (clock.running, clock.deadline, clock.out_of_time(9999)) == (None, None, None)
    assert (clock.started(50).running, clock.started(50).deadline) == (1, 158)


def test_a_double_and_a_beaver_pass_the_clock():
    match, clock = running("money")
    seats = []
    for now, event in enumerate([Doubled(0), Beavered(1), Took(0)], 1):
        match = apply(match, event)
        clock = clock.following(match, 10 * now).started(10 * now)
        seats.append(clock.running)
    assert (seats, clock.banks) == ([1, 0, 0], (36, 38))


@pytest.mark.parametrize(("length", "banks"), [(5, (88, 100)), ("money", (40, 40))])
def test_it_stands_still_between_games_and_only_a_match_carries_its_banks_on(length, banks):
    match, clock = running(length)
    match = apply(match, Resigned(0, 1))
    clock = clock.following(match, 20).started(20)
    assert clock.running is None
    assert clock.following(apply(match, Opened((2, 1))), 500).banks == banks


def test_stopping_gives_no_new_delay():
    _, clock = running()
    assert clock.stopped(5).started(1000).deadline == 1103


def test_a_clock_is_stored():
    for clock in (running()[1], Clock.new(BLITZ, Match.new(NARD))):
        assert load_clock(json.loads(json.dumps(dump_clock(clock)))) == clock


@pytest.mark.parametrize(
    ("variant", "position", "moves"),
    [
        (BACKGAMMON, "bar:1 6:14 / 6:2 5:2 4:2 3:2 2:2 1:2", False),
        (BACKGAMMON, "bar:1 6:14 / 6:2 5:2 4:2 3:2 2:2 1:1", True),
        (LONG_NARDY, "24:1 1:14 / 11:1 10:1 9:1 8:1 7:1 6:1", False),
        (NARD, "9:pinned 1:14 / 16:1 6:14", False),
        (NARD, "24:15 / 24:15", True),
    ],
)
def test_whether_any_roll_could_move_anything(variant, position, moves):
    assert can_move(variant, parse_position(variant, position)) == moves
