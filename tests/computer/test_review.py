import json
from dataclasses import replace

import pytest
from pytest import approx

from bot.computer import Review
from bot.computer.analysis import Tally, examine
from bot.engine import Doubled, Passed, Played, Record, Rolled, Took, apply, format_play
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
    tally = Tally(record)
    for index, event in enumerate(record.events):
        tally.add(index, examine(judge, tally.match, event))
    return tally.review()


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
    assert Review.from_json(json.dumps(stored | {"has_pr": True, "finished": True})).pr(1) == approx(10)
