"""Creating a match and seating its players."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from bot.engine import Conceded, Match, Refusal
from storage import Session, matches, players, views
from storage.matches import MatchRow
from storage.views import ViewRow

from . import fair_dice
from .board import Board
from .club import Actor, Club, readable
from .endings import cancelled
from .pace import scheduled
from .people import Chat
from .table import Kind, Remark, Status, Table
from .terms import Terms, remember_terms

MOST_OPEN = 20
"""Waiting and live matches of one player."""


class Seating:
    """The steps of starting a match, all within one transaction so that its checks hold when it commits."""

    def __init__(self, club: Club, actor: Actor, session: Session) -> None:
        self.club = club
        self.actor = actor
        self.session = session
        self.displaced: list[int] = []

    async def open_tables(self, player: str) -> list[Table]:
        return readable(await matches.open_of(self.session, player))

    async def make_room(self, player: str, chat: Chat | None = None, *, abandon_computer: bool = False) -> None:
        """Keep a player to one match in a group chat, and to one against the computer in a private chat."""
        tables = await self.open_tables(player)
        for table in tables:
            if chat is None or (table.row.chat, table.row.topic) != (chat.key, chat.topic):
                continue
            if table.row.level and abandon_computer:
                ended = table.after(Conceded(0))
            elif chat.private and not table.row.level:
                continue
            elif table.is_waiting:
                ended = cancelled(self.club, table, Remark.WITHDRAWN)
            else:
                raise Refusal("You already have a match in this chat. See it with /board, or end it with /resign.")
            self.displaced.append((await self.club.store(self.session, table, ended)).id)
        if len(tables) - len(self.displaced) >= MOST_OPEN:
            raise Refusal("You have {most} unfinished matches, which is the limit. See /games.", most=MOST_OPEN)

    async def create(self, kind: Kind, terms: Terms, chat: Chat, **columns: Any) -> Table:
        profile, now = self.actor.profile, self.club.clock.now()
        board = Board(Match.new(terms.variant, terms.length))
        row = MatchRow(
            0,
            Status.WAITING,
            kind,
            terms.pace,
            chat.key,
            chat.topic,
            chat.community_key,
            fair_dice.new_seed(),
            board.dumps(),
            now,
            language=chat.language or profile.language or profile.client_language,
            player0=profile.id,
            name0=profile.name,
            touched0=now,
            **columns,
        )
        await remember_terms(self.session, self.actor.chat, terms)
        row = scheduled(None, Table(row, board), self.club.clock.running()).row
        return Table(await matches.add(self.session, row), board)

    async def show(self, table: Table, chat: Chat, seat: int | None, alert: int | None = None) -> None:
        await views.add(self.session, ViewRow(0, table.id, chat.key, chat.topic, chat.community_key, seat, alert=alert))

    async def begin(self, table: Table, word: str = "") -> Table:
        """Seat the actor across from the challenger, who is told by a new message if they wait in private."""
        actor, given = self.actor, json.loads(table.row.words) | ({self.actor.id: word} if word else {})
        words = {seat: given[player] for seat, player in enumerate((table.row.player0, actor.id)) if player in given}
        for view in await views.of_match(self.session, table.id):
            if view.seat == 0:
                await views.repost(self.session, view.id, alert=0)
        seated = table.changed(
            status=Status.LIVE, player1=actor.id, name1=actor.profile.name, invited=None, words=json.dumps(words)
        )
        return await self.club.store(self.session, table, seated, actor)

    async def join(self, table: Table, private: Chat, word: str = "") -> Table:
        await self.make_room(self.actor.id)
        await self.show(table, private, seat=1)
        return await self.begin(table, word)


@asynccontextmanager
async def open_seating(club: Club, actor: Actor) -> AsyncIterator[Seating]:
    async with club.transaction(actor) as session:
        await players.put(session, actor.profile)
        seating = Seating(club, actor, session)
        yield seating
    for match_id in seating.displaced:
        club.on_change(match_id)
