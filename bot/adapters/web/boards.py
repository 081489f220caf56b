"""All the boards that this process has open, and the limits on them."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from aiohttp import WSCloseCode, WSMsgType, web
from aiolimiter import AsyncLimiter
from cachetools import TTLCache
from pydantic import ValidationError

from bot.adapters.listener import count, trust, while_connected
from bot.core import metrics
from bot.core.store import StorageError, Store
from bot.core.tasks import PlayerQueues, QueueFull
from bot.engine import Refusal
from bot.features.match.actions import presence, sign_ins
from bot.features.match.actions.saving import NoSuchMatch
from bot.features.match.model.stored import StoredMatch

from .open_board import OpenBoard, SharedUpdates
from .orders import Orders
from .protocol import Authenticator, Hello, read_order
from .state_sender import presences

log = logging.getLogger(__name__)

LARGEST_MESSAGE = 1024
MOST_BOARDS = 5000
MOST_OF_ONE_PLAYER = 8
MOST_WATCHERS = 200
HELLO_SECONDS = 10
HEARTBEAT_SECONDS = 30
BURST, ORDERS_A_SECOND = 40, 8
"""The limit on one player's orders, over all their boards. Further orders wait."""
_PHRASE_COST = 8
_KEEP_ALIVE_SECONDS = 2

_Key = TypeVar("_Key")


class Boards:
    """Accepts the pages' sockets, passes each change to the boards that follow it, and limits their number and rate."""

    def __init__(self, store: Store, orders: Orders) -> None:
        self._store = store
        self._orders = orders
        self.by_match: dict[int, list[OpenBoard]] = defaultdict(list)
        """The boards that follow each match: its own, and those that wait for it as their rematch."""
        self._by_player: dict[str, list[OpenBoard]] = defaultdict(list)
        self._requests: dict[web.WebSocketResponse, web.Request] = {}
        self._present: set[tuple[int, int]] = set()
        self._limiters: TTLCache[str, AsyncLimiter] = TTLCache(2 * MOST_BOARDS, ttl=60)
        self._queues = PlayerQueues(MOST_BOARDS)
        self._updating: set[asyncio.Task[None]] = set()

    def on_change(self, stored: StoredMatch) -> None:
        """Pass a committed change on to the boards that follow its match."""
        is_shared, watchers = stored.is_live and sign_ins.is_public(stored), []
        for board in self.by_match.get(stored.id, ()):
            if board.match_id != stored.id:
                board.on_change()
            elif board.seats or not is_shared:
                board.on_change(stored)
            else:
                watchers.append(board)
        if watchers:
            self._updating.add(task := asyncio.create_task(self._update_watchers(stored, watchers)))
            task.add_done_callback(self._updating.discard)

    async def _update_watchers(self, stored: StoredMatch, watchers: list[OpenBoard]) -> None:
        """Send a change to all of a match's watchers from one task, building each distinct message once."""
        updates: SharedUpdates = {}
        try:
            present = await presences(self._store, stored.id)
            for board in watchers:
                await board.send_shared(stored, present, updates)
        except StorageError:
            for board in watchers:
                board.on_change(stored)

    async def throttle(self, request: web.Request, player: str, cost: int = 1) -> None:
        """Wait until a new request fits the player's rate. Raises QueueFull, or ConnectionError if the caller goes."""
        async with while_connected(request), self._queues.turn(player):
            await self._spend(request, player, cost)

    async def _spend(self, request: web.Request, player: str, cost: int) -> None:
        limiter = self._limiters[player] = self._limiters.get(player) or AsyncLimiter(BURST, BURST / ORDERS_A_SECOND)
        if limiter.has_capacity(cost):
            await limiter.acquire(cost)
            return
        async with while_connected(request):
            # One by one, or the limiter would let cheaper requests go first for ever.
            for _ in range(cost):
                await limiter.acquire()

    def drop_all(self) -> None:
        """Drop every socket. The pages come back by themselves, to this process or another."""
        for request in [*self._requests.values()]:
            _drop(request)

    async def serve(self, request: web.Request, authenticate: Authenticator) -> web.WebSocketResponse:
        """Serve one page's socket until it closes."""
        socket = web.WebSocketResponse(
            timeout=1, autoping=False, heartbeat=HEARTBEAT_SECONDS, compress=False, max_msg_size=LARGEST_MESSAGE
        )
        try:
            await socket.prepare(request)
        except ConnectionError:
            raise web.HTTPRequestTimeout(text="The page has stopped waiting.") from None
        self._requests[socket] = request
        try:
            board = OpenBoard(request, socket, await _read_hello(socket), authenticate, self._store, self._orders)
            await self._admit_and_run(request, board, socket)
        except (TimeoutError, ConnectionError):
            count(request, "sockets that stalled or were cut off")
            _drop(request)
        except QueueFull:
            count(request, "boards for which there was no room")
            await socket.close(code=WSCloseCode.TRY_AGAIN_LATER)
        except ValidationError:
            count(request, "sockets that did not keep to the protocol")
            await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=b"That is not the board's protocol.")
        except StorageError as error:
            log.warning("a web board must reconnect: %s", error)
        finally:
            del self._requests[socket]
        return socket

    async def _admit_and_run(self, request: web.Request, board: OpenBoard, socket: web.WebSocketResponse) -> None:
        with _listed(self.by_match, board.match_id, board):
            try:
                player = (await board.admit())[0].profiles[0].id
                if not board.seats and sum(not each.seats for each in self.by_match[board.match_id]) > MOST_WATCHERS:
                    raise Refusal("Too many are watching this match. You can follow it in the chat.")
            except Refusal as refusal:
                await board.send_close_reason(refusal)
                return
            await self.throttle(request, player)
            if not trust(request):
                raise QueueFull("I am busy just now. Please try again in a minute.")
            with _listed(self._by_player, player, board), metrics.WEB_BOARDS.track_inprogress():
                for oldest in self._by_player[player][:-MOST_OF_ONE_PLAYER]:
                    oldest.close(Refusal("You have too many boards open, so this one has closed."))
                await self._run(board, player, socket)

    async def _run(self, board: OpenBoard, player: str, socket: web.WebSocketResponse) -> None:
        tasks: list[asyncio.Task[None]] = []
        handling = asyncio.Lock()
        try:
            await self._store_presence(board)
            tasks.append(asyncio.create_task(board.keep_sending(partial(_listed, self.by_match, board=board))))
            tasks.append(asyncio.create_task(self._read_orders(board, player, socket, handling)))
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            # An order that is cut off in its commit would be stored, and never announced to the opponent.
            async with handling:
                for task in tasks:
                    task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            board.in_sight = False
            await self._store_presence(board)

    async def _read_orders(
        self, board: OpenBoard, player: str, socket: web.WebSocketResponse, handling: asyncio.Lock
    ) -> None:
        request = self._requests[socket]
        async for message in socket:
            if message.type in (WSMsgType.PING, WSMsgType.PONG):
                # Not left to aiohttp, which would answer any number of them.
                await self._spend(request, player, 1)
                if message.type is WSMsgType.PING:
                    await socket.pong(message.data)
                continue
            order = read_order(message.data if message.type is WSMsgType.TEXT else "")
            await self._spend(request, player, _PHRASE_COST if order.do == "say" else 1)
            async with handling:
                with _kept_alive(socket):
                    await board.handle(order)
                if order.do == "look":
                    await self._store_presence(board)

    async def _store_presence(self, board: OpenBoard) -> None:
        """Record for each of a board's seats whether any board here has it in sight."""
        for seat in board.seats:
            key = board.match_id, seat
            here = any(
                other.in_sight and seat in other.seats and other.match_id == board.match_id
                for other in self.by_match[board.match_id]
            )
            if here != (key in self._present):
                (self._present.add if here else self._present.discard)(key)
                with suppress(NoSuchMatch):
                    await presence.set_present(self._store, board.match_id, seat, here)


async def _read_hello(socket: web.WebSocketResponse) -> Hello:
    async with asyncio.timeout(HELLO_SECONDS):
        first = await socket.receive()
    return Hello.model_validate_json(first.data if first.type is WSMsgType.TEXT else "")


@contextmanager
def _listed(lists: dict[_Key, list[OpenBoard]], key: _Key, board: OpenBoard) -> Iterator[None]:
    """Keep a board in one of the lists until the block ends."""
    lists[key].append(board)
    try:
        yield
    finally:
        lists[key].remove(board)
        if not lists[key]:
            del lists[key]


def _drop(request: web.Request) -> None:
    """Close a socket without the closing handshake, which a reader that has stalled would never answer."""
    if request.transport:
        request.transport.abort()


@contextmanager
def _kept_alive(socket: web.WebSocketResponse) -> Iterator[None]:
    """Send empty messages while an order is slow, or the page would hang up before it has the answer."""

    async def keep_sending() -> None:
        with suppress(ConnectionError):
            while True:
                await socket.send_json({})
                await asyncio.sleep(_KEEP_ALIVE_SECONDS)

    # Nearly every order is quick, and a timer costs less than a task.
    tasks: list[asyncio.Task[None]] = []
    loop = asyncio.get_running_loop()
    timer = loop.call_later(_KEEP_ALIVE_SECONDS, lambda: tasks.append(loop.create_task(keep_sending())))
    try:
        yield
    finally:
        timer.cancel()
        for task in tasks:
            task.cancel()
