"""A small memory of what interactions have told us."""

import time
from collections import OrderedDict
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Recent(Generic[K, V]):
    """The newest entries, each for a limited time."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[K, tuple[V, float]] = OrderedDict()

    def put(self, key: K, value: V, until: float = float("inf")) -> None:
        """Keep a value until that reading of `time.monotonic`, or until newer ones push it out."""
        self._entries[key] = value, until
        self._entries.move_to_end(key)
        if len(self._entries) > self._size:
            self._entries.popitem(last=False)

    def get(self, key: K) -> V | None:
        entry = self._entries.get(key)
        return entry[0] if entry and time.monotonic() < entry[1] else None

    def drop(self, key: K) -> None:
        self._entries.pop(key, None)
