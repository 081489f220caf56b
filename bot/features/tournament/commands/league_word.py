"""Telling the format `league` from the same word in a tournament's name."""

from collections.abc import Iterable

from bot.features.tournament.model.tournament import Format
from bot.i18n.words import Phrase


def with_league_in_name(words: Iterable[Phrase]) -> list[Phrase]:
    """Return the words with a `League` beside another format as a plain word, as in `swiss Friday League`."""
    found = list(words)
    formats = [place for place, word in enumerate(found) if word.kind == "format"]
    capitalised = [
        place for place in formats if found[place].meaning == Format.LEAGUE and not found[place].text.islower()
    ]
    in_name = capitalised[1:] if capitalised == formats else capitalised
    return [Phrase(word.text) if place in in_name else word for place, word in enumerate(found)]
