"""A turn's steps as one short word, such as `8-5.6-5`, for a button to carry."""

import re
from collections.abc import Sequence

from bot.engine import Step


def steps_word(steps: Sequence[Step]) -> str:
    return ".".join(f"{step.source}-{step.target}" for step in steps)


def read_steps(word: str) -> list[tuple[int, int]]:
    """Each step's source and target."""
    return [(int(source), int(target)) for source, target in re.findall(r"(\d+)-(\d+)", word)]
