"""The whole bot under a platform that lives in memory, for tests that read as transcripts."""

import asyncio
import logging
import tempfile
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from random import Random
from uuid import uuid4

from bot.app import App
from bot.config import Settings
from bot.core.clocks import Lap, Stopwatch
from bot.core.people import Chat, Person
from bot.engine import Declined, Phase, Played, Refusal, Took, parse_position
from bot.engine.referee import with_game
from bot.features.match.actions.saving import get_match, update_match
from bot.features.match.model import fair_dice
from bot.i18n.text import plain
from bot.messaging.platform import ChatClosed, Command, MessageGone, Press
from bot.messaging.screen import Screen
from storage.backends.sqlite_files import migrate

from .postgres import database_for, secret_file

_LONG_JOBS = {"review", "auto-review", "rollout"}


@dataclass
class Message:
    id: str
    chat: Chat
    screen: Screen
    pinged: list
    edits: int = 0

    @property
    def text(self):
        return plain(self.screen.text)

    @property
    def rows(self):
        return [[button.label for button in row] for row in self.screen.rows]

    @property
    def buttons(self):
        return [button for row in self.screen.rows for button in row]

    @property
    def labels(self):
        return [button.label for button in self.buttons]

    @property
    def scene(self):
        return self.screen.picture.scene

    def token(self, label):
        """Of the button with this label, or else of the only one that contains it."""
        found = [b for b in self.buttons if b.label == label] or [b for b in self.buttons if label in b.label]
        assert len(found) == 1, f"{label!r} among {self.labels}"
        return found[0].token


def check_limits(screen, most_rows):
    """The tighter of the two platforms' limits."""
    buttons = [button for row in screen.rows for button in row]
    assert 0 < len(plain(screen.text).encode("utf-16-le")) // 2 <= (1024 if screen.picture or screen.file else 1800)
    assert len(screen.rows) <= most_rows
    assert all(1 <= len(row) <= 5 for row in screen.rows)
    assert all(1 <= len(button.label) <= 80 and len(button.token.encode()) <= 64 for button in buttons)
    assert len({button.token for button in buttons}) == len(buttons)
    assert screen.picture is None or 0 < len(screen.picture.alt) <= 1024


class MemoryPlatform:
    has_board_beside = False
    install_link = None

    def __init__(self, name, most_rows):
        self.name, self.most_rows, self.shows_privately = name, most_rows, name == "discord"
        self.messages, self.admins, self.closed = {}, set(), set()
        self.rate, self.faults, self.requests = None, [], 0

    def rate_limit(self, chat):
        return self.rate

    def start_link(self, payload):
        return f"https://{self.name}.example/{payload}"

    def address_of(self, chat):
        return f"#{chat.id}"

    async def private_chat(self, player):
        return Chat(self.name, f"dm-{player.partition(':')[2]}")

    async def is_admin(self, chat, person):
        return person.id in self.admins

    async def post(self, chat, screen):
        self._receive(chat, screen)
        message = Message(uuid4().hex[:12], chat, screen, [span.mention for span in screen.text if span.mention])
        self.messages[message.id] = message
        return message.id

    async def edit(self, chat, message, screen):
        self._receive(chat, screen)
        if message not in self.messages:
            raise MessageGone
        old = self.messages[message]
        assert screen.picture or not old.screen.picture or chat.is_visited
        self.messages[message] = Message(message, chat, screen, old.pinged, old.edits + 1)

    async def retire(self, chat, message):
        self.messages.pop(message, None)

    def _receive(self, chat, screen):
        self.requests += 1
        if self.faults:
            raise self.faults.pop(0)
        if chat.id in self.closed:
            raise ChatClosed
        check_limits(screen, self.most_rows)


class ThreadedPlatform(MemoryPlatform):
    def __init__(self, name, most_rows):
        super().__init__(name, most_rows)
        self.threads, self.allows_threads = {}, True

    def may_open_thread(self, chat):
        return self.allows_threads

    async def open_thread(self, chat, name):
        if self.faults:
            raise self.faults.pop(0)
        thread = Chat(self.name, f"thread-{len(self.threads) + 1}", chat.community, parent=chat.id)
        self.threads[thread] = name
        return thread


@dataclass
class Answer:
    """What only the asker saw."""

    platform: MemoryPlatform
    notes: list = field(default_factory=list)
    toast: str = ""
    link: str | None = None
    notes_are_free = True

    @property
    def said(self):
        return "\n".join(self.notes)

    async def post(self, chat, screen):
        return await self.platform.post(chat, screen)

    async def edit(self, chat, message, screen):
        await self.platform.edit(chat, message, screen)

    async def note(self, text):
        self.notes.append(plain(text))

    async def confirm(self, text, *, link=None):
        self.toast, self.link = self.toast or plain(text), link


class SimpleComputer:
    """Plays at random, takes every double and accepts no resignation, with no worker process."""

    def __init__(self):
        self.failure = self.refusal = self.prepared = None
        self.compiling = False
        self._random = Random(1)

    async def start(self):
        pass

    async def close(self):
        pass

    def prepare(self, variant):
        self.prepared = variant

    def is_compiling(self, variant):
        return self.compiling

    async def unavailable(self, variant):
        return self.refusal

    async def review(self, record, progress):
        raise Refusal("This computer does not review.")

    async def review_when_idle(self, record):
        return await self.review(record, lambda done, total: None)

    async def decide(self, match, seat, level):
        if self.failure:
            raise self.failure
        if match.game.offer:
            return Declined(seat)
        if match.game.phase is Phase.MOVE:
            return Played(seat, self._random.choice(match.tree.plays).steps)
        return Took(seat) if match.game.phase is Phase.DOUBLED else None


class LoadedDice:
    """Gives each match the rolls in `script`, by their index, and after them ones that depend on `seed` alone."""

    def __init__(self):
        self.script, self.seed = [], "tests"

    def __call__(self, seed, words, index):
        return self.script[index] if index < len(self.script) else fair_dice.roll(self.seed or seed, words, index)


class User:
    """Someone in a chat."""

    def __init__(self, world, person, chat):
        self.world, self.person, self.chat = world, person, chat
        self.id, self.platform = person.id, world.platforms[chat.platform]

    @property
    def dm(self):
        return self.at(Chat(self.chat.platform, f"dm-{self.id.partition(':')[2]}"))

    def at(self, chat):
        return User(self.world, self.person, chat)

    @property
    def messages(self):
        return [
            m for m in self.platform.messages.values() if (m.chat.id, m.chat.topic) == (self.chat.id, self.chat.topic)
        ]

    @property
    def last(self):
        return self.messages[-1]

    @property
    def board(self):
        """The newest board, which a menu may have pushed up."""
        return [message for message in self.messages if message.screen.turn][-1]

    async def say(self, text, other=None, event=None, **more):
        name, _, words = text.removeprefix("/").partition(" ")
        event = event or f"test:{uuid4()}"
        return await self._send(
            Command(event, self.person, self.chat, name, words, other=other and other.person, **more)
        )

    async def press(self, label=None, message=None, token=None, event=None):
        """Press a button of `message`, by default the newest that has it."""
        if message is None:
            if self.world.patient:
                await self.world.settle()  # The web board may have changed what is to be pressed.
            having = [m for m in self.messages if token or any(label in text for text in m.labels)]
            assert having, f"no {label!r} under {self.last.text!r}: {self.last.labels}"
            message = having[-1]
        event = event or f"test:{uuid4()}"
        return await self._send(Press(event, self.person, self.chat, message.id, token or message.token(label)))

    async def _send(self, request):
        answer = Answer(self.platform)
        if self.world.patient:
            self.world.app.router.flood.forgive(self.id)
        await self.world.app.router.handle(request, answer)
        if self.world.patient:
            await self.world.settle()
        return answer


@cache
def _empty_database():
    """Migrating takes longer than most tests do."""
    with tempfile.TemporaryDirectory() as folder:
        migrate(path := Path(folder, "empty.db"))
        return path.read_bytes()


class HandTurned(Stopwatch):
    """The bot is awake for all the time that a test lets pass, and never late, however slow the machine is."""

    def __init__(self, wall):
        super().__init__(wall, lambda: 0)
        self._read = wall()

    def lap(self):
        before, self._read = self._read, self.wall()
        return Lap(self._read - before, 0)


class World(logging.Handler):
    """A running bot with a clock and dice that the test controls. Anything that it logs as an error fails the test."""

    def __init__(self, database, computer=None):
        super().__init__(logging.ERROR)
        self.settings = Settings(database=database_for(database), secret_file=secret_file(database))
        self.computer = computer or SimpleComputer()
        self.platforms = {"discord": ThreadedPlatform("discord", 5), "telegram": MemoryPlatform("telegram", 12)}
        self.dice, self.now, self.errors = LoadedDice(), 1_800_000_000.0, []
        self.auto_review = False
        self.patient = True
        """Whether each request waits for the bot to finish all that follows from it."""

    def stopwatch(self):
        return HandTurned(lambda: self.now)

    def emit(self, record):
        self.errors.append(self.format(record))

    async def __aenter__(self):
        self._stack, database = AsyncExitStack(), self.settings.database
        if isinstance(database, Path) and database.parent.is_dir() and not database.exists():
            database.touch(mode=0o600)
            database.write_bytes(_empty_database())
        self.settings = self.settings.model_copy(update={"auto_review": self.auto_review})
        logging.getLogger().addHandler(self)
        self.app = await self._stack.enter_async_context(App(self.settings, self.stopwatch(), self.dice, self.computer))
        for platform in self.platforms.values():
            self.app.router.connect(platform)
        await self.app.store.uptime.begin_serving()
        await self.settle()
        return self

    async def __aexit__(self, *error):
        await self._stack.aclose()
        logging.getLogger().removeHandler(self)
        assert not self.errors, "\n".join(self.errors[:3])

    async def restart(self, down_for=0):
        await self._stack.aclose()
        self.now += down_for
        await self.__aenter__()

    async def wait(self, seconds):
        """Let time pass while the bot runs."""
        self.now += seconds
        await self.app.store.jobs.sweep()
        await self.settle()

    async def settle(self):
        """Wait for all that is in hand, but for reviews and rollouts."""
        jobs = self.app.store.jobs
        async with asyncio.timeout(120):
            while jobs.is_sweeping or jobs.active.keys() - _LONG_JOBS or not self.app.outbox.idle:
                await asyncio.sleep(0.0005)

    async def until(self, holds, seconds=120):
        async with asyncio.timeout(seconds):
            while not holds():
                await asyncio.sleep(0.01)

    def user(self, name, platform="discord", group="club", display=None, language="en", **more):
        person = Person(f"{platform}:{name}", display or name.capitalize(), name, language, **more)
        return User(self, person, Chat(platform, group, group))

    async def stored(self, match_id=None):
        """The stored match, by default the newest."""
        store = self.app.store
        return await get_match(store, match_id or (await store.db.reader.fetch("SELECT max(id) FROM matches"))[0][0])

    async def set_position(self, position, dice=None, mover=0, has_moved=True, **game):
        """Put the newest match at a position, as if play had led there."""

        def act(stored):
            phase = Phase.MOVE if dice else Phase.ROLL
            at = parse_position(stored.match.variant, position)
            match = with_game(stored.match, position=at, dice=dice, mover=mover, phase=phase, steps=(), **game)
            seats = tuple(seat._replace(has_moved=has_moved or seat.has_moved) for seat in stored.seats)
            return replace(stored.showing(match), seats=seats, public_version=0)

        await update_match(self.app.store, (await self.stored()).id, None, act)
        await self.settle()


async def change_terms(user, *labels):
    """Change the terms of the user's waiting match, through its menu."""
    await user.press("Change terms")
    for label in labels:
        await user.press(label)


async def start_match(challenger, opponent, words=""):
    await challenger.say(f"/play {words}", other=opponent)
    await opponent.press("Accept")


async def win(winner, loser, words=""):
    """A rated match that the loser concedes: a single game of backgammon then pays 1 point."""
    await start_match(winner, loser, words)
    await winner.world.set_position("6:5 5:5 / 6:5 5:5", (2, 1))
    await loser.say("/resign")
    await loser.press("Concede")


async def tap_at_random(users, random):
    """One tap on the newest live board by whoever is to act there. False if there is none."""
    for user in users:
        board = user.board
        if board.screen.actor == user.id:
            live = [button for button in board.buttons if button.enabled and not button.app]
            wanted = [b for b in live if b.token.startswith("1:finish:")] or [b for b in live if _moves_on(b, random)]
            answer = await user.press(message=board, token=random.choice(wanted).token)
            assert not answer.notes, answer.notes
            return True
    return False


def _moves_on(button, random):
    odds = {"undo": 0.05, "double": 0.1, "pass": 0.2, "stakes": 0, "private": 0}
    return random.random() < odds.get(button.token.split(":")[1], 1)


async def play_out(users, random):
    """Tap at random until the match is over, and return the number of taps."""
    taps = 0
    while await tap_at_random(users, random):
        taps += 1
    return taps
