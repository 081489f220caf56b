"""What the web board shows besides matches: a review to step through, or a puzzle. An address has its name."""

import re

from .puzzles.deck import PuzzleRow

_NAME = re.compile(r"review-([0-9]{1,9})|puzzle-([0-9]{1,9})-([0-9]{1,6})")


def review_name(review_id: int) -> str:
    return f"review-{review_id}"


def puzzle_name(puzzle: PuzzleRow) -> str:
    return f"puzzle-{puzzle.id}-{puzzle.answers}"


def read_name(name: str | None) -> tuple[int, ...]:
    """A review's id, or a puzzle's with how often it had been answered. Nothing for any other name."""
    found = _NAME.fullmatch(name or "")
    return tuple(int(number) for number in found.groups() if number) if found else ()
