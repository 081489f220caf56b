"""Scores as people type them, and those that cannot be."""

import pytest

from bot.core.people import Chat, Person
from bot.engine import BACKGAMMON, Refusal
from bot.features.report.commands.words import read_report
from bot.features.report.model import ended_match
from bot.messaging.platform import Command


def read(text="", **options):
    claim, name = read_report(Command("e", Person("discord:a", "A"), Chat("discord", "c"), "report", text, options))
    match = ended_match(claim.terms(BACKGAMMON), claim.score)
    return f"{match.score[0]}-{match.score[1]} {match.variant.name} {match.length} {name}".strip()


@pytest.mark.parametrize(
    "text",
    ["5-3", "5:3", "5–3", "5 — 3", "5 : 3", "5/3", "5x3", "5 3", "5 to 3", "(5-3)", "5-3.", "score 5-3", "۵-۳", "٥:٣",
     "\u200f۵ به ۳", "۵ بر ۳", "со счётом 5:3", "5 на 3", "5'e 3", "5-3'lük", "5-3 to 5", "a 5-point match, 5-3"],
)  # fmt: skip
def test_a_score_is_read_however_it_is_written(text):
    assert read(text) == "5-3 backgammon 5"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("@bob5 3-5", "3-5 backgammon 5 @bob5"),
        ("to 5 7-3 @bob", "7-3 backgammon 5 @bob"),
        ("длинные нарды до 7 8:6", "8-6 long-nardy 7"),
        ("@ali'yle tavla 5-4", "5-4 tavla 5 @ali"),
        ("nard 64-12 to 31", "64-12 nard 31"),
        ("0-1", "0-1 backgammon 0"),
        ("6-0 single", "6-0 backgammon 0"),
        ("Anna Lee 2-1", "2-1 backgammon 2 Anna Lee"),
    ],
)
def test_a_game_a_length_and_a_name_come_in_any_order(text, meaning):
    assert read(text) == meaning


def test_named_options():
    assert read(score="6 : 2", game="tavla", length="5") == "6-2 tavla 5"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("5-5", "no winner"),
        ("0-0", "no winner"),
        ("4-3 to 5", "to 5 cannot end 4-3"),
        ("6-5 to 5", "to 5 cannot end 6-5"),
        ("53-1 to 5", "cannot end"),
        ("tavla 7-3 to 5", "cannot end"),
        ("2-1 single", "single game cannot"),
        ("5-0 single", "single game cannot"),
        ("tavla 3-0 single", "single game cannot"),
        ("99-3", "between 1 and 25"),
        ("5-3 money", "money session"),
        ("5-3 5-2", "one score"),
        ("5-3 to 5 to 7", "contradicts"),
        *((text, "no score") for text in ("5", "-5-3", "5-3-1", "5.5-3", "five three", "5 3 7", "9" * 5000)),
    ],
)
def test_what_cannot_be_gets_its_reason(text, reason):
    with pytest.raises(Refusal, match=reason):
        read(text)
