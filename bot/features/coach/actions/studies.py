"""What the web board shows besides matches: a review to step through, or a puzzle. An address has its name."""

import re

from bot.core.store import Store
from storage import reviews

_NAME = re.compile(r"review-([0-9]{1,9})|puzzle-([0-9]{1,9})-([0-9]{1,6})")


def review_name(review_id: int) -> str:
    return f"review-{review_id}"


def read_name(name: str | None) -> tuple[int, ...]:
    """A review's id, or a puzzle's with how often it had been answered. Nothing for any other name."""
    found = _NAME.fullmatch(name or "")
    return tuple(int(number) for number in found.groups() if number) if found else ()


async def recent_reviews(store: Store, player: str, count: int) -> list[tuple[str, int | None]]:
    """The name and match of so many of a player's latest reviews, and then the name of their latest file's."""
    played = await reviews.latest_of_matches(store.db.reader, player, count)
    files = [(review_id, None) for review_id, done in await reviews.files_of(store.db.reader, player) if done]
    return [(review_name(review_id), match_id) for review_id, match_id in (*played, *files[-1:])]
