"""Options as people type them: in any order and letter case, with everyday aliases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.engine import BACKGAMMON, MONEY, SINGLE_GAME, VARIANTS, Refusal, Variant, parse_variant
from bot.engine.errors import excerpt
from bot.engine.match import check_length
from bot.engine.variants import find_variant
from bot.play.lobby.terms import Terms

from .ports import Command

_KEYWORDS: dict[str, dict[str, tuple[str, ...]]] = {
    "level": {
        "easy": ("легко", "лёгкий", "легкий"),
        "medium": ("средне", "средний"),
        "hard": ("сложно", "сложный", "трудный"),
    },
    "pace": {
        "live": ("быстрый", "быстро"),
        "relaxed": ("спокойный", "спокойно"),
        "clock": ("часы",),
        "blitz": ("блиц",),
    },
    "rated": {"friendly": ("unrated", "false", "товарищеский", "товарищеская"), "rated": ("true", "рейтинговый")},
    "length": {"single": ("партия",), "money": ("манигейм",)},
    "computer": {"computer": ("bot", "компьютер", "бот")},
}
_MEANINGS = {
    word: (option, value)
    for option, values in _KEYWORDS.items()
    for value, aliases in values.items()
    for word in (value, *aliases)
}
_USERNAME = re.compile(r"@\w{1,32}")
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")


@dataclass(frozen=True)
class PlayOptions:
    terms: Terms
    level: str | None
    username: str | None
    """With its @."""
    pace_is_given: bool


def play_options(command: Command, last: Terms) -> PlayOptions:
    """The options of /play and /invite. What is left out is the chat's last choice."""
    given = {
        name: _MEANINGS.get(value.strip().casefold(), (name, value.strip()))[1]
        for name, value in command.options.items()
    }
    for option, value, word in _meanings(command.text):
        if given.setdefault(option, value) != value:
            raise Refusal("“{word}” contradicts an earlier word. Give each option once.", word=excerpt(word))
    for option in ("level", "pace", "rated"):
        if option in given and given[option] not in _KEYWORDS[option]:
            raise _unknown(given[option])
    terms = last.with_variant(parse_variant(given["game"])) if "game" in given else last
    if given.get("length") == "single":
        terms = terms._replace(length=SINGLE_GAME)
    elif "length" in given:
        terms = _with_length(terms, given["length"], game_is_given="game" in given)
    level = given.get("level", "medium" if "computer" in given else None)
    return PlayOptions(
        terms._replace(pace=given.get("pace", terms.pace), friendly=given.get("rated") == "friendly"),
        level,
        given.get("username"),
        "pace" in given,
    )


def _with_length(terms: Terms, text: str, *, game_is_given: bool) -> Terms:
    if text == "money":
        terms = terms._replace(variant=terms.variant if game_is_given else BACKGAMMON, length=MONEY)
    elif _NUMBER.fullmatch(text):
        # A negative number must not pass for the one that stands for money.
        terms = terms._replace(length=int(text) if int(text) != MONEY else SINGLE_GAME)
    else:
        raise Refusal("“{word}” is not a length. Give the points to play to, single, or money.", word=excerpt(text))
    check_length(terms.variant, terms.length)
    return terms


def is_term(word: str) -> bool:
    """Whether it names a length, a pace, or a match as friendly."""
    return _MEANINGS.get(word.casefold(), ("",))[0] in ("length", "pace", "rated")


def game_option(command: Command) -> Variant | None:
    """For a command whose only option is the game."""
    word = text_option(command, "game")
    return parse_variant(word) if word else None


def game_and_rest(command: Command) -> tuple[Variant | None, str]:
    """For a command that takes a game and one other text, in either order."""
    parts = list(_games(command.text.split()))
    named = parse_variant(command.options["game"]) if "game" in command.options else None
    return next((variant for _, variant in parts if variant), named), " ".join(word for word, v in parts if not v)


def text_option(command: Command, name: str) -> str:
    """For a command with one option."""
    return command.options.get(name, command.text).strip()


def _games(words: list[str]) -> Iterator[tuple[str, Variant | None]]:
    """Each word with the game that it names, if any. Two words may name one game: `short nardy`."""
    place = 0
    while place < len(words):
        pair = " ".join(words[place : place + 2])
        width = 2 if find_variant(pair) else 1
        word = pair if width == 2 else words[place]
        yield word, find_variant(word)
        place += width


def _meanings(text: str) -> Iterator[tuple[str, str, str]]:
    for word, variant in _games(text.replace(",", " ").split()):
        if variant:
            yield "game", variant.name, word
        elif word.casefold() in _MEANINGS:
            yield *_MEANINGS[word.casefold()], word
        elif _NUMBER.fullmatch(word):
            yield "length", str(int(word)), word
        elif _USERNAME.fullmatch(word):
            yield "username", word, word
        else:
            raise _unknown(word)


def _unknown(word: str) -> Refusal:
    return Refusal(
        "I do not know the word “{word}”. Try a @name, a game ({games}), a length, "
        "a level (easy, medium, hard), a pace (live, relaxed, clock, blitz) or friendly.",
        games=", ".join(VARIANTS),
        word=excerpt(word),
    )
