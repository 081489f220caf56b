"""What a match is played for, and a chat's last choice of it."""

from typing import NamedTuple

from bot.engine import BACKGAMMON, SINGLE_GAME, VARIANTS, Variant
from storage import Session, chats

from ..matches.pace import DEFAULT_PACE
from ..matches.stored import StoredMatch
from ..people import Chat
from ..store import Store


class Terms(NamedTuple):
    variant: Variant = BACKGAMMON
    length: int = SINGLE_GAME
    pace: str = DEFAULT_PACE

    @classmethod
    def of(cls, stored: StoredMatch) -> "Terms":
        return cls(stored.match.variant, stored.match.length, stored.pace)

    def with_variant(self, variant: Variant) -> "Terms":
        """A length is kept only among games that count their points alike."""
        alike = variant.lengths == self.variant.lengths
        return Terms(variant, self.length if alike else SINGLE_GAME, self.pace)


async def last_terms(store: Store, chat: Chat) -> Terms:
    row = await chats.get(store.db.reader, chat.key)
    return Terms(VARIANTS[row.variant], row.length, row.pace or DEFAULT_PACE) if row.variant else Terms()


async def remember_terms(session: Session, chat: Chat, terms: Terms) -> None:
    chosen = chats.ChatSettings(chat.key, terms.variant.name, terms.length, terms.pace)
    await chats.put(session, chosen, "variant", "length", "pace")
