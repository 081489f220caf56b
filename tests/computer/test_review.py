import json
from dataclasses import replace

import pytest
from pytest import approx

from bot.computer import CubeAdvice, Engine, Review
from bot.computer.analysis import ReviewBuilder, examine
from bot.engine import (
    BACKGAMMON,
    Awarded,
    Beavered,
    Doubled,
    Ended,
    Match,
    Misplayed,
    Opened,
    Passed,
    Played,
    Record,
    Resigned,
    Rolled,
    Took,
    apply,
    format_play,
)
from bot.engine.codec import dump_match
from bot.formats import read_match

from .states import START, state

MATCH = b"""\
3 point match
 Game 1
 Ann : 0                         Bob : 0
  1) 31: 6/3 6/5                 65: 24/13
  2)  Doubles => 2                Drops
      Wins 1 point
 Game 2
 Ann : 1                         Bob : 0
  1)                             61: 13/7 8/7
                                  Wins 3 points and the match
"""


def review(judge, record):
    builder = ReviewBuilder(record, Engine.SAGE)
    for index, event in enumerate(record.events):
        builder.add(index, examine(judge, builder.match, event))
    return builder.review()


@pytest.fixture(scope="module")
def verdict(sage):
    return review(sage, read_match(MATCH))


def test_the_worst_errors_come_first_with_their_place_and_the_better_choice(verdict):
    passed, played, doubled = verdict.mistakes[:3]
    assert (passed.seat, passed.game, passed.move, passed.made, passed.best) == (1, 1, 2, Passed(1), Took(1))
    assert (doubled.seat, doubled.made, doubled.best) == (0, Doubled(0), None)
    assert (played.move, format_play(played.best.steps)) == (1, "8/5 6/5")
    assert passed.loss > played.loss > doubled.loss > 0.2
    before, event, _ = list(read_match(MATCH).walk())[played.index]
    assert (before, event) == (played.match, played.made)


def test_a_checker_error_keeps_its_candidates_and_a_cube_error_its_equities(verdict):
    passed, played, doubled = verdict.mistakes[:3]
    best = played.candidates[0]
    assert (best.play.steps, played.played.play.steps) == (played.best.steps, played.made.steps)
    assert best.prospects.equity - played.played.prospects.equity == approx(played.loss)
    assert len(played.candidates) == 4
    assert best.prospects.chances.win > played.played.prospects.chances.win > best.prospects.chances.win_double > 0
    assert passed.cube == doubled.cube
    assert (passed.loss, doubled.loss) == approx((1 - passed.cube.double_take, passed.cube[0] - passed.cube[1]))
    assert (played.cube, passed.candidates) == (None, ())


def test_each_point_of_the_curve_and_each_decision_is_tied_to_its_event(verdict):
    events = read_match(MATCH).events
    points = [moment for moment in verdict.moments if moment.chances is not None]
    assert [moment.chances for moment in points] == [chance for game in verdict.chances for chance in game]
    assert [type(events[moment.event]) for moment in points[:4]] == [Opened, Played, Played, Passed]
    decisions = {moment.event: moment for moment in verdict.moments if moment.loss is not None}
    assert len(decisions) == sum(player.decisions for player in verdict.players)
    for mistake in verdict.mistakes:
        moment = decisions[mistake.index]
        assert (moment.seat, moment.loss, moment.best) == (mistake.seat, mistake.loss, mistake.best)


def test_one_players_errors_do_not_crowd_out_the_others(sage, monkeypatch):
    monkeypatch.setattr("bot.computer.analysis.KEPT_MISTAKES", 1)
    found = review(sage, read_match(MATCH))
    assert [[mistake.made for mistake in found.mistakes_of(seat)] for seat in (0, 1)] == [
        [read_match(MATCH).events[1]],
        [Passed(1)],
    ]


def test_a_money_session_charges_a_missed_beaver_and_draws_each_game_to_its_result(judge):
    opening = apply(Match.new(BACKGAMMON, money=True), Opened((3, 1)))
    game = Opened((3, 1)), Played(0, judge.rank(opening)[0].play.steps), Doubled(1)
    events = *game, Beavered(0), Passed(1), *game, Took(0), Resigned(0, 3), Ended(0)
    found = review(judge, Record(("Ann", "Bob"), Match.new(BACKGAMMON, money=True), events))
    (took,) = found.mistakes_of(0)
    assert (took.made, took.best, took.cube.beaver) == (Took(0), Beavered(0), True)
    assert Review.from_json(found.to_json()) == found
    assert took.loss == approx(-took.cube.double_take / 2)
    assert (Passed(1), Took(1)) in {(mistake.made, mistake.best) for mistake in found.mistakes}
    assert [(game[0], game[-1], len(game)) for game in found.chances] == [(0.5, 1, 3), (0.5, 0, 3)]


def test_a_record_with_slips_is_judged_on_from_where_each_left_it(sage):
    start = Match.new(BACKGAMMON, 3)
    slip = Misplayed(0, state("24:2 13:4 8:3 6:5 2:1 / 24:2 13:5 8:3 6:5").game.position)
    events = Opened((3, 1)), slip, Rolled(1, (6, 5)), Awarded(1, 2), Opened((1, 3)), Awarded(0, 4)
    found = review(sage, Record(("Ann", "Bob"), start, events))
    assert (found.mistakes, found.players[0].decisions, found.finished) == ((), 0, True)
    (_, after_slip, after_award), (second_start, end) = found.chances
    assert (after_slip < 0.5, after_award, second_start, end) == (True, approx(0.25, abs=0.01), after_award, 1)


def test_pr_is_500_times_the_loss_per_decision(verdict):
    ann = verdict.players[0]
    lost = sum(mistake.loss for mistake in verdict.mistakes if mistake.seat == 0)
    assert (ann.play_decisions, ann.cube_decisions, ann.errors, ann.blunders) == (1, 1, 2, 2)
    assert verdict.pr(0) == approx(500 * lost / 2)
    assert replace(verdict, has_pr=False).pr(0) is None


def test_the_best_opening_roll_is_lucky(verdict):
    assert verdict.players[0].luck == approx(0.17, abs=0.05)


def test_the_curve_runs_game_by_game_from_even_to_the_result(verdict):
    first, second = verdict.chances
    assert (first[0], second[-1], verdict.finished) == (0.5, 0.0, True)
    assert first[-1] == second[0] == approx(0.60, abs=0.02)


def test_a_missed_double_is_charged_to_the_roll(sage):
    match = state("1:6 / 1:6")
    (missed,) = review(sage, Record(("Ann", "Bob"), match, (Rolled(0, (2, 1)),))).mistakes
    assert (missed.index, missed.made, missed.best) == (0, None, Doubled(0))


def test_obvious_no_doubles_forced_plays_and_plays_that_change_nothing_are_no_decisions(sage):
    assert examine(sage, state(START), Rolled(0, (3, 1))).loss is None
    for match in (state("1:6 / 1:6", (2, 1)), state("6:1 5:1 2:1 1:1 / 6:5 5:5 4:4", (2, 1))):
        assert examine(sage, match, Played(0, match.tree.plays[-1].steps)).loss is None


def test_a_hopeless_no_double_is_no_decision(sage):
    match = state("6:10 / 1:4", away=(4, 1))
    assert sage.cube(match).no_double - sage.cube(match).doubled < 0.2
    assert examine(sage, match, Rolled(0, (3, 1))).loss is None


def test_a_right_double_and_a_right_take_are_decisions_that_lose_nothing(sage):
    match = state("1:8 / 1:8")
    assert examine(sage, match, Doubled(0)).loss == 0
    assert examine(sage, apply(match, Doubled(0)), Took(1)).loss == 0


def test_a_review_survives_being_stored_and_holds_no_names(verdict):
    assert Review.from_json(verdict.to_json()) == verdict
    assert "Ann" not in verdict.to_json()
    with pytest.raises(ValueError, match="format"):
        Review.from_json(json.dumps(json.loads(verdict.to_json()) | {"format": 2}))


def test_format_1_of_a_stored_review_stays_readable():
    player = {"play_decisions": 8, "play_loss": 0.1, "cube_decisions": 2, "cube_loss": 0.1, "errors": 1, "blunders": 1}
    stored = {"format": 1, "players": [player | {"luck": 0.5}] * 2, "chances": [[0.5, 1]], "mistakes": []}
    mistake = {"index": 1, "game": 1, "move": 1, "match": dump_match(state(START)), "loss": 0.1}
    stored["mistakes"] = [mistake | {"made": ["doubled", 0], "best": None}]
    found = Review.from_json(json.dumps(stored | {"has_pr": True, "finished": True}))
    assert found.pr(1) == approx(10)
    assert (found.engine, found.moments, found.mistakes_of(0)[0].cube) == (Engine.SAGE, (), None)


def test_a_stored_cube_error_keeps_its_beaver_beside_its_equities(verdict):
    stored = json.loads(verdict.to_json())
    stored["mistakes"][0] |= {"cube": [0.1, -0.4, 1.0], "beaver": True}
    found = Review.from_json(json.dumps(stored))
    assert found.mistakes[0].cube == CubeAdvice(0.1, -0.4, 1.0, beaver=True)
    assert json.loads(found.to_json()) == stored
