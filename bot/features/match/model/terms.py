"""What a match is played for, and a chat's last choice of it."""

from typing import NamedTuple

from bot.engine import BACKGAMMON, SINGLE_GAME, Match, Variant
from bot.engine.clock import TIME_CONTROLS

from .stored import StoredMatch
from .timers import DEFAULT_PACE

MONEY = -1
"""The length in the terms of a money session, as the settings of chats and clubs store it."""


class Terms(NamedTuple):
    variant: Variant = BACKGAMMON
    length: int = SINGLE_GAME
    pace: str = DEFAULT_PACE
    friendly: bool = False
    """Unrated. It is never remembered as a chat's last choice."""

    @classmethod
    def of(cls, stored: StoredMatch) -> "Terms":
        match = stored.match
        return cls(match.variant, MONEY if match.money else match.length, stored.pace, stored.friendly)

    def new_match(self) -> Match:
        """A match on these terms, before its first throw. Raises Illegal for a length that the variant lacks."""
        return Match.new(self.variant, money=True) if self.length == MONEY else Match.new(self.variant, self.length)

    def with_variant(self, variant: Variant) -> "Terms":
        """A length is kept only among games that count their points alike."""
        alike = variant.has_money_play if self.length == MONEY else variant.lengths == self.variant.lengths
        return self._replace(variant=variant, length=self.length if alike else SINGLE_GAME)

    @property
    def has_clock(self) -> bool:
        return self.pace in TIME_CONTROLS

    def without_clock(self) -> "Terms":
        return self._replace(pace="live") if self.has_clock else self
