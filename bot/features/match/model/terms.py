"""What a match is played for."""

from typing import NamedTuple

from bot.engine import BACKGAMMON, LONG_NARDY, SINGLE_GAME, TAVLA, VARIANTS, Match, Variant
from bot.engine.clock import TIME_CONTROLS

from .stored import StoredMatch
from .timers import DEFAULT_PACE

_STORED_MONEY = -1
"""The length under which the settings of chats and clubs store a money session."""
_USUAL_GAMES = (BACKGAMMON, LONG_NARDY, TAVLA)
_FIRST_GAMES = {"ru": LONG_NARDY, "tr": TAVLA, "fa": TAVLA}
"""What a language's word for the game means, where that is not backgammon."""


def usual_games(language: str) -> list[Variant]:
    """Return the games that most people play, beginning with the one that this language means."""
    return sorted(_USUAL_GAMES, key=lambda variant: variant is not _FIRST_GAMES.get(language))


def all_games(language: str) -> list[Variant]:
    """Return the usual games, and then the rarer ones."""
    return usual_games(language) + [variant for variant in VARIANTS.values() if variant not in _USUAL_GAMES]


class Terms(NamedTuple):
    """What a challenge offers: the game, its length, the pace, and whether it is rated."""

    variant: Variant = BACKGAMMON
    length: int = SINGLE_GAME
    pace: str = DEFAULT_PACE
    friendly: bool = False
    """Unrated. It is never remembered as a chat's last choice."""
    money: bool = False
    """A session of single games, as `Match.money` is."""

    @classmethod
    def of(cls, stored: StoredMatch) -> "Terms":
        match = stored.match
        return cls(match.variant, match.length, stored.pace, stored.friendly, match.money)

    @classmethod
    def from_settings(cls, variant: str, length: int, pace: str | None) -> "Terms":
        """Return the terms that a chat's or a club's settings store."""
        money = length == _STORED_MONEY
        return cls(VARIANTS[variant], SINGLE_GAME if money else length, pace or DEFAULT_PACE, money=money)

    @property
    def stored_length(self) -> int:
        return _STORED_MONEY if self.money else self.length

    def new_match(self) -> Match:
        """A match on these terms, before its first throw. Raises Illegal for a length that the variant lacks."""
        return Match.new(self.variant, self.length, money=self.money)

    def with_variant(self, variant: Variant) -> "Terms":
        """Return the terms for another game. The length is kept only if both count their points alike."""
        length = self.length if variant.lengths == self.variant.lengths else SINGLE_GAME
        return self._replace(variant=variant, length=length, money=self.money and variant.has_money_play)

    def with_length(self, length: int = SINGLE_GAME, *, money: bool = False) -> "Terms":
        return self._replace(length=length, money=money)

    @property
    def has_clock(self) -> bool:
        return self.pace in TIME_CONTROLS

    def without_clock(self) -> "Terms":
        return self._replace(pace="live") if self.has_clock else self
