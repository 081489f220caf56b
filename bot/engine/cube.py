"""The doubling cube."""

from typing import NamedTuple

HIGHEST = 64


class Cube(NamedTuple):
    """The stake, and the seat that alone may raise it: None while the cube is in the middle."""

    value: int = 1
    owner: int | None = None

    def taken_by(self, seat: int) -> "Cube":
        """The cube after this seat takes a double."""
        return Cube(self.value * 2, seat)
