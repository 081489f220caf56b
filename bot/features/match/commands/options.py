"""Options as people type them: in any order and any language, among small words."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.engine import BACKGAMMON, SINGLE_GAME, VARIANTS, Refusal, Variant
from bot.engine.errors import N_, excerpt
from bot.engine.match import check_length, check_money_play
from bot.engine.typed import plain
from bot.features.match.model.terms import Terms
from bot.i18n.words import Phrase, completions, meaning_of, parse_variant, phrases, stem, without_small_words
from bot.messaging.context import require_one_player, text_option
from bot.messaging.platform import Command

PLAY_KINDS = ("game", "level", "pace", "rated", "length", "computer", "small", "number")
"""The kinds of word that /play reads."""

_TERMS_KINDS = ("game", "pace", "rated", "length", "number")
_NO_CLOCK = "no-clock"
_MOST_GUESSES = 6
USERNAME = re.compile(r"@\w{1,32}")


@dataclass(frozen=True)
class PlayOptions:
    """What /play or /invite was asked for."""

    terms: Terms
    level: str | None
    username: str | None
    """With its @."""
    pace_is_given: bool


def play_options(command: Command, last: Terms) -> PlayOptions:
    """The options of /play and /invite. What is left out is the chat's last choice."""
    given = _given(command.options, command.text)
    level = given.get("level", "medium" if "computer" in given else None)
    return PlayOptions(_terms(given, last), level, given.get("username"), "pace" in given)


def options_so_far(command: Command, last: Terms) -> list[PlayOptions]:
    """The options of a text that is still being typed. If its last word is unfinished, those that it may become."""
    command = replace(command, text=command.text.rstrip().removesuffix("@"))
    try:
        return [play_options(command, last)]
    except Refusal as refusal:
        found: dict[Terms, PlayOptions] = {}
        for text in completions(command.text, *_TERMS_KINDS, "small"):
            with suppress(Refusal):
                options = play_options(replace(command, text=text), last)
                found.setdefault(options.terms, options)
            if len(found) == _MOST_GUESSES:
                break
        if not found and isinstance(refusal, _UnknownWord):  # One line is all the room that there is.
            raise Refusal("I do not know the word “{word}”.", word=refusal.values["word"]) from None
        if not found:
            raise
        return list(found.values())


def _given(named: Mapping[str, str], text: str) -> dict[str, str]:
    """Each option's meaning, whether it is named or typed."""
    given = {name: _named(name, value.strip()) for name, value in named.items()}
    for option, value, word in _meanings(text):
        if value == _NO_CLOCK:
            given[_NO_CLOCK] = word  # It goes with either of the paces that have none.
        elif given.setdefault(option, value) != value:
            raise contradiction(word)
    return given


def _terms(given: Mapping[str, str], last: Terms) -> Terms:
    terms = last.with_variant(VARIANTS[given["game"]]) if "game" in given else last
    if given.get("length") == "single":
        terms = terms.with_length(SINGLE_GAME)
    elif "length" in given:
        terms = _with_length(terms, given["length"], game_is_given="game" in given)
    terms = terms._replace(pace=given.get("pace", terms.pace), friendly=given.get("rated") == "friendly")
    if _NO_CLOCK in given and "pace" in given and terms.has_clock:
        raise contradiction(given[_NO_CLOCK])
    return terms.without_clock() if _NO_CLOCK in given else terms


def contradiction(word: str) -> Refusal:
    return Refusal("“{word}” contradicts an earlier word. Give each option once.", word=excerpt(word))


def _named(option: str, text: str) -> str:
    """The meaning of an option that the platform names."""
    if option == "length":
        match _meaningful(text, "length", "number"):
            case [Phrase(_, kind, meaning)] if kind:
                return meaning
        raise Refusal("“{word}” is not a length. Give the points to play to, single, or money.", word=excerpt(text))
    if option == "game":
        return game_named(text).name
    if option in PLAY_KINDS and meaning_of(text, option) in ("", _NO_CLOCK):
        raise _unknown(text)
    return meaning_of(text, option) or text


def _with_length(terms: Terms, text: str, *, game_is_given: bool) -> Terms:
    if text == "money":
        terms = terms._replace(variant=terms.variant if game_is_given else BACKGAMMON).with_length(money=True)
        check_money_play(terms.variant)
        return terms
    check_length(terms.variant, int(text))
    return terms.with_length(int(text))


def game_named(text: str) -> Variant:
    """Return the game that a text names, in any language. Refuses a text that names none."""
    match _meaningful(text, "game"):
        case [Phrase(_, "game", name)]:
            return VARIANTS[name]
    return parse_variant(text)


def game_option(command: Command) -> Variant | None:
    """Return the game, if any, of a command that has no other option."""
    text = text_option(command, "game")
    return game_named(text) if _meaningful(text, "game") else None


def game_and_rest(command: Command) -> tuple[Variant | None, str]:
    """Split a command's words into a game and a player's name, which may come in either order."""
    typed = list(phrases(command.text, "game"))
    games = [phrase for phrase in typed if phrase.kind]
    if other := next((phrase for phrase in games if phrase.meaning != games[0].meaning), None):
        raise contradiction(other.text)
    named = game_named(command.options["game"]) if "game" in command.options else None
    rest = " ".join(phrase.text for phrase in typed if not phrase.kind)
    # Small words may be part of a display name, but not of a @username.
    if not (name := without_small_words(rest)) or name.startswith("@"):
        rest = stem(name)
    require_one_player(command, rest)
    return VARIANTS[games[0].meaning] if games else named, rest


def terms_named(text: str, last: Terms) -> Terms | None:
    """The terms that a text asks for, or None if it has any other word."""
    words = _meaningful(text, *_TERMS_KINDS)
    return _terms(_given({}, text), last) if all(word.kind for word in words) else None


def _meaningful(text: str, *kinds: str) -> list[Phrase]:
    """The phrases that are not small words."""
    return [phrase for phrase in phrases(plain(text).replace(",", " "), *kinds, "small") if phrase.kind != "small"]


def _meanings(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield each phrase's option, meaning and own words."""
    for word, kind, meaning in _meaningful(text, *PLAY_KINDS):
        if kind:
            yield "length" if kind == "number" else kind, meaning, word
        elif USERNAME.fullmatch(stem(word)):
            yield "username", stem(word), word
        else:
            raise _unknown(word)


class _UnknownWord(Refusal):
    """A word that is no option of /play."""


def _unknown(word: str) -> Refusal:
    return _UnknownWord(
        N_(
            "I do not know the word “{word}”. Try a @name, a game ({games}), a length, "
            "a level (easy, medium, hard), a pace (live, relaxed, clock, blitz) or friendly."
        ),
        games=", ".join(VARIANTS),
        word=excerpt(word),
    )
