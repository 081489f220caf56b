"""What both kinds of match file write alike."""

from collections.abc import Sequence

from bot.engine import Step

UNNAMED = ("Player 1", "Player 2")


def one_line(name: str) -> str:
    """A name without line breaks, control characters or runs of spaces."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())


def spell_out(steps: Sequence[Step]) -> str:
    """One word for each die, in the order played, with 25 for the bar and 0 for off."""
    return " ".join(f"{step.source}/{step.target}{'*' * step.captures}" for step in steps)
