"""Turns what the page does into the conversation's requests, made by the right player."""

import asyncio
import re
import secrets
from dataclasses import dataclass

from bot.chat.ports import Chat, Command, Listener, Outage, Person, Press, Request, Upload
from bot.i18n.language import Language, language
from bot.i18n.text import Span, Style, Text
from bot.presentation.screen import Screen

from ...inbox import Inbox
from .labels import default_names
from .platform import LocalPlatform, LocalReply
from .rooms import PLATFORM, Room

_COMMAND = re.compile(r"/(\w+)\s*(.*)", re.DOTALL)
_PLAY = re.compile(r"(bar|\d+)\s*[/→-]", re.IGNORECASE)
_MENTION = re.compile(r"@\S+")


@dataclass(frozen=True)
class Visit:
    """Who is at the page: its room, the browser's language, and the names that the players chose."""

    room: Room
    language: str
    names: tuple[str, ...] = ()

    @property
    def chat(self) -> Chat:
        shared = len(self.room.players) > 1
        return Chat(PLATFORM, self.room.name, self.room.name if shared else "", language=self.language)

    @property
    def default_names(self) -> tuple[str, ...]:
        return default_names(language(self.language), len(self.room.players))

    @property
    def people(self) -> list[Person]:
        defaults = self.default_names
        chosen = (*self.names, *[""] * len(defaults))
        return [
            Person(player, name.strip() or default, language=self.language)
            for player, name, default in zip(self.room.players, chosen, defaults, strict=False)
        ]


class Visits:
    def __init__(self, conversation: Listener, platform: LocalPlatform) -> None:
        self._conversation = conversation
        self._platform = platform
        self._open = True
        self._inbox = Inbox()
        self._greeted: set[str] = set()

    async def language_of(self, visit: Visit) -> Language:
        """The page's language: that of the room's first player, who may have chosen another than the browser's."""
        return language(await self._conversation.language_of(visit.people[0]))

    async def greet(self, visit: Visit) -> None:
        """Once after each start of the bot: bring back the room's unfinished game, or else say hello."""
        if visit.room.name in self._greeted:
            return
        self._greeted.add(visit.room.name)
        if visit.room.board():
            return
        for person in visit.people:
            if not (await self._ask(visit, Command(_event(), person, visit.chat, "board"))).refused:
                return
        await self._ask(visit, Command(_event(), visit.people[0], visit.chat, "start"))

    async def say(self, visit: Visit, speaker: int, text: str, upload: Upload | None = None) -> None:
        """A typed line or a file. A bare play means `/move`, a file `/review`, and other text `/help`."""
        people = visit.people
        person = people.pop(speaker % len(people))
        text = text.strip()
        if command := _COMMAND.fullmatch(text):
            name, words = command[1].lower(), command[2]
        elif upload:
            name, words = "review", ""
        else:
            name, words = ("move", text) if _PLAY.match(text) else ("help", "")
        # With only two at the device, any mention can only mean the other.
        other = people[0] if people and _MENTION.search(words) else None
        if other:
            words = _MENTION.sub("", words, count=1).strip()

        self._check_open()
        visit.room.post(Screen((Span(upload.name if upload else text, Style.NAME),)), author=person.name)
        reply = await self._ask(visit, Command(_event(), person, visit.chat, name, words, other=other, upload=upload))
        for note in reply.release():
            visit.room.post(Screen(note))

    async def press(self, visit: Visit, speaker: int, message_id: str, token: str) -> list[Text]:
        """Press a button and return the notes for a toast.

        The press is made by whom the message is waiting for. A button that is refused them may be the other
        player's, as Accept is on one's own challenge, so it is tried as theirs. A move never is.
        """
        screen = message.screen if (message := visit.room.messages.get(message_id)) else Screen(())
        first = screen.actor or visit.room.players[speaker % len(visit.room.players)]
        people = sorted(visit.people, key=lambda person: person.id != first)
        shared = any(button.token == token and not button.gesture for row in screen.rows for button in row)
        refusals = []
        for person in people if shared else people[:1]:
            reply = await self._ask(visit, Press(_event(), person, visit.chat, message_id, token))
            if not reply.refused:
                return reply.release()
            refusals.append(reply.release())
        return refusals[0]

    async def close(self) -> None:
        """Take no more requests, and wait for those in hand."""
        self._open = False
        await self._inbox.finish()

    def _check_open(self) -> None:
        if not self._open:
            raise Outage("the bot is stopping")

    async def _ask(self, visit: Visit, request: Request) -> LocalReply:
        self._check_open()
        reply = LocalReply(self._platform, visit.room)
        await asyncio.shield(self._inbox.start(self._conversation.handle(request, reply)))
        return reply


def _event() -> str:
    return f"{PLATFORM}:{secrets.token_hex(8)}"
