"""How a feature lets the features above it take part in something, without importing them."""

from bisect import insort
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

_Function = TypeVar("_Function")


class Hook(Generic[_Function]):
    """A list of functions that others add to. Its owner loops over it, to announce an event or to collect parts."""

    def __init__(self) -> None:
        self._functions: list[tuple[int, _Function]] = []

    def add(self, order: int = 0) -> Callable[[_Function], _Function]:
        """Return a decorator that adds a function. Those of a lower order come first."""

        def register(function: _Function) -> _Function:
            insort(self._functions, (order, function), key=lambda entry: entry[0])
            return function

        return register

    def __iter__(self) -> Iterator[_Function]:
        return (function for _, function in self._functions)
