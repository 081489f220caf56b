"""Turns what the page does into the conversation's requests, made by the right player."""

import asyncio
import re
import secrets
from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.adapters.inbox import Inbox
from bot.adapters.web.protocol import Hello, Visitor
from bot.core import profiles
from bot.core.people import Chat, Person, Profile
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.account.commands import FORGET
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.i18n.language import Language, language
from bot.i18n.text import Span, Style, Text
from bot.messaging.platform import Command, Outage, Press, Request, RequestHandler, Upload
from bot.messaging.screen import Screen
from bot.messaging.typed import implied_command, parse_command

from . import shared_settings
from .buttons import owner_of
from .platform import LocalPlatform, LocalReply
from .players import people_in
from .rooms import PLATFORM, Room
from .shared_settings import Choices

_MENTION = re.compile(r"@\S+")


class Caller(NamedTuple):
    """What the page says of those at the device."""

    language: str = "en"
    """The browser's, which holds until another is chosen."""
    names: tuple[str, ...] = ()
    speaker: int | str = 0
    """Who types: a player's id, or their place among the names."""


@dataclass(frozen=True)
class Visit:
    """Who is at the page, and how it is to look."""

    room: Room
    people: tuple[Person, ...]
    speaker: Person
    choices: Choices
    t: Language

    @property
    def chat(self) -> Chat:
        return self.room.chat(self.t.code)


class Pressed(NamedTuple):
    notes: list[Text]
    player: Person
    """Whose press it was."""
    forgotten: str | None = None
    """The name of the player whom the press has erased."""


class Visits:
    def __init__(self, router: RequestHandler, platform: LocalPlatform, store: Store) -> None:
        self._conversation = router
        self._platform = platform
        self._store = store
        self._open = True
        self._inbox = Inbox()
        self._greeted: set[str] = set()
        self._callers: dict[str, Caller] = {}
        """Who was last at each room."""

    async def visit(self, room: Room, caller: Caller) -> Visit:
        self._callers[room.name] = caller
        choices = await shared_settings.chosen(self._store)
        people = await people_in(self._store, room, caller.names, choices.language or caller.language)
        if isinstance(caller.speaker, int):
            speaker = people[caller.speaker % len(people)]
        else:
            speaker = next((person for person in people if person.id == caller.speaker), people[0])
        return Visit(room, tuple(people), speaker, choices, language(choices.language, caller.language))

    async def present_in(self, chat: Chat) -> list[Profile]:
        """Those who were last at a room, under their present names, with the speaker first."""
        if chat.id not in self._callers:
            return []
        visit = await self.visit(self._platform.rooms[chat.id], self._callers[chat.id])
        await shared_settings.spread(self._store, visit.choices, visit.people)
        people = sorted(visit.people, key=lambda person: person != visit.speaker)
        return [await profiles.profile_of(self._store, person) for person in people]

    async def seats_at(self, room: Room) -> tuple[str | None, ...]:
        """The ids of the players of the room's newest match, by seat."""
        board = room.board()
        return (await get_match(self._store, board.screen.turn[0])).players if board and board.screen.turn else ()

    async def admit(self, room: Room, hello: Hello) -> Visitor:
        """The door of a room's board. Whoever is at the device plays all the people in the room's own matches."""
        stored, choices = await get_match(self._store, hello.match), await shared_settings.chosen(self._store)
        seated = [await profiles.stored_profile(self._store, player) for player in stored.players]
        if stored.chat.key != room.chat().key or not any(seated):
            raise Refusal("That match belongs to another chat.")
        appearance: dict[str, Any] = {**choices._asdict(), "client_language": hello.language}
        return Visitor(tuple(profile._replace(**appearance) for profile in seated if profile))

    async def reader_of(self, visit: Visit, token: str) -> Profile:
        """Who opens a review or a puzzle: the owner of the button that leads to it, or else the speaker."""
        person = await owner_of(self._store, token, visit.people, visit.speaker)
        appearance: dict[str, Any] = {**visit.choices._asdict(), "client_language": visit.t.code}
        return (await profiles.profile_of(self._store, person))._replace(**appearance)

    async def greet(self, visit: Visit) -> None:
        """Once after each start of the bot: bring back the room's unfinished game, or else say hello."""
        if visit.room.name in self._greeted:
            return
        self._greeted.add(visit.room.name)
        if visit.room.board():
            return
        playing = [person for person in visit.people if await queries.open_here(self._store, person.id, visit.chat)]
        person, command = (playing[0], "board") if playing else (visit.speaker, "start")
        await self._ask(visit, Command(_event(), person, visit.chat, command))

    async def say(self, visit: Visit, text: str, upload: Upload | None = None) -> None:
        """A typed line or a file. One with no command means what it would in a DM."""
        person = visit.speaker
        people = [other for other in visit.people if other != person]
        text = text.strip()
        if command := parse_command(text):
            name, words = command.name, command.words
        else:
            name, words = implied_command(text, has_file=bool(upload))
        # With only two at the device, any mention can only mean the other.
        other = people[0] if people and name != "hint" and _MENTION.search(words) else None
        if other:
            words = _MENTION.sub("", words, count=1).strip()

        self._check_open()
        visit.room.post(Screen((Span(upload.name if upload else text, Style.NAME),)), author=person.name)
        reply = await self._ask(visit, Command(_event(), person, visit.chat, name, words, other=other, upload=upload))
        for note in reply.release():
            visit.room.post(Screen(note))

    async def press(self, visit: Visit, message_id: str, token: str) -> Pressed:
        """Press a button as the one player whose it is. Its notes are for a toast."""
        person = await owner_of(self._store, token, visit.people, visit.speaker)
        reply = await self._ask(visit, Press(_event(), person, visit.chat, message_id, token))
        return Pressed(reply.release(), person, await self._after_press(visit, person, message_id, token))

    async def _after_press(self, visit: Visit, person: Person, message_id: str, token: str) -> str | None:
        if token == FORGET(person.id) and not await profiles.stored_profile(self._store, person.id):
            visit.room.clear(keep=message_id)
            return person.name
        await shared_settings.follow(self._store, visit.choices, person)
        return None

    async def close(self) -> None:
        """Take no more requests, and wait for those in hand."""
        self._open = False
        await self._inbox.finish()

    def _check_open(self) -> None:
        if not self._open:
            raise Outage("the bot is stopping")

    async def _ask(self, visit: Visit, request: Request) -> LocalReply:
        self._check_open()
        await shared_settings.spread(self._store, visit.choices, [request.person])
        reply = LocalReply(self._platform, visit.room)
        await asyncio.shield(self._inbox.start(self._conversation.handle(request, reply)))
        return reply


def _event() -> str:
    return f"{PLATFORM}:{secrets.token_hex(8)}"
