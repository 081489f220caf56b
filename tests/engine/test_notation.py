import pytest

from bot.engine import (
    BACKGAMMON,
    BAR,
    LONG_NARDY,
    NARD,
    NARDSHIR,
    Ambiguous,
    Illegal,
    Refusal,
    Step,
    Unreadable,
    format_play,
    parse_dice,
    parse_play,
    parse_position,
)
from bot.engine.explain import why_forced
from bot.engine.notation import is_play
from bot.i18n.words import parse_variant

from .helpers import tree

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"


def reads(position, dice, text, variant=BACKGAMMON):
    return format_play(parse_play(tree(variant, position, *dice), text).steps)


@pytest.mark.parametrize(
    "text", ["8/5 6/5", "6/5, 8/5", "8-5 6-5", "8→5 6→5", "8 5 6 5", "31: 8/5 6/5", " 8 / 5  6/5* "]
)
def test_the_ways_to_write_a_play(text):
    assert reads(START, (3, 1), text) == "8/5 6/5"


@pytest.mark.parametrize("text", ["bar/22 6/5", "Bar/22 6/5", "b/22 6/5", "25/22 6/5"])
def test_the_ways_to_write_entering(text):
    assert reads("bar:1 6:5 / 6:5", (3, 1), text) == "bar/22 6/5"


@pytest.mark.parametrize("text", ["6/off(2) 6/0 6/o", "6/Off(4)"])
def test_the_ways_to_write_bearing_off(text):
    assert reads("6:5 / 6:5", (6, 6), text) == "6/off(4)"


def test_a_merged_step_takes_the_route_that_does_not_hit():
    assert reads("24:1 / 13:2 7:1", (6, 5), "24/13") == "24/13"
    assert reads("24:1 / 13:2 7:1", (6, 5), "24/18/13") == "24/18*/13"


def test_every_play_reads_back_although_a_wall_forbids_its_written_order():
    position = "21:1 20:1 17:3 16:3 15:2 14:1 13:1 6:3 / 21:1 20:1 19:1 17:1 16:2 15:1 14:1 13:2 12:2 7:3"
    turn = tree(LONG_NARDY, position, 3, 3)
    assert [step[:2] for step in parse_play(turn, "21/12 15/12").steps] == [(15, 12), (15, 12), (21, 18), (18, 15)]
    for play in turn.plays:
        assert parse_play(turn, format_play(play.steps)).result == play.result
    with pytest.raises(Illegal, match="Six points in a row"):
        parse_play(turn, "21/9")


def test_two_routes_that_both_hit_are_asked_about():
    with pytest.raises(Ambiguous, match=r"24/18\*/13 or 24/19\*/13"):
        reads("24:1 / 7:1 6:1", (6, 5), "24/13")


@pytest.mark.parametrize("text", ["hello", "8/5 6", "26/23", "8/5(9)", "8/5 " * 100])
def test_what_is_not_a_play(text):
    with pytest.raises(Unreadable):
        reads(START, (3, 1), text)


@pytest.mark.parametrize(
    ("variant", "position", "dice", "text", "rule"),
    [
        (BACKGAMMON, START, (5, 1), "24/19 6/5", "That point is closed"),
        (BACKGAMMON, START, (3, 1), "7/4 6/5", "no checker on 7"),
        (BACKGAMMON, START, (3, 1), "bar/22 6/5", "no checker on the bar"),
        (BACKGAMMON, START, (3, 1), "8/5", "still have a 1"),
        (BACKGAMMON, START, (3, 1), "8/2", "does not fit"),
        (BACKGAMMON, START, (3, 1), "5/8", "backward"),
        (BACKGAMMON, START, (3, 1), "42: 8/4 6/4", "The roll is 3-1"),
        (BACKGAMMON, START, (3, 1), "13/off", "home before bearing off"),
        (BACKGAMMON, START, (2, 1), "6/off", "home before bearing off"),
        (BACKGAMMON, START, (6, 5), "6/off", "home before bearing off"),
        (BACKGAMMON, START, (5, 3), "8/off", "home before bearing off"),
        (BACKGAMMON, "9:1 3:2 / 6:5", (2, 1), "9/off", "home before bearing off"),
        (BACKGAMMON, "6:1 3:2 / 6:5", (2, 1), "6/off", "does not fit"),
        (BACKGAMMON, "bar:1 3:2 / 6:5", (2, 1), "3/off", "bar"),
        (BACKGAMMON, START, (6, 1), "6/off 6/5", "home before bearing off"),
        (BACKGAMMON, "5:1 3:2 / 6:5", (6, 1), "3/off 5/4", "only the rearmost"),
        (BACKGAMMON, "bar:1 6:5 / 6:5", (3, 1), "6/3 6/5", "bar first"),
        (BACKGAMMON, "24:1 1:14 / 12:2", (6, 5), "24/19", "higher die"),
        (BACKGAMMON, "24:1 8:1 1:13 / 23:2 7:2", (6, 5), "8/3", "as many dice"),
        (LONG_NARDY, "24:15 / 24:15", (6, 5), "24/18 24/19", "Only one checker may leave the head"),
        (LONG_NARDY, "24:15 / 24:15", (3, 3), "24/21(4)", "only two checkers"),
        (LONG_NARDY, "16:1 9:1 8:1 7:1 6:1 5:1 / 24:15", (6, 1), "16/10 10/9", "wall in all 15"),
        (NARD, "24:1 18:pinned / 24:14 7:1", (6, 2), "18/12 24/22", "pinned"),
        (NARD, "24:1 18:pinned / 24:14 7:1", (6, 2), "24/18 18/16", "your own captive"),
        (NARD, "24:1 / 24:13 12:2", (6, 5), "24/18", "whole roll"),
    ],
)
def test_a_refusal_names_its_rule(variant, position, dice, text, rule):
    with pytest.raises(Illegal, match=rule):
        reads(position, dice, text, variant)


@pytest.mark.parametrize(
    ("variant", "position", "dice", "rule"),
    [
        (BACKGAMMON, "bar:1 6:14 / 6:2 5:2", (6, 5), "entry from the bar"),
        (BACKGAMMON, "24:1 1:14 / 12:2", (6, 5), "higher die"),
        (BACKGAMMON, "24:1 1:14 / 7:2 6:2", (6, 5), "within reach is closed"),
        (LONG_NARDY, "24:15 / 24:15", (6, 5), "leave the head"),
        (NARD, "24:1 / 24:13 12:2", (6, 5), "whole roll"),
        (NARD, "9:pinned 3:2 / 16:1 6:14", (6, 5), "pinned"),
    ],
)
def test_a_lost_or_forced_turn_names_its_rule(variant, position, dice, rule):
    assert rule in why_forced(tree(variant, position, *dice))


@pytest.mark.parametrize("position", ["2:1 / 6:5", "9:1 / 6:5"])
def test_a_lone_checker_needs_no_explaining(position):
    assert why_forced(tree(BACKGAMMON, position, 6, 1)) is None


@pytest.mark.parametrize(
    ("variant", "position", "cause"),
    [
        (BACKGAMMON, "24:16 / 6:5", "not 16"),
        (NARDSHIR, "24:2 / 1:2", "Both colours"),
        (LONG_NARDY, "24:2 / 12:2", "Both colours"),
        (LONG_NARDY, "bar:1 / 24:15", "no bar"),
        (NARD, "12:pinned / 24:15", "no captor"),
        (NARD, "12:pinned / 13:pinned", "no captor"),
        (BACKGAMMON, "12:pinned / 13:1", "Nothing is pinned"),
        (BACKGAMMON, "25:1 / 6:5", "no point 25"),
        (BACKGAMMON, "6:1 6:2 / 6:5", "twice"),
        (BACKGAMMON, "6:5", "two sides"),
        (BACKGAMMON, "- / -", "Both sides"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(variant, position, cause):
    with pytest.raises(Refusal, match=cause):
        parse_position(variant, position)


def test_steps_that_join_up_are_written_as_one_move_in_whichever_order_they_were_made():
    assert format_play([Step(3, 2, 1), Step(2, 1, 1), Step(4, 3, 1), Step(18, 17, 1, True)]) == "18/17* 4/1"


@pytest.mark.parametrize(
    "text", ["۸/۵ ۶/۵", "٨/٥، ٦/٥", "\u200f8/5\u200e \u20666/5\u2069", "۳۱: ۸←۵ ۶←۵", "８/５ ６/５"]
)
def test_a_play_may_be_typed_in_any_digits_and_direction(text):
    assert reads(START, (3, 1), text) == "8/5 6/5"


def test_dice_and_positions_may_be_typed_in_any_digits():
    assert parse_dice("\u200f۳،١") == (3, 1)
    assert parse_position(BACKGAMMON, "۶:۵ / ٦:٥") == parse_position(BACKGAMMON, "6:5 / 6:5")


@pytest.mark.parametrize("text", ["KIRIK/22 6/5", "Kırık-22 6-5", "بار/۲۲ ۶/۵", "Бар/22 6/5"])
def test_a_caller_may_add_words_for_the_bar(text):
    names = {"kırık": BAR, "بار": BAR, "бар": BAR}
    assert is_play(text, names)
    assert format_play(parse_play(tree(BACKGAMMON, "bar:1 6:5 / 6:5", 3, 1), text, names).steps) == "bar/22 6/5"


@pytest.mark.parametrize("name", ["Long_Nardy", "Длинные нарды", "UZUN TAVLA", "تخته\u200cنرد بلند", "نرد روسي"])
def test_a_game_is_known_by_its_name_in_any_language(name):
    assert parse_variant(name) is LONG_NARDY


@pytest.mark.parametrize(
    "text",
    [
        "8/5, 6/5",
        "8-5 6-5",
        "8→5",
        "8 5 6 5",
        "31: 8/5 6/5",
        "24/18*/13",
        "Bar/22",
        "b/22",
        "6/o",
        "13/11(2)",
        "Cannot Move",
        "5/8",
    ],
)
def test_every_spelling_of_a_play_is_known_for_one(text):
    assert is_play(text)


@pytest.mark.parametrize(
    "text", ["", " ...", "hello", "31", "b", "bob/22", "see you at 8-5", "1 2 3", START, "8/5 " * 99]
)
def test_ordinary_talk_is_no_play(text):
    assert not is_play(text)
