"""A review as one player sees it, and the names of studies: the reviews and puzzles that the web board shows."""

import re
from typing import NamedTuple

from bot.computer import Review
from bot.engine import Refusal, Variant
from bot.features.match.screens.phrases import DISCS
from bot.i18n.language import Language

_NAME = re.compile(r"review-([0-9]{1,9})|puzzle-([0-9]{1,9})-([0-9]{1,6})")


class ViewedReview(NamedTuple):
    """A finished review, with the names and seat that depend on its reader."""

    id: int
    review: Review
    variant: Variant
    names: tuple[str, str]
    plates: tuple[str, str]
    """The names for pictures."""
    own_seat: int | None
    """In a file, that of the player with the reader's name, if there is one. None for a club's match of others."""
    against_computer: bool = False
    slips: tuple[Refusal, ...] = ()
    shares_device: bool = False
    """Whether both players were at one device, and so read the review together."""
    is_file: bool = False
    is_counted: bool = False
    """Whether a file's owner has said which player they are, so that it counts in their progress."""

    def filters(self, t: Language) -> dict[int, str]:
        """The seats whose errors can be seen apart from the other's, with their labels."""
        named = {seat: t("{name} only", name=f"{DISCS[seat]} {self.names[seat]}") for seat in (0, 1)}
        if self.own_seat is None:
            return named
        return (named if self.shares_device else {}) | {self.own_seat: t("My errors only")}


def review_name(review_id: int) -> str:
    return f"review-{review_id}"


def read_study_name(name: str | None) -> tuple[int, ...]:
    """The numbers in a study's name: a review's id, or a puzzle's id and its count of answers, or none."""
    found = _NAME.fullmatch(name or "")
    return tuple(int(number) for number in found.groups() if number) if found else ()
