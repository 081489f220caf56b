"""The kernels against the readable engine."""

from dataclasses import dataclass, fields, replace
from random import Random

import pytest

from bot.computer.selfplay.moves import is_deadlocked, list_plays, new_play_list
from bot.computer.selfplay.packed import pack, rules_of
from bot.engine import (
    BACKGAMMON,
    CHECKERS,
    LONG_NARDY,
    NARD,
    NARDSHIR,
    OFF,
    SPORT_NARDY,
    TAVLA,
    VARIANTS,
    Variant,
    format_position,
    parse_position,
)
from bot.engine.variant import Scoring
from tests.engine.helpers import legal_plays

PLAYS = new_play_list()


def assert_same_plays(variant, position, dice):
    expected = [play.result for play in legal_plays(variant, position, dice)]
    first, end = list_plays(rules_of(variant), pack(position)[0], max(dice), min(dice), PLAYS)
    found = sorted(map(bytes, PLAYS.positions[first:end]))
    assert found == sorted(map(bytes, pack(*expected))), (format_position(position), dice)
    return expected


def test_sport_nardy_has_the_plays_of_long_nardy_in_both():
    differing = {key for key, value in vars(SPORT_NARDY).items() if value != vars(LONG_NARDY)[key]}
    assert differing == {"name", "title", "summary", "aliases", "pages", "plays_opening_dice", "has_cube"}
    assert rules_of(SPORT_NARDY) == rules_of(LONG_NARDY)


@pytest.mark.parametrize("variant", [name for name in VARIANTS if name != SPORT_NARDY.name], indirect=True)
def test_kernels_list_the_same_plays_as_the_engine_on_20000_turns(variant):
    rng, position = Random(1), variant.start
    for _ in range(20_000):
        result = rng.choice(assert_same_plays(variant, position, (rng.randint(1, 6), rng.randint(1, 6))))
        over = result.mover[OFF] == CHECKERS or variant.special_end_at(result)
        position = variant.start if over else result.flipped()


@pytest.mark.parametrize(
    ("variant", "position", "dice"),
    [
        (LONG_NARDY, "24:15 / 24:14 4:1", (4, 4)),
        (LONG_NARDY, "16:1 9:1 8:1 7:1 6:1 5:1 / 24:15", (6, 1)),
        (LONG_NARDY, "16:1 9:1 8:1 7:1 6:1 5:1 / 24:14", (6, 1)),
        (LONG_NARDY, "24:11 23:1 22:1 21:1 1:1 / 24:15", (4, 2)),
        (LONG_NARDY, "15:1 14:9 13:1 12:1 11:1 10:1 / 20:15", (6, 1)),
        (NARD, "5:pinned 3:2 / 20:1 6:14", (6, 3)),
        (NARD, "2:2 / 6:15", (6, 6)),
        (NARD, "3:1 / 23:1 6:14", (6, 1)),
        (TAVLA, "6:1 / 21:1 20:1", (1, 1)),
        (TAVLA, "6:2 / 21:1 6:14", (2, 2)),
        (TAVLA, "4:1 / 22:1", (6, 1)),
        (TAVLA, "bar:1 7:1 / 20:1 6:14", (2, 2)),
        (NARDSHIR, "2:1 / 24:1 6:14", (6, 1)),
        (NARDSHIR, "24:1 1:14 / 12:2", (6, 5)),
        (NARD, " ".join(f"{point}:1" for point in range(24, 9, -1)) + " / 24:15", (1, 1)),
        (NARD, " ".join(f"{point}:1" for point in range(24, 9, -1)) + " / 24:15", (2, 2)),
    ],
)
def test_kernels_agree_on_turns_that_random_games_rarely_reach(variant, position, dice):
    assert_same_plays(variant, parse_position(variant, position), dice)


def test_the_game_is_deadlocked_only_when_neither_side_can_play_any_roll():
    def deadlocked(text):
        position = parse_position(NARD, text)
        found = is_deadlocked(rules_of(NARD), pack(position)[0], PLAYS)
        assert found == bool(NARD.special_end_at(position))
        return found

    assert deadlocked("23:pinned 2:1 1:13 / 23:pinned 2:1 1:13")
    assert not deadlocked("23:pinned 2:1 1:13 / 23:pinned 5:1 2:1 1:12")


def test_tavlas_ban_is_what_sets_its_plays_apart_from_backgammons():
    position = parse_position(TAVLA, "8:1 6:1 / 20:1")
    banned = {*assert_same_plays(BACKGAMMON, position, (3, 2))} - {*assert_same_plays(TAVLA, position, (3, 2))}
    assert banned == {parse_position(TAVLA, "6:1 3:1 / bar:1")}


def no_sixes(start, dice, after):
    return "No sixes." if 6 in dice else None


@dataclass(frozen=True, eq=False)
class WithThreeDice(Variant):
    third_die: bool = True


@pytest.mark.parametrize(
    ("unknown", "rule"),
    [
        (replace(LONG_NARDY, limits=(no_sixes,)), "no_sixes"),
        (replace(BACKGAMMON, closed_by=range(3, 16)), "meeting the enemy"),
        (replace(NARD, special_end=lambda variant, position: None), "own ending"),
        (replace(NARD, special_end=None), "meeting the enemy"),
        (replace(BACKGAMMON, scoring=Scoring(backgammon=True)), "scoring"),
        (replace(NARD, scoring=Scoring(gammon=True)), "scoring"),
        (replace(BACKGAMMON, double_steps=6), "doubles"),
        (replace(BACKGAMMON, facing=tuple(range(26))), "route"),
        (WithThreeDice(**{field.name: getattr(BACKGAMMON, field.name) for field in fields(Variant)}), "third_die"),
    ],
)
def test_a_rule_that_the_kernels_do_not_know_is_refused_by_name(unknown, rule):
    with pytest.raises(ValueError, match=rule):
        rules_of(unknown)
