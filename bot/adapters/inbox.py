"""The events that an adapter has in hand, and those that it has already had."""

from collections import OrderedDict

from bot.chat.tasks import Tasks

_REMEMBERED = 2048


class Inbox(Tasks):
    def __init__(self) -> None:
        super().__init__("an event")
        self._seen: OrderedDict[str, None] = OrderedDict()

    def is_repeat(self, event: str) -> bool:
        """A repeat must get no answer at all, which would take the place of the first.

        What changes a match is also checked in its transaction, which holds across restarts.
        """
        if event in self._seen:
            return True
        self._seen[event] = None
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        return False
