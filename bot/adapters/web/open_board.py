"""One page's socket: its orders are taken in turn, and it is told of each change to its match."""

import asyncio
import hashlib
import logging
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext

from aiohttp import WSMsgType, web
from pydantic_core import to_json

from bot.core import metrics
from bot.core.people import WEB_EVENT, Actor, Chat
from bot.core.store import Repeated, StorageError, Store
from bot.engine import Refusal
from bot.features.match.actions import chats, deadlines, sign_ins
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.web_parts import Json, words
from bot.i18n.language import language
from bot.messaging.appearance import appearance_of

from .catalogue import catalogue
from .orders import Orders
from .protocol import Authenticator, Hello, Order, Visitor
from .state_sender import StateSender, seats_of

log = logging.getLogger(__name__)

STALL_SECONDS = 10
_TAPS = metrics.REQUESTS.labels("web", "tap")


class OpenBoard:
    def __init__(
        self,
        request: web.Request,
        socket: web.WebSocketResponse,
        hello: Hello,
        door: Authenticator,
        store: Store,
        orders: Orders,
    ) -> None:
        self.match_id = hello.match
        self.in_sight = hello.in_sight
        self.seats: tuple[int, ...] = ()
        self.t = language(hello.language)
        self._request = request
        self._socket = socket
        self._hello = hello
        self._door = door
        self._store = store
        self._orders = orders
        self._state_sender = StateSender(store, hello)
        self._stored: StoredMatch | None = None
        self._visitor: Visitor | None = None
        """Who was last admitted."""
        self._stirred = True
        """Whether anything but play has been heard of since the page was last told."""
        self._chat: Chat | None = None
        self._answers: deque[Json] = deque()
        self._farewell: Refusal | None = None
        self._wake = asyncio.Event()

    async def admit(self) -> tuple[Visitor, StoredMatch]:
        """Who is here and what they look at, if they still may."""
        known, self._visitor = self._visitor, None
        visitor = await self._door(self._hello)
        self.t = appearance_of(visitor.profiles[0]).t
        if self._stored is None and visitor.may_watch != self.match_id:
            await sign_ins.match_for(self._store, visitor.profiles[0].id, self.match_id, key="")
        # The last change to a match may be a player's erasure, which comes after its news.
        if self._stored is None or self._stored.has_ended:
            self.hear(await get_match(self._store, self.match_id), wake=False)
        assert self._stored
        sign_ins.require_sight(self._stored, visitor.profiles[0].id, from_its_group=visitor.may_watch == self.match_id)
        self.seats = seats_of(visitor, self._stored)
        self._stirred |= visitor != known
        self._visitor = visitor
        return visitor, self._stored

    def _seated(self) -> tuple[Visitor, StoredMatch] | None:
        """A player need not be admitted again to hear news, since /forget would end the match."""
        if self._visitor and self.seats and self._stored and not self._stored.has_ended:
            return self._visitor, self._stored
        return None

    def hear(self, stored: StoredMatch | None = None, *, wake: bool = True) -> None:
        old = self._stored
        if stored and (old is None or stored.version >= old.version):
            self._stored = stored
        played = old and stored and stored.steps_version > old.steps_version
        only_steps = old and stored and played and _look_alike(old, stored)
        # In another process's news, a phrase may have merged with a play.
        self._stirred |= not (only_steps if self._store.db.shared else played)
        if wake and not (stored and only_steps and stored.match.game.mover not in self.seats):
            self._wake.set()

    def turn_away(self, why: Refusal) -> None:
        self._farewell = why
        self.hear()

    async def keep_telling(self, watch: Callable[[int], AbstractContextManager[None]]) -> None:
        """Until the page is turned away or stalls. `watch` brings news of another match too."""
        with ExitStack() as watching:
            rematch = None
            while not self._farewell:
                self._wake.clear()
                try:
                    await self._tell()
                except Refusal as refusal:
                    self._farewell = refusal
                if rematch != (rematch := self._state_sender.rematch):
                    # It may have been answered before it was watched, so this goes round once more.
                    watching.close()
                    watching.enter_context(watch(rematch) if rematch else nullcontext())
                elif not (self._answers or self._farewell):
                    await self._wake.wait()
        await self.bid_farewell(self._farewell)

    async def _tell(self) -> None:
        """A page that falls behind skips to the newest state. An answer goes with one at least as new as its order."""
        answer = self._answers.popleft() if self._answers else None
        try:
            visitor, stored = self._seated() or await self.admit()
            stirred, self._stirred = self._stirred, False
            message = await self._state_sender.surroundings(visitor, stored) if stirred else {}
            message |= await self._state_sender.news(visitor, stored)
        except StorageError:
            # The page must reconnect, but should know first what became of its order.
            if answer:
                await self._send({"answer": answer})
            raise
        if message or answer is not None:
            await self._send(message | {"answer": answer} if answer else message)
        if "state" in message:
            for seat in self.seats:
                await deadlines.board_delivered(self._store, stored, seat)

    async def bid_farewell(self, why: Refusal) -> None:
        await self._send({"catalogue": catalogue(self.t), "farewell": words(self.t.refusal(why))})

    async def obey(self, order: Order) -> None:
        """Every order is answered, and an idle `look` too, which is how a page learns that its line is alive."""
        answer: Json = {"id": order.id}
        try:
            if order.do == "look":
                self.in_sight, answer, self._visitor = order.in_sight, {}, None
                self.hear(await get_match(self._store, self.match_id))
            else:
                with _TAPS.time():
                    answer |= await self._carry_out(order)
        except Repeated:
            log.debug("an order was sent again")
        except Refusal as refusal:
            answer["refusal"] = words(self.t.refusal(refusal))
        except StorageError as error:
            log.error("the database refused an order: %s", error)
            metrics.FAILURES.labels("database").inc()
            failed = self.t.text("I could not save that, so nothing has changed. Please try again in a moment.")
            answer["refusal"] = words(failed)
        except Exception:
            # Unanswered, the page would send it again for ever.
            log.exception("an order failed")
            metrics.FAILURES.labels("fault").inc()
            failed = self.t.text("Something went wrong on my side. Your matches are safe; please try again.")
            answer["refusal"] = words(failed)
        self._answers.append(answer)
        self._wake.set()

    async def _carry_out(self, order: Order) -> Json:
        visitor, stored = await self.admit()
        if not self.seats:
            raise Refusal("You are watching this match. Start your own with /play.")
        wanted = stored.match.game.to_act if order.seat is None else order.seat
        seat = wanted if wanted in self.seats else self.seats[0]
        profile, *beside = sorted(visitor.profiles, key=lambda profile: profile.id != stored.players[seat])
        if self._chat is None or stored.has_ended:
            self._chat = await chats.chat_of_seat(self._store, stored, seat, self._orders.private_chat)
        # Event ids are kept for days, and must not say who acted.
        event = hashlib.blake2s(f"{self._hello.token}:{order.id}".encode(), digest_size=16).hexdigest()
        actor = Actor(profile, self._chat, WEB_EVENT + event)
        self._state_sender.follows |= order.do in ("rematch", "follow")
        return await self._orders.carry_out(order, actor, stored, next(iter(beside), None))

    async def _send(self, message: Json) -> None:
        text, line = to_json(message), self._request.transport
        # A timer is dear, and a message that leaves the buffer nearly empty never has to wait.
        at_once = line and line.get_write_buffer_size() + len(text) < line.get_write_buffer_limits()[0]
        async with nullcontext() if at_once else asyncio.timeout(STALL_SECONDS):
            await self._socket.send_frame(text, WSMsgType.TEXT)


def _look_alike(old: StoredMatch, new: StoredMatch) -> bool:
    """To all but the mover."""
    return (old.public_version, old.clock) == (new.public_version, new.clock)
