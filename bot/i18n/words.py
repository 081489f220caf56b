"""The words that people type. Each language lists its own in `locales/<code>.toml`, and all are taken from everyone.

A word has a kind, such as `level`, and a meaning, such as `hard`.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import resources
from typing import NamedTuple

from bot.engine import BAR, OFF, VARIANTS, Refusal, Unreadable, Variant
from bot.engine.errors import excerpt
from bot.engine.typed import folded, plain

Vocabulary = Mapping[str, Mapping[str, list[str]]]
"""One language's words, by kind and meaning. The first of each is the one that the bot writes."""

_LONGEST_PHRASE = 3
_MOST_WORDS = 50
_PUNCTUATION = ".,;!?؟"
_BETWEEN_WORDS = re.compile(r"(?<=\w)[-_ ](?=\w)")
_NUMBER = re.compile(r"([^\W\d]*)([-+]?[0-9]{1,9})(?:-?([^\W\d]+))?")
_LETTERS = re.compile(r"[^\W\d]+")
_ENDING = re.compile(r"(.*)['’](\w+)")


def _vocabularies() -> dict[str, Vocabulary]:
    files = (file for file in (resources.files(__package__) / "locales").iterdir() if file.name.endswith(".toml"))
    found = {file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8")) for file in files}
    found["en"]["game"] = {name: [name, *variant.aliases] for name, variant in VARIANTS.items()}
    return {code: found[code] for code in sorted(found, key=lambda code: (code != "en", code))}


VOCABULARIES = _vocabularies()
"""By the language's code, English first."""


def bare(text: str) -> str:
    """Fold a text, and drop the accents and Arabic stretching that people leave out: `İsviçre` is `isvicre`."""
    letters = unicodedata.normalize("NFD", folded(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter) and letter != "ـ")


def key(text: str) -> str:
    """Return a key that is the same for every way of typing one word, or one phrase."""
    return _BETWEEN_WORDS.sub("", " ".join(bare(text).split()).strip(_PUNCTUATION))


@cache
def spellings(kind: str) -> dict[str, str]:
    """Every language's words of one kind, as listed and bare, each with its meaning."""
    return {
        spelling: meaning
        for vocabulary in VOCABULARIES.values()
        for meaning, words in vocabulary.get(kind, {}).items()
        for word in words
        for spelling in (word, bare(word))
    }


@cache
def _meanings(kind: str) -> dict[str, str]:
    return {key(word): meaning for word, meaning in spellings(kind).items()}


POINT_NAMES = {word: {"bar": BAR, "off": OFF}[meaning] for word, meaning in spellings("point").items()}
"""As the engine takes them."""


def meaning_of(word: str, kind: str) -> str:
    """Return a word's meaning of this kind, or an empty string."""
    return _meanings(kind).get(key(stem(word)), "")


def find_variant(text: str) -> Variant | None:
    """The variant that has this name in any language."""
    return VARIANTS.get(meaning_of(text, "game"))


def parse_variant(text: str) -> Variant:
    """Return the variant that has this name in any language. Refuses an unknown name."""
    if variant := find_variant(text):
        return variant
    raise Unreadable(
        "I know no game called “{word}”. There are: {games}.", word=excerpt(text), games=", ".join(VARIANTS)
    )


def in_english(play: str) -> str:
    """A play, or the start of one, folded and with `bar` and `off` as the engine writes them."""
    return _LETTERS.sub(lambda word: meaning_of(word[0], "point") or word[0], folded(play))


def without_small_words(text: str) -> str:
    """A line without the words that every command skips, such as `and` and `please`."""
    return " ".join(word for word in text.split() if not meaning_of(word, "small"))


def stem(word: str) -> str:
    """Return a word without an ending that follows an apostrophe, as in the Turkish `5'e` and `@ali'yle`."""
    found = _ENDING.fullmatch(plain(word).rstrip(_PUNCTUATION))
    return found[1] if found and key(found[2]) in _meanings("ending") else word


def number_in(word: str) -> str:
    """The number in ASCII, whatever small word clings to it: `۵تایی`, `5-point`. Empty if the word is no number."""
    found = _NUMBER.fullmatch(bare(stem(word)).rstrip(_PUNCTUATION))
    if found and all(meaning_of(part, "small") or meaning_of(part, "ending") for part in found.group(1, 3) if part):
        return str(int(found[2]))
    return ""


class Phrase(NamedTuple):
    text: str
    """As it was typed."""
    kind: str = ""
    """Empty for a word of none of the kinds that were asked for."""
    meaning: str = ""


def phrases(text: str, *kinds: str) -> Iterator[Phrase]:
    """A text word by word, but `short nardy` is one phrase. Besides the files' kinds there is `number`."""
    words, place = [word for word in text.split() if key(stem(word))], 0
    if len(words) > _MOST_WORDS:
        raise Refusal("That is too many words for a command. See /help.")
    while place < len(words):
        typed = (" ".join(words[place : place + width]) for width in range(_LONGEST_PHRASE, 0, -1))
        known = (Phrase(each, kind, meaning) for each in typed for kind in kinds if (meaning := _read(each, kind)))
        phrase = next(known, Phrase(words[place]))
        yield phrase
        place += phrase.text.count(" ") + 1


def completions(text: str, *kinds: str) -> Iterator[str]:
    """Each way to finish a text's last word or phrase as one of these kinds, once for each meaning."""
    words = text.split()
    for width in range(min(_LONGEST_PHRASE, len(words)), 0, -1):
        begun = key(" ".join(words[-width:]))
        for kind in kinds if begun else ():
            fitting = {meaning: whole for whole, meaning in _meanings(kind).items() if whole.startswith(begun)}
            yield from (" ".join((*words[:-width], whole)) for whole in fitting.values())


def _read(text: str, kind: str) -> str:
    return number_in(text) if kind == "number" else meaning_of(text, kind)
