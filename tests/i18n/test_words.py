"""The words that people type, in every language."""

from collections import defaultdict
from datetime import UTC, datetime

import pytest

from bot.engine import Refusal
from bot.engine.typed import folded
from bot.features.all import COMMANDS
from bot.features.match.commands.options import PLAY_KINDS, play_options
from bot.features.match.model.terms import Terms
from bot.features.moderation.commands.term import TERM_KINDS
from bot.features.report.commands.words import REPORT_KINDS
from bot.features.tournament.commands.options import TOURNAMENT_KINDS
from bot.i18n.words import VOCABULARIES, key
from bot.messaging.platform import Command
from bot.messaging.typed import implied_command, parse_command
from tests.messaging.typed import read_tournament

READ_TOGETHER = (
    (*PLAY_KINDS, *TOURNAMENT_KINDS, "day", "weekly-day", "negation"),
    ("time", "daypart", "day", "weekly-day", "zone", "game", "length", "pace", "rated", "format", "flag"),
    ("not-offered", "game", "pace", "format", "flag", "day"),
    ("ending", "rounds"),
    ("points", "counted"),
    ("game", "daily"),
    ("spelled-time", "daypart", "day"),
    TERM_KINDS,
    REPORT_KINDS,
    ("point", "step"),
    ("command",),
)
FRIDAY_NOON = datetime(2027, 1, 15, 12, tzinfo=UTC).timestamp()


def typed(text, **options):
    return Command("", None, None, "", text, options)


@pytest.mark.parametrize("kinds", READ_TOGETHER)
def test_no_word_has_two_meanings_in_any_mixture_of_languages(kinds):
    meanings = defaultdict(set)
    for vocabulary in (*VOCABULARIES.values(), {"command": {spec.name: [spec.name] for spec in COMMANDS}}):
        for kind in kinds:
            for meaning, words in vocabulary.get(kind, {}).items():
                for word in words:
                    meanings[key(word)].add((kind, meaning))
    assert meanings
    assert {word: means for word, means in meanings.items() if len(means) > 1} == {}


@pytest.mark.parametrize("code", [code for code in VOCABULARIES if code != "en"])
def test_a_language_has_a_word_for_everything(code):
    wanted = {(kind, meaning) for kind, meanings in VOCABULARIES["en"].items() for meaning in meanings}
    wanted |= {("command", spec.name) for spec in COMMANDS}
    listed = {(kind, meaning): words for kind, each in VOCABULARIES[code].items() for meaning, words in each.items()}
    assert {entry for entry in listed.keys() ^ wanted if entry[0] not in ("day", "zone")} == set()
    assert {entry for entry, words in listed.items() if not words} <= {("time", "in")}
    assert all(len(word.split()) <= 3 for words in listed.values() for word in words)
    assert all(folded(word).isalpha() for words in VOCABULARIES[code]["point"].values() for word in words)
    assert {kind for kind, _ in wanted} <= {kind for kinds in READ_TOGETHER for kind in kinds}


@pytest.mark.parametrize(
    ("text", "game", "length", "level"),
    [
        ("длинные до 5", "long-nardy", 5, None),
        ("в короткие нарды до 7-ми очков с ЛЕГКИМ ботом", "backgammon", 7, "easy"),
        ("a match to 5 points", "backgammon", 5, None),
        ("a 7-point match of long nardy against the computer", "long-nardy", 7, "medium"),
        ("a money game", "backgammon", -1, None),
        ("UZUN TAVLA 5'e kadar", "long-nardy", 5, None),
        ("tavla 3’lük BİLGİSAYAR", "tavla", 3, "medium"),
        ("tavla 5 SAYILIK zor", "tavla", 5, "hard"),
        ("\u200fتخته\u200cنرد تا ۵ امتیاز", "tavla", 5, None),
        ("تخته نرد ٧ امتيازي، كامپيوتر", "tavla", 7, "medium"),
        ("تختهنرد ۳تایی اسان", "tavla", 3, "easy"),
    ],
)
def test_play_is_asked_for_in_a_sentence(text, game, length, level):
    options = play_options(typed(text), Terms())
    assert (options.terms.variant.name, options.terms.stored_length, options.level) == (game, length, level)


def test_small_words_cannot_go_on_for_ever():
    with pytest.raises(Refusal, match="too many words"):
        play_options(typed("a " * 2000), Terms())


def test_a_named_length_and_a_username_may_have_small_words_too():
    assert play_options(typed("", length="до ۵"), Terms()).terms.length == 5
    assert play_options(typed("@ali'yle"), Terms()).username == "@ali"


@pytest.mark.parametrize(
    ("text", "name", "length", "hours"),
    [
        ("The Road to Glory 2027 swiss to 5 points on saturday at 20:00", "The Road to Glory 2027", 5, 32),
        ("Кубок на даче олимпийка до 3 очков через 2 часа", "Кубок на даче", 3, 2),
        ("Kış Kupası İSVİÇRE 5'e kadar YARIN saat 20:00'de", "Kış Kupası", 5, 32),
        ("Kupa isvicre 3 sayılık 120 dakika sonra", "Kupa", 3, 2),
        ("جام ۱۴۰۵ حذفی تا ۳ امتیاز يك\u200cشنبه ساعت ۲۰:۰۰", "جام ۱۴۰۵", 3, 56),
        ("جام یلدا حذفی تا ۵ ساعت ۲۰:۰۰", "جام یلدا", 5, 8),
        ("جام حذفی تا ۵ ساعت ۸ شب", "جام", 5, 8),
        ("Kupa isviçre 5 akşam saat 8:00", "Kupa", 5, 8),
        ("Кубок швейцарка до 5 завтра в 8 утра", "Кубок", 5, 20),
        ("Night Owls swiss 5 at 1 at night", "Night Owls", 5, 13),
        ("Kupa isviçre 5 yarın akşam 8", "Kupa", 5, 32),
        ("Kupa isviçre 5 akşam saat 8'de", "Kupa", 5, 8),
        ("Cup swiss tomorrow in the evening at 8 to 5 points", "Cup", 5, 32),
        ("Kupa isviçre 5 cuma gece 1:00", "Kupa", 5, 13),
        ("Cup swiss 5 tomorrow at 12 at night", "Cup", 5, 36),
        ("Cup swiss 5 2027-01-16 at 1 at night", "Cup", 5, 13),
    ],
)
def test_a_tournament_is_too_and_its_name_stays_as_typed(text, name, length, hours):
    options = read_tournament(text, now=FRIDAY_NOON).options
    assert (options.name, options.terms.length, options.schedule[0]) == (name, length, FRIDAY_NOON + 3600 * hours)


def test_points_after_a_part_of_the_day_are_no_hour():
    options = read_tournament("Kupa isviçre akşam 5 sayılık", now=FRIDAY_NOON).options
    assert (options.terms.length, options.schedule) == (5, None)


def test_a_refusal_quotes_a_day_as_it_was_typed():
    with pytest.raises(Refusal, match="such as yarın 20:00"):
        read_tournament("eleme yarın", now=FRIDAY_NOON)


@pytest.mark.parametrize(
    ("text", "name", "game"),
    [
        ("Tavla Kupası eleme", "Tavla Kupası", "tavla"),
        ("Tavla Kupası uzun eleme", "Tavla Kupası", "long-nardy"),
        ("Кубок по длинным нардам швейцарка", "Кубок по длинным нардам", "long-nardy"),
        ("جام تخته\u200cنرد حذفی", "جام تخته\u200cنرد", "tavla"),
        ("Winter Cup tavla swiss", "Winter Cup", "tavla"),
        ("Tavla swiss Winter Cup", "Winter Cup", "tavla"),
        ("swiss of tavla", "", "tavla"),
    ],
)
def test_a_games_word_can_be_part_of_a_tournaments_name(text, name, game):
    options = read_tournament(text, now=FRIDAY_NOON).options
    assert (options.name, options.terms.variant.name) == (name, game)


@pytest.mark.parametrize("text", ["/PLAY 5", "/Играть 5", "/OYNA@nardbot 5", "\u200f/بازي 5"])
def test_a_command_is_known_by_any_languages_alias(text):
    assert parse_command(text)[::2] == ("play", "5")


def test_a_play_needs_no_command_in_any_language():
    for vocabulary in VOCABULARIES.values():
        play = f"{vocabulary['point']['bar'][0]}/۲۰ ٦/{vocabulary['point']['off'][0]}"
        assert implied_command(play) == ("move", play)
