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
from bot.features.match.actions import presence
from bot.features.match.actions.saving import NoSuchMatch
from bot.features.match.model.stored import StoredMatch

from .open_board import OpenBoard
from .orders import Orders
from .protocol import Authenticator, Hello, read_order

log = logging.getLogger(__name__)

LARGEST_MESSAGE = 1024
MOST_BOARDS = 5000
MOST_OF_ONE_PLAYER = 8
MOST_WATCHERS = 200
HELLO_SECONDS = 10
HEARTBEAT_SECONDS = 30
BURST, ORDERS_A_SECOND = 40, 8
"""For one player over all their boards. More waits."""
_PHRASE_COST = 8
_KEEP_ALIVE_SECONDS = 2

_Key = TypeVar("_Key")


class Boards:
    def __init__(self, store: Store, orders: Orders) -> None:
        self._store = store
        self._orders = orders
        self.watched: dict[int, list[OpenBoard]] = defaultdict(list)
        """The boards that want news of each match: its own, and those that wait for it as their rematch."""
        self._by_player: dict[str, list[OpenBoard]] = defaultdict(list)
        self._requests: dict[web.WebSocketResponse, web.Request] = {}
        self._present: set[tuple[int, int]] = set()
        self._limiters: TTLCache[str, AsyncLimiter] = TTLCache(2 * MOST_BOARDS, ttl=60)
        self._queues = PlayerQueues(MOST_BOARDS)

    def hear(self, stored: StoredMatch) -> None:
        for board in self.watched.get(stored.id, ()):
            board.hear(stored if stored.id == board.match_id else None)

    async def pace(self, request: web.Request, player: str, cost: int = 1) -> None:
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

    def hang_up(self) -> None:
        """The pages come back by themselves, to this process or another."""
        for request in [*self._requests.values()]:
            _drop(request)

    async def serve(self, request: web.Request, door: Authenticator) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            timeout=1, autoping=False, heartbeat=HEARTBEAT_SECONDS, compress=False, max_msg_size=LARGEST_MESSAGE
        )
        try:
            await socket.prepare(request)
        except ConnectionError:
            raise web.HTTPRequestTimeout(text="The page has stopped waiting.") from None
        self._requests[socket] = request
        try:
            board = OpenBoard(request, socket, await _hello(socket), door, self._store, self._orders)
            await self._attend(request, board, socket)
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

    async def _attend(self, request: web.Request, board: OpenBoard, socket: web.WebSocketResponse) -> None:
        with _listed(self.watched, board.match_id, board):
            try:
                player = (await board.admit())[0].profiles[0].id
                if not board.seats and len(self.watched[board.match_id]) > MOST_WATCHERS:
                    raise Refusal("Too many are watching this match. You can follow it in the chat.")
            except Refusal as refusal:
                await board.bid_farewell(refusal)
                return
            await self.pace(request, player)
            if not trust(request):
                raise QueueFull("I am busy just now. Please try again in a minute.")
            with _listed(self._by_player, player, board), metrics.WEB_BOARDS.track_inprogress():
                for oldest in self._by_player[player][:-MOST_OF_ONE_PLAYER]:
                    oldest.turn_away(Refusal("You have too many boards open, so this one has closed."))
                await self._converse(board, player, socket)

    async def _converse(self, board: OpenBoard, player: str, socket: web.WebSocketResponse) -> None:
        tasks: list[asyncio.Task[None]] = []
        obeying = asyncio.Lock()
        try:
            await self._note_presence(board)
            tasks.append(asyncio.create_task(board.keep_telling(partial(_listed, self.watched, board=board))))
            tasks.append(asyncio.create_task(self._listen(board, player, socket, obeying)))
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            # An order that is cut off in its commit would be stored, and never announced to the opponent.
            async with obeying:
                for task in tasks:
                    task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            board.in_sight = False
            await self._note_presence(board)

    async def _listen(
        self, board: OpenBoard, player: str, socket: web.WebSocketResponse, obeying: asyncio.Lock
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
            async with obeying:
                with _kept_alive(socket):
                    await board.obey(order)
                if order.do == "look":
                    await self._note_presence(board)

    async def _note_presence(self, board: OpenBoard) -> None:
        for seat in board.seats:
            key = board.match_id, seat
            here = any(
                other.in_sight and seat in other.seats and other.match_id == board.match_id
                for other in self.watched[board.match_id]
            )
            if here != (key in self._present):
                (self._present.add if here else self._present.discard)(key)
                with suppress(NoSuchMatch):
                    await presence.set_present(self._store, board.match_id, seat, here)


async def _hello(socket: web.WebSocketResponse) -> Hello:
    async with asyncio.timeout(HELLO_SECONDS):
        first = await socket.receive()
    return Hello.model_validate_json(first.data if first.type is WSMsgType.TEXT else "")


@contextmanager
def _listed(lists: dict[_Key, list[OpenBoard]], key: _Key, board: OpenBoard) -> Iterator[None]:
    lists[key].append(board)
    try:
        yield
    finally:
        lists[key].remove(board)
        if not lists[key]:
            del lists[key]


def _drop(request: web.Request) -> None:
    """Without the closing handshake, which a reader that has stalled would never answer."""
    if request.transport:
        request.transport.abort()


@contextmanager
def _kept_alive(socket: web.WebSocketResponse) -> Iterator[None]:
    """Send empty messages while an order is slow, or the page would hang up before it has the answer."""

    async def keep_sending() -> None:
        with suppress(ConnectionError):
            while True:
                await asyncio.sleep(_KEEP_ALIVE_SECONDS)
                await socket.send_json({})

    sending = asyncio.create_task(keep_sending())
    try:
        yield
    finally:
        sending.cancel()
