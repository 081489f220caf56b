"""All the boards that this process has open, and the limits on them."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from aiohttp import WSMsgType, web
from cachetools import TTLCache
from pydantic import ValidationError

from bot.engine import Refusal
from bot.play.matches import presence
from bot.play.news import Bulletin
from bot.play.store import NoSuchMatch, StorageError, Store
from bot.runtime import metrics
from bot.runtime.bucket import Bucket

from .open_board import OpenBoard
from .orders import Orders
from .protocol import Door, Hello, read_order

log = logging.getLogger(__name__)

LARGEST_MESSAGE = 1024
MOST_BOARDS = 5000
MOST_OF_ONE_PLAYER = 8
MOST_WATCHERS = 200
MOST_STRANGERS = 500
"""Sockets that have yet to say hello. The oldest gives way, so that idle ones cannot keep players out."""
HELLO_SECONDS = 10
HEARTBEAT_SECONDS = 30
BURST, ORDERS_A_SECOND = 40, 8
"""For one player over all their boards. More is not refused, but waits."""
_PHRASE_COST = 8

_Key = TypeVar("_Key")


class Boards:
    def __init__(self, store: Store, orders: Orders) -> None:
        self._store = store
        self._orders = orders
        self.watched: dict[int, list[OpenBoard]] = defaultdict(list)
        """The boards that want news of each match: its own, and those that wait for it as their rematch."""
        self._by_player: dict[str, list[OpenBoard]] = defaultdict(list)
        self._requests: dict[web.WebSocketResponse, web.Request] = {}
        self._strangers: dict[web.WebSocketResponse, web.Request] = {}
        self._present: set[tuple[int, int]] = set()
        self._allowances: TTLCache[str, Bucket] = TTLCache(2 * MOST_BOARDS, ttl=60)

    def hear(self, bulletin: Bulletin) -> None:
        for stored in bulletin.matches.values():
            for board in self.watched.get(stored.id, ()):
                board.hear(stored if stored.id == board.match_id else None)

    async def pace(self, player: str, cost: int = 1) -> None:
        bucket = self._allowances[player] = self._allowances.get(player) or Bucket(BURST, ORDERS_A_SECOND)
        wait = bucket.wait_for(cost)
        for _ in range(cost):
            bucket.spend()
        if wait:
            await asyncio.sleep(wait)

    def hang_up(self) -> None:
        """The pages come back by themselves, to this process or another."""
        for request in [*self._requests.values()]:
            _drop(request)

    async def serve(self, request: web.Request, door: Door) -> web.WebSocketResponse:
        if len(self._requests) - len(self._strangers) >= MOST_BOARDS:
            raise web.HTTPServiceUnavailable(text="Too many boards are open.")
        socket = web.WebSocketResponse(
            timeout=1, heartbeat=HEARTBEAT_SECONDS, compress=False, max_msg_size=LARGEST_MESSAGE
        )
        try:
            await socket.prepare(request)
        except ConnectionError:
            raise web.HTTPRequestTimeout(text="The page has stopped waiting.") from None
        self._requests[socket] = request
        try:
            board = OpenBoard(request, socket, await self._hello(socket, request), door, self._store, self._orders)
            await self._attend(board, socket)
        except (TimeoutError, ConnectionError):
            _drop(request)
        except ValidationError:
            await socket.close(code=1008, message=b"That is not the board's protocol.")
        except StorageError as error:
            log.warning("a web board must reconnect: %s", error)
        finally:
            del self._requests[socket]
        return socket

    async def _hello(self, socket: web.WebSocketResponse, request: web.Request) -> Hello:
        self._strangers[socket] = request
        if len(self._strangers) > MOST_STRANGERS:
            _drop(self._strangers.pop(next(iter(self._strangers))))
        try:
            async with asyncio.timeout(HELLO_SECONDS):
                first = await socket.receive()
        finally:
            self._strangers.pop(socket, None)
        return Hello.model_validate_json(first.data if first.type is WSMsgType.TEXT else "")

    async def _attend(self, board: OpenBoard, socket: web.WebSocketResponse) -> None:
        with _listed(self.watched, board.match_id, board):
            try:
                player = (await board.admit())[0].profiles[0].id
                if not board.seats and len(self.watched[board.match_id]) > MOST_WATCHERS:
                    raise Refusal("Too many are watching this match. You can follow it in the chat.")
            except Refusal as refusal:
                await board.bid_farewell(refusal)
                return
            await self.pace(player)
            with _listed(self._by_player, player, board), metrics.WEB_BOARDS.track_inprogress():
                for oldest in self._by_player[player][:-MOST_OF_ONE_PLAYER]:
                    oldest.turn_away(Refusal("You have too many boards open, so this one has closed."))
                await self._converse(board, player, socket)

    async def _converse(self, board: OpenBoard, player: str, socket: web.WebSocketResponse) -> None:
        tasks: list[asyncio.Task[None]] = []
        try:
            await self._note_presence(board)
            tasks += map(
                asyncio.create_task,
                (board.keep_telling(partial(_listed, self.watched, board=board)), self._listen(board, player, socket)),
            )
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            board.in_sight = False
            await self._note_presence(board)

    async def _listen(self, board: OpenBoard, player: str, socket: web.WebSocketResponse) -> None:
        async for message in socket:
            order = read_order(message.data if message.type is WSMsgType.TEXT else "")
            await self.pace(player, _PHRASE_COST if order.do == "say" else 1)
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
