"""Works through the stored queue of reviews, showing each one's progress and then its result."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial

from bot.computer import Computer
from bot.engine import Refusal
from bot.play import reviewing
from bot.play.club import Club
from bot.play.people import platform_of
from storage import StorageError, players, reviews
from storage.players import PlayerRow
from storage.reviews import RequestRow

from .background import Background
from .boards import quietly
from .language import Language
from .outbox import Outbox, Outcome
from .ports import Chat, MessageGone, Platform
from .scenes import Look
from .screen import Screen
from .screens.review import ReviewPages

log = logging.getLogger(__name__)

_PROGRESS_SECONDS = 5
_PROGRESS_SECONDS_WHERE_LIMITED = 20
_BAR = 10


def progress_screen(t: Language, done: int = 0, total: int = 1) -> Screen:
    filled = _BAR * done // total
    return Screen(
        t.text(
            "Reviewing the match… {bar} {share}", bar="▰" * filled + "▱" * (_BAR - filled), share=f"{done / total:.0%}"
        )
    )


class ReviewDesk:
    """One review runs at a time, and nobody gets two in a row while another player waits."""

    def __init__(
        self, club: Club, computer: Computer, platforms: Mapping[str, Platform], outbox: Outbox, background: Background
    ) -> None:
        self._club = club
        self._computer = computer
        self._platforms = platforms
        self._outbox = outbox
        self._background = background
        self._in_hand: set[int] = set()
        self._wake = asyncio.Event()
        self._last_player: str | None = None

    def wake(self) -> None:
        self._wake.set()

    async def announce(self, request: RequestRow, posting: Awaitable[str]) -> None:
        """Note the message that will show a new request's progress, and then start on it."""
        self._in_hand.add(request.id)
        try:
            message = await posting
            async with self._club.db.statement() as session:
                await reviews.change_request(session, request, request._replace(message=message))
        finally:
            self._in_hand.discard(request.id)
            self.wake()

    async def run(self) -> None:
        while True:
            self._wake.clear()
            try:
                queue = [
                    request
                    for request in await reviews.requests(self._club.db.reader)
                    if request.id not in self._in_hand and platform_of(request.chat) in self._platforms
                ]
                if queue:
                    await self._serve(min(queue, key=lambda request: request.player == self._last_player))
                else:
                    await self._wake.wait()
            except StorageError as error:
                log.warning("reviews must wait: %s", error)
                await asyncio.sleep(_PROGRESS_SECONDS)

    async def _serve(self, request: RequestRow) -> None:
        self._last_player = request.player
        profile = await players.get(self._club.db.reader, request.player) or PlayerRow(request.player, "")
        look = Look.stored(profile.theme, profile.home_left, profile.language, profile.client_language)
        try:
            screen = await self._review(request, look)
        except StorageError:
            raise
        except Refusal as refusal:
            screen = Screen(look.t.refusal(refusal))
        except Exception:
            log.exception("review %d failed", request.review_id)
            screen = Screen(look.t.text("The review failed. Please try again."))
        self._in_hand.add(request.id)
        self._background.spawn(self._hand_over(request, screen))

    async def _review(self, request: RequestRow, look: Look) -> Screen:
        row = await reviews.get(self._club.db.reader, request.review_id)
        if row is None:
            raise Refusal("That match no longer exists.")
        if row.result is None:
            result = await self._computer.review(
                await reviewing.record_of(self._club, row), self._progress(request, look)
            )
            row = await reviewing.store_result(self._club, row, result)
        return await (await ReviewPages.load(self._club, row, request.player, look)).screen(0, self._background)

    def _progress(self, request: RequestRow, look: Look) -> Callable[[int, int], None]:
        chat, clock = _chat_of(request), asyncio.get_running_loop().time
        platform, last = self._platforms[chat.platform], clock()
        limited = platform.allowance(chat) and not chat.private
        interval = _PROGRESS_SECONDS_WHERE_LIMITED if limited else _PROGRESS_SECONDS

        def report(done: int, total: int) -> None:
            nonlocal last
            if request.message and clock() - last >= interval:
                last = clock()
                edit = partial(platform.edit, chat, request.message, progress_screen(look.t, done, total))
                self._outbox.submit(chat, ("review", request.id), partial(_show_progress, edit), request.player)

        return report

    async def _hand_over(self, request: RequestRow, screen: Screen) -> None:
        chat = _chat_of(request)
        platform = self._platforms[chat.platform]

        async def show() -> None:
            if request.message:
                with suppress(MessageGone):
                    return await platform.edit(chat, request.message, screen)
            await platform.post(chat, screen)
            return None

        # Under the progress's key, so that a late progress edit can never follow the result.
        await quietly(self._outbox.send(chat, show, key=("review", request.id))[0])
        async with self._club.db.statement() as session:
            await reviews.remove_request(session, request.id)
        self._in_hand.discard(request.id)


def _chat_of(request: RequestRow) -> Chat:
    return Chat.stored(request.chat, request.topic, request.community)


async def _show_progress(edit: Callable[[], Awaitable[None]]) -> Outcome:
    await quietly(edit())
    return Outcome.SENT
