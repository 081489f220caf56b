"""What a match is played for, and a chat's last choice of it."""

from typing import NamedTuple

from bot.engine import BACKGAMMON, SINGLE_GAME, VARIANTS, Variant
from storage import Session, chats

from .club import Club
from .pace import DEFAULT_PACE
from .people import Chat
from .table import Table


class Terms(NamedTuple):
    variant: Variant = BACKGAMMON
    length: int = SINGLE_GAME
    pace: str = DEFAULT_PACE

    @classmethod
    def of(cls, table: Table) -> "Terms":
        return cls(table.match.variant, table.match.length, table.row.pace)

    def with_game(self, variant: Variant) -> "Terms":
        """A length is kept only among games that count their points alike."""
        alike = variant.lengths == self.variant.lengths
        return Terms(variant, self.length if alike else SINGLE_GAME, self.pace)


async def last_terms(club: Club, chat: Chat) -> Terms:
    row = await chats.get(club.db.reader, chat.key)
    return Terms(VARIANTS[row.game], row.length, row.pace or DEFAULT_PACE) if row.game else Terms()


async def remember_terms(session: Session, chat: Chat, terms: Terms) -> None:
    row = await chats.get(session, chat.key)
    await chats.put(session, row._replace(game=terms.variant.name, length=terms.length, pace=terms.pace))
