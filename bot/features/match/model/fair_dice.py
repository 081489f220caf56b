"""Dice that can be checked. docs/players/dice.md gives the method, which published proofs depend on."""

import hashlib
import hmac
import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from bot.engine import Dice, Event, Opened, Refusal, Rolled, Unreadable

SHORT_COMMITMENT = 16
"""The digits of it that a board shows."""

_FORMAT = 1
_EVEN_BYTES = 252  # The largest multiple of 6 that a byte can hold; higher ones would favour the low faces.


def new_seed() -> str:
    return secrets.token_hex(32)


def commitment(seed: str) -> str:
    """What is published before the first roll."""
    return hashlib.sha256(seed.encode()).hexdigest()


def roll(seed: str, words: tuple[str, str], index: int) -> Dice:
    """The match's roll number `index`, from 0. An opening throw is one roll, tied or not."""
    faces = (
        byte % 6 + 1
        for block in count()
        for byte in hmac.digest(seed.encode(), f"{words[0]}|{words[1]}|{index}|{block}".encode(), "sha256")
        if byte < _EVEN_BYTES
    )
    return next(faces), next(faces)


def rolls_in(events: Iterable[Event]) -> tuple[Dice, ...]:
    return tuple(event.dice for event in events if isinstance(event, Opened | Rolled))


@dataclass(frozen=True)
class Proof:
    """All that is needed to recompute a finished match's dice."""

    commitment: str
    seed: str
    words: tuple[str, str]
    rolls: tuple[Dice, ...]

    def dumps(self) -> str:
        rolls = " ".join(f"{first}{second}" for first, second in self.rolls)
        fields = {"format": _FORMAT, "commitment": self.commitment, "seed": self.seed, "words": self.words}
        return json.dumps(fields | {"rolls": rolls}, ensure_ascii=False, indent=2) + "\n"

    @classmethod
    def loads(cls, data: bytes) -> "Proof":
        try:
            fields = json.loads(data)
            first, second = fields["words"]
            rolls = tuple((int(one), int(other)) for one, other in fields["rolls"].split())
            texts = [text.encode().decode() for text in (fields["commitment"], fields["seed"], first, second)]
            if fields["format"] != _FORMAT:
                raise Unreadable("This dice proof is in a newer format. Update nardbot.")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Unreadable("This is not a dice proof. Use the file that /fair gives after a match.") from None
        return cls(texts[0], texts[1], (texts[2], texts[3]), rolls)

    def verify(self, published: str | None = None) -> None:
        """Raise a refusal that names the first thing that does not hold."""
        start = self.commitment if published is None else published.strip().rstrip("….").lower()
        if len(start) < SHORT_COMMITMENT or not self.commitment.startswith(start):
            raise Refusal("The proof's commitment is not the one that was published.")
        if commitment(self.seed) != self.commitment:
            raise Refusal("The seed does not match the commitment.")
        for index, rolled in enumerate(self.rolls):
            if (due := roll(self.seed, self.words, index)) != rolled:
                raise Refusal(
                    "Roll {number} was {rolled}, but the seed gives {due}.",
                    number=index + 1,
                    rolled="-".join(map(str, rolled)),
                    due="-".join(map(str, due)),
                )
