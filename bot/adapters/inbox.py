"""The events that an adapter has in hand, and those that it has already had."""

from cachetools import FIFOCache

from bot.core.tasks import Tasks

_REMEMBERED = 2048


class Inbox(Tasks):
    """The tasks that are handling events, and the ids of recent events."""

    def __init__(self) -> None:
        super().__init__("an event")
        self._seen: FIFOCache[str, None] = FIFOCache(_REMEMBERED)

    def is_repeat(self, event: str) -> bool:
        """Note an event, and return whether it has come before.

        A repeat must get no answer, which would replace the first. What changes a match is also checked in its
        transaction, which holds across restarts.
        """
        if event in self._seen:
            return True
        self._seen[event] = None
        return False
