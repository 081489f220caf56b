"""Asking a platform who belongs to a community."""

from typing import Protocol, runtime_checkable


@runtime_checkable
class Members(Protocol):
    """A platform that can confirm a membership."""

    async def name_for_member(self, community: str, player: str) -> str | None:
        """Return the community's name if the player is in it now, or else None. Raises DeliveryFailed."""
