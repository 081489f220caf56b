"""Turns what the page does into commands and presses, each made by the right player."""

import asyncio
import re
import secrets
from dataclasses import dataclass
from typing import Any, NamedTuple

from cachetools import LRUCache

from bot.adapters.receiving import Inbox
from bot.adapters.web.protocol import Hello, Visitor
from bot.core import profiles
from bot.core.guests import is_guest
from bot.core.people import Chat, Person, Profile
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.account.commands import FORGET
from bot.features.coach import model as coach_model
from bot.features.coach.actions import reviews
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.i18n.language import Language, language
from bot.i18n.text import Span, Style, Text
from bot.messaging import registry
from bot.messaging.platform import Command, Outage, Press, Request, RequestHandler, Upload
from bot.messaging.screen import Screen
from bot.messaging.typed import implied_command, parse_command

from . import players
from .players import DeviceSettings, owner_of, people_in
from .rooms import PLATFORM, LocalPlatform, LocalReply, Room

_MENTION = re.compile(r"@\S+")
_NAMES_KEPT = 100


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
    settings: DeviceSettings
    t: Language

    @property
    def chat(self) -> Chat:
        return self.room.chat(self.t.code)


class PressResult(NamedTuple):
    notes: list[Text]
    player: Person
    """Whose press it was."""
    forgotten: str | None = None
    """The name of the player whom the press has erased."""


class Visits:
    """Hands the page's actions to the router."""

    def __init__(self, router: RequestHandler, platform: LocalPlatform, store: Store) -> None:
        self._router = router
        self._platform = platform
        self._store = store
        self._open = True
        self._inbox = Inbox()
        self._greeted: set[str] = set()
        self._callers: dict[str, Caller] = {}
        """Who was last at each room."""
        self._names: LRUCache[str, str] = LRUCache(_NAMES_KEPT)
        """The names of recent players, by id."""

    async def visit(self, room: Room, caller: Caller) -> Visit:
        """Work out who is at a room, and remember it for the board's rematch."""
        self._callers[room.name] = caller
        settings = await players.device_settings(self._store)
        people = await people_in(self._store, room, caller.names, settings.language or caller.language)
        self._names.update((person.id, person.name) for person in people)
        if isinstance(caller.speaker, int):
            speaker = people[caller.speaker % len(people)]
        else:
            speaker = next((person for person in people if person.id == caller.speaker), people[0])
        return Visit(room, tuple(people), speaker, settings, language(settings.language, caller.language))

    async def present_in(self, chat: Chat) -> list[Profile]:
        """Those who were last at a room, under their present names, with the speaker first."""
        if chat.id not in self._callers:
            return []
        visit = await self.visit(self._platform.rooms[chat.id], self._callers[chat.id])
        await players.share_settings(self._store, visit.settings, visit.people)
        people = sorted(visit.people, key=lambda person: person != visit.speaker)
        return [await profiles.profile_of(self._store, person) for person in people]

    async def seats_at(self, room: Room) -> tuple[str | None, ...]:
        """The ids of the players of the room's newest match, by seat."""
        board = room.board()
        return (await get_match(self._store, board.screen.turn[0])).players if board and board.screen.turn else ()

    async def authenticate(self, room: Room, hello: Hello) -> Visitor:
        """Admit a page to a room's board. Whoever is at the device plays all but guests in the room's matches."""
        stored, settings = await get_match(self._store, hello.match), await players.device_settings(self._store)
        seated = [await profiles.stored_profile(self._store, each) for each in stored.players if not is_guest(each)]
        if stored.chat.key != room.chat().key or not any(seated):
            raise Refusal("That match belongs to another chat.")
        appearance: dict[str, Any] = {**settings._asdict(), "client_language": hello.language}
        return Visitor(tuple(profile._replace(**appearance) for profile in seated if profile))

    async def reader_of(self, visit: Visit, token: str, name: str) -> Profile:
        """Who opens a review or a puzzle: the owner of the button that leads to it, or else a player of the board."""
        if token:
            profile = await profiles.profile_of(self._store, await self._presser(visit, token))
        else:
            profile = await self._board_reviewer(visit, name)
        appearance: dict[str, Any] = {**visit.settings._asdict(), "client_language": visit.t.code}
        return profile._replace(**appearance)

    async def _board_reviewer(self, visit: Visit, name: str) -> Profile:
        """The board's player who waits for this review, or else the speaker if they played, or else the first seat."""
        store, speaker = self._store, await profiles.profile_of(self._store, visit.speaker)
        own = [player for player in await self.seats_at(visit.room) if not is_guest(player)]
        seats = [await profiles.stored_profile(store, player) for player in own]
        seated = sorted(filter(None, seats), key=lambda profile: profile.id != speaker.id)
        for review_id in coach_model.read_study_name(name)[:1]:
            for profile in seated:
                if await reviews.progress(store, profile.id, review_id) is not None:
                    return profile
        return next(iter(seated), speaker)

    async def _presser(self, visit: Visit, token: str) -> Person:
        """The one whose button it is. Refuses a button of a player whose name has since been replaced."""
        present = {person.id for person in visit.people}
        for player, name in self._names.items():
            if player not in present and registry.is_menu_of(token, player):
                raise Refusal("That belongs to {name}. Put that name back to use it.", name=name)
        return await owner_of(self._store, token, visit.people, visit.speaker)

    async def greet(self, visit: Visit) -> None:
        """Bring back the room's unfinished game, or else say hello, once after each start of the bot."""
        if visit.room.name in self._greeted:
            return
        self._greeted.add(visit.room.name)
        if visit.room.board():
            return
        playing = [person for person in visit.people if await queries.open_here(self._store, person.id, visit.chat)]
        person, command = (playing[0], "board") if playing else (visit.speaker, "start")
        await self._handle(visit, Command(_new_event_id(), person, visit.chat, command))

    async def say(self, visit: Visit, text: str, upload: Upload | None = None) -> None:
        """Send a typed line or a file as the speaker. One with no command means what it would in a DM."""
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
        reply = await self._handle(
            visit, Command(_new_event_id(), person, visit.chat, name, words, other=other, upload=upload)
        )
        for note in reply.release():
            visit.room.post(Screen(note))

    async def press(self, visit: Visit, message_id: str, token: str) -> PressResult:
        """Press a button as the one player whose it is. Its notes are for a toast."""
        try:
            person = await self._presser(visit, token)
        except Refusal as refusal:
            return PressResult([visit.t.refusal(refusal)], visit.speaker)
        reply = await self._handle(visit, Press(_new_event_id(), person, visit.chat, message_id, token))
        return PressResult(reply.release(), person, await self._after_press(visit, person, message_id, token))

    async def _after_press(self, visit: Visit, person: Person, message_id: str, token: str) -> str | None:
        """Clear the room and return the person's name if the press erased them, or else share their settings."""
        if token == FORGET(person.id) and not await profiles.stored_profile(self._store, person.id):
            visit.room.clear(keep=message_id)
            self._names.pop(person.id, None)
            return person.name
        await players.share_changed_settings(self._store, visit.settings, person)
        return None

    async def close(self) -> None:
        """Take no more requests, and wait for those in hand."""
        self._open = False
        await self._inbox.finish()

    def _check_open(self) -> None:
        if not self._open:
            raise Outage("the bot is stopping")

    async def _handle(self, visit: Visit, request: Request) -> LocalReply:
        self._check_open()
        await players.share_settings(self._store, visit.settings, [request.person])
        reply = LocalReply(self._platform, visit.room)
        await asyncio.shield(self._inbox.start(self._router.handle(request, reply)))
        return reply


def _new_event_id() -> str:
    return f"{PLATFORM}:{secrets.token_hex(8)}"
