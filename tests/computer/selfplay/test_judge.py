from dataclasses import replace
from functools import cache
from itertools import islice
from random import Random

import pytest
from numba.core import event

from benchmarks.duels import duel, level_player, random_player
from bot.computer import Level
from bot.computer.advice import hint
from bot.engine import (
    LONG_NARDY,
    NARD,
    NARDSHIR,
    ROLLS,
    SINGLE_GAME,
    TAVLA,
    Game,
    Match,
    Opened,
    Phase,
    Played,
    Rolled,
    apply,
    format_position,
    parse_position,
)


def turn(variant, position, dice=None, length=SINGLE_GAME, score=(0, 0), mover=0):
    game = Game(parse_position(variant, position), mover, Phase.MOVE if dice else Phase.ROLL, dice)
    return Match(variant, length, game, score)


def left_by(play):
    return format_position(play.result).split(" / ")[0]


def turns_of_a_game(variant, judge, length):
    """Where hard looks two rolls ahead, only some of them."""
    return islice(every_turn(variant, judge, length), 0, None, 5 if len(judge.settings.filters) > 1 else 1)


def every_turn(variant, judge, length):
    rng, match = Random(3), apply(Match.new(variant, length), Opened((1, 2)))
    while match.game.phase is not Phase.OVER:
        if match.game.phase is Phase.ROLL:
            match = apply(match, Rolled(match.game.mover, (rng.randint(1, 6), rng.randint(1, 6))))
        yield match
        match = apply(match, Played(match.game.mover, judge.choose(match, Level.EASY, rng).steps))


@cache
def at_full_strength(judge, match):
    """The ranking of a turn's plays, and hard's choice. Several tests go through the same games."""
    return judge.rank(match), judge.choose(match, Level.HARD, Random())


def test_nothing_is_compiled_during_a_turn(variant, judge_of):
    judge = judge_of(variant)
    with event.install_recorder("numba:compiler_lock") as compilations:
        for match in turns_of_a_game(variant, judge, variant.usual_lengths[0]):
            at_full_strength(judge, match), judge.prospects(match), judge.luck(match)
    assert not compilations.buffer


@pytest.mark.parametrize("in_a_match", [False, True])
def test_every_play_is_ranked_best_first_and_hard_makes_the_first(variant, judge_of, in_a_match):
    judge = judge_of(variant)
    for match in turns_of_a_game(variant, judge, variant.usual_lengths[0] if in_a_match else SINGLE_GAME):
        ranked, chosen = at_full_strength(judge, match)
        assert sorted(entry.play.steps for entry in ranked) == sorted(play.steps for play in match.tree.plays)
        assert ranked[0].play == chosen
        equities = [entry.prospects.equity for entry in ranked]
        assert equities == sorted(equities, reverse=True)
        for _, (_, chances, match_win) in ranked:
            assert 0 <= chances.win_double <= chances.win <= 1
            assert chances.win + chances.draw + chances.lose_double <= 1 + 1e-5
            assert 0 <= match_win <= 1


def test_an_included_play_is_judged_over_the_opponents_rolls(judge_of):
    judge, match = judge_of(NARDSHIR), turn(NARDSHIR, format_position(NARDSHIR.start), (4, 1))
    worst = judge.rank(match)[-1]
    searched = next(entry for entry in judge.rank(match, worst.play) if entry.play == worst.play)
    reply = judge.prospects(apply(match, Played(0, worst.play.steps)))
    assert searched.prospects.equity == pytest.approx(-reply.equity, abs=1e-5)
    assert searched.prospects.equity != worst.prospects.equity


def test_the_chances_of_each_shown_play_agree_with_its_equity(judge_of):
    judge, match = judge_of(LONG_NARDY), turn(LONG_NARDY, "6:3 5:2 8:2 / 6:2 5:3 9:2", (2, 1))
    hinted = hint(judge, match).plays
    reviewed = judge.search(match, hinted[-1].play).ranked(5)[:5]
    assert hinted[0].play == reviewed[0].play == judge.choose(match, Level.HARD, Random())
    for _, (equity, chances, _) in (*hinted, *reviewed):
        assert 2 * chances.win - 1 == pytest.approx(equity, abs=0.015)
    for _, (equity, chances, _) in judge.rank(match, hinted[0].play):
        assert 2 * chances.win - 1 == pytest.approx(equity, abs=0.015)


def test_luck_averages_to_nothing(variant, judge_of):
    lucks = {dice: judge_of(variant).luck(turn(variant, "13:5 8:5 6:5 / 13:5 8:5 6:5", dice)) for dice in ROLLS}
    assert sum(luck * len(set(dice)) for dice, luck in lucks.items()) == pytest.approx(0, abs=1e-4)
    assert lucks[6, 6] > 0 > lucks[2, 1]


def test_the_last_roll_of_a_bear_off_is_exact(variant, judge_of):
    prospects = judge_of(variant).prospects(turn(variant, "6:1 / 1:1", length=1))
    # Nine rolls fall short, and 2-2 too where it is only two steps.
    wins = 27 if variant.double_steps == 4 else 26
    assert prospects.chances.win == pytest.approx(wins / 36)
    assert prospects.equity == pytest.approx(2 * wins / 36 - 1)


def test_the_chance_of_a_mars_in_a_bear_off_is_exact(judge_of):
    prospects = judge_of(LONG_NARDY).prospects(turn(LONG_NARDY, "6:15 / 1:1"))
    assert prospects.chances.lose_double == pytest.approx(19 / 36)


def test_hard_takes_a_checker_off_to_save_the_mars(judge_of):
    match = turn(LONG_NARDY, "8:1 6:7 5:6 1:1 / 1:2", (2, 1))
    assert left_by(judge_of(LONG_NARDY).choose(match, Level.HARD, Random())) == "6:8 5:6"


@pytest.mark.parametrize("level", Level)
def test_tavla_is_played_without_hit_and_run(judge_of, level):
    match = turn(TAVLA, "8:3 6:4 4:4 3:4 / 20:1 6:14", (3, 2))
    play = judge_of(TAVLA).choose(match, level, Random(1))
    assert apply(match, Played(0, play.steps)).game.position == play.result.flipped()
    assert play.result.mover[5] or not play.result.opponent[25]


def test_tavla_knows_no_triple_win(judge_of):
    prospects = judge_of(TAVLA).prospects(turn(TAVLA, "1:2 / 20:3 6:12"))
    assert (prospects.equity, prospects.chances.win_triple) == pytest.approx((2, 0))


def test_hard_crosses_into_a_cheaper_quadrant_in_a_lost_game_of_a_series(judge_of):
    match = turn(NARD, "21:1 17:1 14:1 / 1:1", (3, 2), length=51)
    assert left_by(judge_of(NARD).choose(match, Level.HARD, Random())) == "18:1 17:1 12:1"


@pytest.mark.parametrize("level", Level)
def test_every_level_bears_off_when_the_game_is_decided(variant, judge_of, level):
    match = turn(variant, "6:1 5:1 2:1 1:1 / 12:15", (2, 1))
    assert left_by(judge_of(variant).choose(match, level, Random(1))) == "6:1 5:1"


def test_a_winning_play_is_worth_exactly_its_points(judge_of):
    judge, match = judge_of(NARD), turn(NARD, "1:1 / 8:2 6:8", (2, 1), length=31, score=(19, 25))
    prospects = judge.rank(match)[0].prospects
    assert (prospects.equity, prospects.match_win) == (judge.worth(match, 12), 1)


@pytest.mark.parametrize(
    "position", ["24:pinned 9:13 1:1 / 24:pinned 9:13 1:1", "23:pinned 2:1 1:13 / 23:pinned 2:1 1:13"]
)
def test_a_drawn_game_is_worth_nothing(judge_of, position):
    prospects = judge_of(NARD).prospects(turn(NARD, position))
    assert (prospects.equity, prospects.chances.draw) == pytest.approx((0, 1), abs=1e-12)


def test_a_single_game_is_worth_what_it_pays(judge_of):
    assert judge_of(LONG_NARDY).worth(turn(LONG_NARDY, "24:15 / 24:15"), -2) == -2
    assert judge_of(NARD).worth(turn(NARD, "24:15 / 24:15"), 1) == 1


@pytest.mark.parametrize("mover", [0, 1])
def test_a_mars_adds_nothing_for_a_player_who_needs_one_point(judge_of, mover):
    match = turn(LONG_NARDY, "24:15 / 24:15", length=5, score=(3, 4) if mover else (4, 3), mover=mover)
    worths = [judge_of(LONG_NARDY).worth(match, points) for points in (2, 1, -1, -2)]
    assert worths == pytest.approx([1, 1, -1, -3])


def test_the_leader_is_the_favourite_for_the_match(variant, judge_of):
    length = variant.usual_lengths[-1]
    level = turn(variant, format_position(variant.start), length=length)
    chances = [
        judge_of(variant).prospects(replace(level, score=score)).match_win
        for score in ((0, length // 2), (0, 0), (length // 2, 0))
    ]
    assert chances[0] < 0.35 and chances[1] == pytest.approx(0.5, abs=0.05) and chances[2] > 0.65


def test_easy_gives_away_more_than_medium(variant, judge_of):
    judge, rng = judge_of(variant), Random(1)
    lost = dict.fromkeys(Level, 0)
    for match in turns_of_a_game(variant, judge, SINGLE_GAME):
        ranked, chosen = at_full_strength(judge, match)
        equities = {entry.play: entry.prospects.equity for entry in ranked}
        lost[Level.HARD] += max(equities.values()) - equities[chosen]
        # One draw of the noise a turn would leave the order of the weaker levels to luck.
        for level in [Level.MEDIUM, Level.EASY] * 8:
            lost[level] += max(equities.values()) - equities[judge.choose(match, level, rng)]
    assert lost[Level.EASY] > lost[Level.MEDIUM] > lost[Level.HARD] == 0


def test_easy_beats_random_play(variant, judge_of):
    points, *_ = duel(variant, level_player(judge_of(variant), Level.EASY), random_player, 8, seed=1)
    assert (points > 0).sum() >= 6
