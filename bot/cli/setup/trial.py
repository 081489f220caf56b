"""The end of `nardbot setup`: the real bot runs until the host has sent `/start` and pressed a button.

Being the real bot, it also answers any player whose message has been waiting, so that nothing is taken and lost.
"""

import asyncio
from collections.abc import Awaitable, Collection
from typing import Any, TypeVar, cast

from bot.app import App
from bot.config import Settings
from bot.core.people import Chat
from bot.messaging.platform import (
    CannotRun,
    Command,
    DeliveryFailed,
    Outage,
    Platforms,
    Press,
    Reply,
    Request,
    RequestHandler,
    Throttled,
)
from bot.messaging.screen import Screen
from storage import Server, open_database, uptime
from storage.backends import sqlite_files

_Result = TypeVar("_Result")

_CONNECTED, _STARTED, _GREETED, _PRESSED, _ANSWERED = _STEPS = (
    "the bot is connected",
    "your /start arrived",
    "the bot's answer was posted",
    "your press arrived",
    "the answer to it was posted",
)


class _Progress:
    """How far the trial has come on one platform."""

    def __init__(self, platform: str) -> None:
        self.name = platform.title()
        self.left = list(_STEPS)
        self.starters: set[str] = set()
        self.ended = asyncio.Event()
        self.has_failed = False

    def reach(self, step: str, advice: str = "") -> None:
        if step in self.left and not self.ended.is_set():
            del self.left[: self.left.index(step) + 1]
            print(f"ok    {self.name}: {step}. {advice}".rstrip(), flush=True)
            if not self.left:
                self.ended.set()

    def fail(self, reason: str) -> None:
        if not self.ended.is_set():
            print(f"FAIL  {self.name}, before {self.left[0].replace(' is ', ' was ')}: {reason}", flush=True)
            self.has_failed = True
            self.ended.set()


class _WatchedReply:
    """A `Reply` that notes whether the platform has taken its messages."""

    def __init__(self, reply: Reply, progress: _Progress, step: str, advice: str = "") -> None:
        self._reply = reply
        self._progress = progress
        self._step = step, advice

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reply, name)

    async def post(self, chat: Chat, screen: Screen) -> str:
        return await self._watch(self._reply.post(chat, screen))

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        await self._watch(self._reply.edit(chat, message, screen))

    async def _watch(self, sending: Awaitable[_Result]) -> _Result:
        try:
            result = await sending
        except DeliveryFailed as failure:
            if not isinstance(failure, Outage | Throttled):  # Those are logged, and tried again.
                self._progress.fail(f"it answered: {failure}")
            raise
        self._progress.reach(*self._step)
        return result


class _WatchedHandler:
    """A `RequestHandler` that passes everything on to the router, and notes the trial's steps."""

    def __init__(self, router: RequestHandler, platforms: Platforms, progress: dict[str, _Progress]) -> None:
        self._router = router
        self._platforms = platforms
        self._progress = progress

    def __getattr__(self, name: str) -> Any:
        return getattr(self._router, name)

    async def outage(self, platform: str, *, down: bool) -> None:
        if down:
            # It may mean that the token's own bot is running elsewhere, whose updates must be left alone.
            for progress in self._progress.values():
                progress.fail(f"the connection to {platform.title()} failed, for the reason logged here.")
        else:
            links = self._platforms[platform]
            where = (
                f"Invite it with {links.install_link}" if links.install_link else f"Open {links.start_link('hello')}"
            )
            self._progress[platform].reach(_CONNECTED, f"{where} and send it /start.")
        await self._router.outage(platform, down=down)

    async def handle(self, request: Request, reply: Reply) -> None:
        progress = self._progress[request.chat.platform]
        if isinstance(request, Command) and request.name == "start" and not request.person.anonymous:
            progress.starters.add(request.person.id)
            progress.reach(_STARTED)
            reply = cast(Reply, _WatchedReply(reply, progress, _GREETED, "Press one of its buttons."))
        elif isinstance(request, Press) and request.person.id in progress.starters:
            progress.reach(_PRESSED)
            reply = cast(Reply, _WatchedReply(reply, progress, _ANSWERED))
        await self._router.handle(request, reply)


async def is_bot_running(settings: Settings) -> bool:
    if isinstance(settings.database, Server):
        async with open_database(settings.database) as db:
            return await uptime.has_live_process(db.reader)
    try:
        with sqlite_files.held(settings.database):
            return False
    except sqlite_files.InUse:
        return True


def run(settings: Settings, platforms: Collection[str], seconds: float) -> int:
    """Run the bot on these platforms for so many seconds at most, and return on how many the trial failed."""
    progress = {platform: _Progress(platform) for platform in platforms}
    print(f"It waits up to {seconds} s. Ctrl-C skips the rest.", flush=True)
    try:
        asyncio.run(_serve(settings, progress, seconds))
    except KeyboardInterrupt:
        print("\nThe rest of the trial is skipped.")
    return sum(each.has_failed for each in progress.values())


async def _serve(settings: Settings, progress: dict[str, _Progress], seconds: float) -> None:
    unused = {f"{platform}_token": None for platform in ("discord", "telegram") if platform not in progress}
    async with App(settings.model_copy(update=unused)) as app:
        handler = cast(RequestHandler, _WatchedHandler(app.router, app.platforms, progress))
        serving = asyncio.create_task(app.serve(app.platform_adapters(handler)))
        ended = asyncio.create_task(_until_ended(progress.values()))
        try:
            await asyncio.wait((serving, ended), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            error = serving.exception() if serving.done() else None
            if error and not isinstance(error, CannotRun):
                raise error
            for each in progress.values():
                each.fail(str(error or f"the {seconds} s ran out."))
        finally:
            for each in progress.values():
                each.ended.set()
            serving.cancel()
            await asyncio.wait((serving, ended))


async def _until_ended(progress: Collection[_Progress]) -> None:
    for each in progress:
        await each.ended.wait()
