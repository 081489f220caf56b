"""The whole bot in this process, on the real libraries and both stand-ins, with the test's own clock and dice."""

import asyncio
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from types import SimpleNamespace
from unittest import mock

from bot.config import Settings
from renderer import draw_board
from tests.chatrig import DiscordRig, LoopThread, TelegramRig, redirected
from tests.patience import PATIENCE
from tests.world import World

from .reading import seat_to_act

_STEPS_TO_A_REQUEST = 20
"""More turns of the event loop than lie between an allowance coming free and its request beginning."""


_drawn_once = lru_cache(maxsize=256)(draw_board)
"""Most tests show the same few boards."""


class _Served(World):
    """The conversation's own harness, with the adapters in place of its platforms in memory."""

    def __init__(self, settings, computer):
        super().__init__(settings.database, computer)
        self.settings, self.platforms, self.handled = settings, {}, 0

    async def __aenter__(self):
        await super().__aenter__()
        handle = self.app.router.handle

        async def counted(request, reply):
            if self.patient:
                self.app.router.flood.forgive(request.person.id)
            await handle(request, reply)
            self.handled += 1

        self.app.router.handle = counted
        self.serving = asyncio.create_task(self.app.serve(self.app.platform_adapters()))
        self._stack.push_async_callback(self._stop_serving)
        return self

    async def _stop_serving(self):
        self.serving.cancel()
        with suppress(asyncio.CancelledError):
            await self.serving


class Stage:
    """Anything that the bot logs as an error fails the test, and so does a refused request that was not `excused`."""

    def __init__(self, folder, computer=None, rationed=False, **more_settings):
        limits = (20, 60, 30) if rationed else (None, None, None)
        self.discord, self.telegram = self.rigs = DiscordRig(), TelegramRig(*limits)
        settings = Settings(
            database=folder / "nardbot.db",
            discord_token=self.discord.token,
            telegram_token=self.telegram.token,
            telegram_group_rate=limits[0] or 1e6,
            telegram_private_rate=limits[1] or 1e6,
            telegram_per_second=limits[2] or 1e6,
            **more_settings,
        )
        self.world = _Served(settings, computer)
        self.world.dice.script = [(3, 1), (6, 5)]
        self._hurried = 0.0
        self._stopped_at = None

    def __enter__(self):
        with ExitStack() as stack:
            for rig in self.rigs:
                stack.enter_context(rig)
            stack.enter_context(redirected(*self.rigs))
            # The adapter's tokens must age with the stand-in's.
            stack.enter_context(
                mock.patch("bot.adapters.discord.platform.time", SimpleNamespace(monotonic=self.discord.now))
            )
            # On a busy machine, a press would be given a blank answer in place of its toast.
            stack.enter_context(mock.patch("bot.adapters.telegram.platform.PATIENCE", PATIENCE))
            # Artwork is painted when it is first wanted. The tests that start a process paint it in advance.
            stack.enter_context(mock.patch("bot.app.warm_up", mock.AsyncMock()))
            stack.enter_context(mock.patch("bot.features.match.screens.board.draw_board", _drawn_once))
            self.thread = stack.enter_context(LoopThread())
            self.thread.loop.time = lambda: (self._stopped_at or time.monotonic()) + self._hurried
            self.run(self.world.__aenter__())
            stack.callback(lambda: self.run(self.world.__aexit__()))
            self._wait_until_up()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self.stop()
        # Only by trying does the bot learn that a message is too old to delete, or that someone has left a server.
        learnt = "can't be deleted", "Unknown Member"
        refused = [call for rig in self.rigs for call in rig.errors if not any(each in call.error for each in learnt)]
        assert not refused, refused

    def stop(self):
        self._stack.close()

    def run(self, coroutine):
        return self.thread.run(coroutine, timeout=PATIENCE)

    def settle(self):
        self.run(self.world.settle())

    def settle_in_haste(self):
        """Without waiting out allowances and back-offs: time is hurried whenever the outbox waits for nothing else."""

        async def settle(outbox):
            settled = asyncio.create_task(self.world.settle())
            while not (await asyncio.wait([settled], timeout=0.002))[0]:
                if not outbox.idle and not outbox.is_sending:
                    self._hurried += 0.25
                    self.telegram.advance(0.25)
            settled.result()

        self.run(settle(self.world.app.outbox))

    def act(self, rig, action):
        """Do something as a user, and wait for all that follows from it."""
        before = self.world.handled
        result = action()
        rig.wait_for(lambda: self.world.handled > before)
        if self.world.patient:
            self.settle()
        return rig.answered(result, wait=bool(result.event))

    def wait(self, seconds):
        """Let time pass for deadlines, and for the platforms' tokens."""
        for rig in self.rigs:
            rig.advance(seconds)
        self.run(self.world.wait(seconds))

    def hurry(self, seconds):
        """Let time pass for allowances and back-offs, which go by the event loop's clock."""
        self._hurried += seconds
        self.telegram.advance(seconds)
        self.run(asyncio.sleep(0.002) if self._stopped_at is None else self._finish_sending())

    @contextmanager
    def clock_stopped(self):
        """Within this, the event loop's time and Telegram's pass only by `hurry`, and actions do not settle."""
        wall = time.time()
        self._stopped_at, self.telegram.clock, self.world.patient = time.monotonic(), lambda: wall, False
        try:
            yield
        finally:
            self._stopped_at, self.telegram.clock = None, time.time

    async def _finish_sending(self):
        """Wait for the messages that may go at this moment. A stopped clock would never end a sleep."""
        while True:
            for _ in range(_STEPS_TO_A_REQUEST):
                await asyncio.sleep(0)
            if not self.world.app.outbox.is_sending:
                return
            await asyncio.to_thread(time.sleep, 0.002)

    def restart(self, down_for=0):
        for rig in self.rigs:
            rig.advance(down_for)
        self.run(self.world._stack.aclose())
        self.discord.ready = self.telegram.ready = False
        self.run(self.world.restart(down_for))
        self._wait_until_up()

    def excuse(self, rig):
        """The reasons of the requests refused so far, which then do not fail the test."""
        reasons, rig.errors = [call.error for call in rig.errors], []
        return reasons

    def near_the_end(self):
        """Put the newest match where the first player's 2-1 wins, by `2→off 1→off` and Done."""
        self.run(self.world.set_position("2:1 1:1 / 6:5 5:5", (2, 1)))

    def player(self, rig, name, chat="club", **settings):
        rig.user(name, **settings)
        return Player(self, rig, name, chat)

    def _wait_until_up(self):
        for rig in self.rigs:
            rig.wait_for(lambda rig=rig: rig.ready)
        self.settle()


class Player:
    """Someone in a chat."""

    def __init__(self, stage, rig, name, chat):
        self.stage, self.rig, self.name, self.chat = stage, rig, name, chat

    @property
    def dm(self):
        return self.at(f"dm:{self.name}")

    def at(self, chat):
        return Player(self.stage, self.rig, self.name, chat)

    @property
    def messages(self):
        return self.rig.messages(self.chat, self.name)

    @property
    def boards(self):
        return [message for message in self.messages if message.image and "⚫" in message.text]

    @property
    def board(self):
        return self.boards[-1]

    def sees(self, *words, **how):
        return self.rig.see(self.chat, *words, as_user=self.name, **how)

    def say(self, name, /, **options):
        """Give a command. Returns the newest message that the player then sees, if there is one."""
        self.stage.act(self.rig, lambda: self.rig.command(self.name, self.chat, name, wait=False, **options))
        return next(reversed(self.messages), None)

    def press(self, label, message=None):
        """Press a button of `message`, by default the newest that has it."""
        message = message or self.sees(where=lambda message: message.button(label))
        return self.stage.act(self.rig, lambda: self.rig.press(self.name, message, label, wait=False))


def start_match(challenger, opponent, **terms):
    """The challenger is to play 3-1."""
    challenger.say("play", opponent=opponent.name, **terms)
    opponent.press("Accept")
    assert seat_to_act(challenger.board) == 0


def bear_off(winner):
    """End the newest match's game by its first player's own taps."""
    winner.stage.near_the_end()
    winner.press("2→off 1→off")
    winner.press("Done")
