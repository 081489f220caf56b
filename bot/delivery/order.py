"""The messages that one action makes late reach a chat in the order in which it made them so."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from bot.play.people import Chat
from bot.play.work import Job

from .lane import Ticket

_PATIENCE_SECONDS = 1.5
"""A slow request must not hold back a board for long."""


class Spot:
    """One message's place behind the others of its action."""

    def __init__(self, ahead: Sequence["Spot"] = ()) -> None:
        self._ahead = tuple(ahead)
        self._addressed = asyncio.Event()
        self._left = asyncio.Event()
        self._chat: str | None = None
        self._ticket: Ticket | None = None

    async def wait(self, chat: Chat, *, shares_lane: bool) -> None:
        """Until those ahead have been sent to this chat. Where they share a lane, it is enough that they are in it."""
        self._chat = chat.key
        self._addressed.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                for other in self._ahead:
                    await other._addressed.wait()
                    if other._chat == chat.key:
                        await other._left.wait()
                        if other._ticket and not shares_lane:
                            await other._ticket.tried_if_at_once()

    def leave(self, ticket: Ticket | None) -> None:
        self._ticket = ticket
        self._addressed.set()
        self._left.set()


class Order:
    def __init__(self) -> None:
        self._spots: dict[Job, Spot] = {}

    def line_up(self, jobs: Sequence[Job]) -> None:
        """A job that is in line already keeps its place, so no two can wait for each other."""
        ahead: list[Spot] = []
        for job in jobs if len(jobs) > 1 else ():
            ahead.append(self._spots.setdefault(job, Spot(ahead)))

    def take(self, job: Job) -> Spot | None:
        return self._spots.pop(job, None)
