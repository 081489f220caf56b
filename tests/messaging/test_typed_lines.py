"""Every line of `typed_lines.txt` is read as it was meant, or is refused with its reason."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.engine import BACKGAMMON, Refusal, format_play, parse_play
from bot.features.all import COMMANDS
from bot.features.match.commands.options import game_and_rest, game_option, play_options, terms_named
from bot.features.match.model.terms import Terms
from bot.formats.positions import read_position
from bot.i18n.language import language
from bot.i18n.text import plain
from bot.i18n.words import POINT_NAMES, without_small_words
from bot.messaging.context import split_unused_words
from bot.messaging.platform import Command
from bot.messaging.typed import implied_command, parse_command
from bot.messaging.zones import read_zone

from .typed import read_tournament

TABLE = Path(__file__).with_name("typed_lines.txt").read_text("utf-8")
LINES = [line.split(" => ") for line in TABLE.splitlines() if line and not line.startswith("#")]
OPENING = read_position(None, "XGID=-b----E-C---eE---c-e----B-:0:0:1:61:0:0:0:0:10")


def terms_parts(terms):
    game = terms.variant is not BACKGAMMON and terms.variant.name
    return [game, terms.stored_length and f"to {terms.stored_length}", terms.friendly and "friendly"]


def tournament_parts(text):
    read = read_tournament(text)
    rules, name, start = read.options.rules, read.options.name, read.options.schedule
    assert read.is_certain == (not (name or start or read.unused))
    return [
        *(rules.format, rules.consolation and "consolation", rules.rounds_asked and f"{rules.rounds_asked} rounds"),
        *(rules.divisions_asked and f"{rules.divisions_asked} divisions", rules.weeks and f"{rules.weeks} weeks"),
        *(rules.last_season and "last season", rules.closed and "closed"),
        *terms_parts(read.options.terms),
        name and f'"{name}"',
        start and f"{datetime.fromtimestamp(start.at, UTC):%d %b %H:%M}",
        start and start.weekly and "weekly",
        read.unused and f"unused {read.unused}",
    ]


def parts(line):
    typed = parse_command(line)
    name, text = (typed.name, typed.words) if typed else implied_command(line)
    if not name:
        return []
    (spec,) = [spec for spec in COMMANDS if spec.name == name]
    command, unused = split_unused_words(Command("", None, None, name, text), spec)
    match name:
        case "tournament":
            return tournament_parts(text)
        case "club":
            return [read_zone(text)]
        case "play" | "invite":
            options = play_options(command, Terms())
            return [*terms_parts(options.terms), options.level]
        case "join":
            return terms_parts(terms) if (terms := terms_named(text, Terms())) else ["a code"]
        case "move":
            return [format_play(parse_play(OPENING.tree, without_small_words(text), POINT_NAMES).steps)]
        case "stats":
            game, player = game_and_rest(command)
            return [game and game.name, player]
        case "rules" | "leaderboard":
            return [(game := game_option(command)) and game.name]
    return [command.text] if spec.options else [unused and f"unused {unused}"]


@pytest.mark.parametrize(("line", "meaning"), LINES, ids=range(len(LINES)))
def test_a_line_is_read_as_it_was_meant(line, meaning):
    try:
        read = ", ".join(filter(None, parts(line))) or "nothing"
    except Refusal as refusal:
        reason = plain(language().refusal(refusal))
        read = meaning if meaning.startswith("? ") and meaning[2:] in reason else reason
    assert read == meaning, line
