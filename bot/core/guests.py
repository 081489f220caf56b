"""Telling a guest from a player with an account."""

from .people import platform_of

GUEST = "guest"
"""Stands for the platform of someone who has none, and plays by a link."""


def is_guest(player: str | None) -> bool:
    """Whether a player came by a guest link. A guest has no chat, no rating and no engine."""
    return platform_of(player or "") == GUEST
