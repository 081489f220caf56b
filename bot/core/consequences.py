"""Keeping an act to what its question said: the button carries a digest of the consequences that were shown."""

import hashlib

from bot.engine import Refusal


class ConsequencesChanged(Refusal):
    """An act would no longer do what its question said. The handler of its button asks again."""


def digest(*facts: object) -> str:
    """Return a word for a button, which is empty if every fact is. Each fact's `repr` must outlast a restart."""
    return hashlib.blake2s(repr(facts).encode(), digest_size=3).hexdigest() if any(facts) else ""


def require_as_shown(shown: str, now: str) -> None:
    """Refuse an act whose digest is not its question's. Call it in the act's own transaction."""
    if shown != now:
        raise changed()


def changed() -> ConsequencesChanged:
    return ConsequencesChanged(
        "⚠️ Nothing was done, because things have changed since I asked. This is what it would do now."
    )
