import pytest

from bot.engine import (
    BACKGAMMON,
    LONG_NARDY,
    NARD,
    NARDSHIR,
    SPORT_NARDY,
    TAVLA,
    Conceded,
    Cube,
    Declined,
    Doubled,
    Illegal,
    Match,
    Offered,
    Opened,
    Passed,
    Phase,
    Resigned,
    Rolled,
    Took,
    apply,
)

from .helpers import at, play, replay

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"


def test_a_tie_is_thrown_again_and_the_higher_die_plays_both():
    game = replay(Match.new(BACKGAMMON), [Opened((4, 4)), Opened((2, 5))]).game
    assert (game.mover, game.phase, game.dice) == (1, Phase.MOVE, (5, 2))


@pytest.mark.parametrize("variant", [LONG_NARDY, NARD, NARDSHIR, TAVLA])
def test_in_the_other_games_the_starter_rolls_afresh_with_no_cube(variant):
    match = apply(Match.new(variant), Opened((5, 2)))
    assert (match.game.mover, match.game.phase, match.may_double) == (0, Phase.ROLL, False)


def test_sport_nardy_plays_the_opening_dice_and_then_has_a_cube():
    match = apply(Match.new(SPORT_NARDY), Opened((2, 5)))
    assert (match.game.mover, match.game.dice) == (1, (5, 2))
    match = replay(play(match, "24/17"), [Doubled(0), Took(1), Rolled(0, (6, 6))])
    assert apply(play(match, "24/18(2)"), Conceded(1)).score == (4, 0)


def test_sport_nardy_has_a_crawford_game():
    assert replay(Match.new(SPORT_NARDY, 3), [Opened((2, 1)), Resigned(0, 2), Opened((2, 1))]).game.crawford


def test_tavla_pays_a_mars_but_no_triple():
    assert play(at(TAVLA, "1:1 / bar:1 6:14", 2, 1), "1/off").score == (2, 0)
    assert at(TAVLA, START).resignations(0) == (1, 2)


def test_the_taker_alone_may_redouble():
    match = replay(at(BACKGAMMON, START), [Doubled(0), Took(1)])
    assert (match.game.cube, match.may_double) == (Cube(2, 1), False)
    assert play(apply(match, Rolled(0, (3, 1))), "8/5 6/5").may_double


def test_a_pass_pays_the_stake_as_it_stood():
    assert replay(at(BACKGAMMON, START, cube=Cube(2, 0)), [Doubled(0), Passed(1)]).score == (2, 0)


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ({"cube": Cube(64, 0)}, "no higher than 64"),
        ({"cube": Cube(2, 1)}, "belongs to your opponent"),
        ({"length": 1}, "no cube"),
        ({"length": 5, "score": (3, 0), "cube": Cube(2, 0)}, "already wins"),
        ({"length": 5, "score": (0, 4), "crawford": True}, "Crawford"),
    ],
)
def test_when_there_is_no_double(setting, reason):
    with pytest.raises(Illegal, match=reason):
        apply(at(BACKGAMMON, START, **setting), Doubled(0))


def test_only_the_game_after_first_coming_within_a_point_is_the_crawford_game():
    match, crawford = Match.new(BACKGAMMON, 3), []
    for loser in (1, 1, 0, 0, 0):
        match = apply(match, Opened((2, 1)))
        crawford.append(match.game.crawford)
        match = apply(match, Resigned(loser, 1))
    assert crawford == [False, False, True, False, False]
    assert (match.score, match.winner) == ((2, 3), 1)
    with pytest.raises(Illegal, match="match is over"):
        apply(match, Opened((2, 1)))


@pytest.mark.parametrize(("variant", "length"), [(BACKGAMMON, 26), (LONG_NARDY, -1), (NARD, 1), (NARD, 102)])
def test_a_length_out_of_range_is_refused(variant, length):
    with pytest.raises(Illegal, match="between"):
        Match.new(variant, length)


def test_a_conceded_game_pays_the_most_that_was_still_possible_times_the_cube():
    match = apply(at(BACKGAMMON, START, cube=Cube(2, 0)), Conceded(0))
    assert (match.score, match.winner) == ((0, 6), 1)


def test_conceding_loses_the_match_whatever_the_score():
    assert apply(at(LONG_NARDY, "6:5 / 6:5", length=7, score=(6, 0)), Conceded(0)).winner == 1


def test_a_resignation_is_offered_once_a_turn():
    match = replay(at(BACKGAMMON, START, 3, 1), [Offered(1, 1), Declined(0)])
    with pytest.raises(Illegal, match="once a turn"):
        apply(match, Offered(1, 2))
    assert apply(play(match, "8/5 6/5"), Offered(1, 2)).game.offer == Offered(1, 2)


def test_an_offer_lapses_with_the_turn():
    assert play(apply(at(BACKGAMMON, START, 3, 1), Offered(0, 1)), "8/5 6/5").game.offer is None


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        (Rolled(1, (2, 1)), "not your turn"),
        (Took(0), "no double"),
        (Rolled(0, (7, 1)), "1 to 6"),
        (Declined(0), "no offer"),
    ],
)
def test_an_event_out_of_place_is_refused(event, reason):
    with pytest.raises(Illegal, match=reason):
        apply(at(BACKGAMMON, START), event)
