"""One page's socket: its orders are handled in turn, and it is sent each change to its match."""

import asyncio
import copy
import hashlib
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress

from aiohttp import WSMsgType, web
from pydantic_core import to_json

from bot.core import metrics
from bot.core.consequences import ConsequencesChanged
from bot.core.people import WEB_EVENT, Actor, Chat
from bot.core.store import Repeated, StorageError, Store
from bot.engine import Refusal
from bot.features.match.actions import chats, deadlines, sign_ins
from bot.features.match.actions.presence import Presence
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.web_parts import Json, words
from bot.i18n.language import language
from bot.messaging.appearance import appearance_of

from .catalogue import catalogue
from .orders import Orders
from .protocol import Authenticator, Hello, Order, Visitor
from .state_sender import Sent, StateSender

log = logging.getLogger(__name__)

STALL_SECONDS = 10
_WATCHER_CHECK_SECONDS = 60
"""How long a watcher's sign-in is trusted unchecked. A page in sight has it checked sooner, and so does /forget."""
_TAPS = metrics.REQUESTS.labels("web", "tap")

SharedUpdates = dict[Sent, tuple[Sent, bytes]]
"""For one change to a match: by what a watcher had, what they will have and the message that gives it."""


class OpenBoard:
    """A page that has a match open. `Boards` reads its socket, and runs `keep_sending` beside that."""

    def __init__(
        self,
        request: web.Request,
        socket: web.WebSocketResponse,
        hello: Hello,
        authenticate: Authenticator,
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
        self._authenticate = authenticate
        self._store = store
        self._orders = orders
        self._sender = StateSender(store, hello)
        self._stored: StoredMatch | None = None
        self._visitor: Visitor | None = None
        """Who was last admitted."""
        self._admitted_at = 0.0
        self._check_surroundings = True
        """Whether anything but play may have changed since the last message."""
        self._chat: Chat | None = None
        self._answers: deque[Json] = deque()
        self._close_reason: Refusal | None = None
        self._wake = asyncio.Event()
        self._is_sending = True

    async def admit(self) -> tuple[Visitor, StoredMatch]:
        """Return who is here and their match. Refuses a visitor who may not see it, or no longer may."""
        known, self._visitor = self._visitor, None
        visitor = await self._authenticate(self._hello)
        player, from_its_group = visitor.profiles[0].id, visitor.may_watch == self.match_id
        if visitor != known:
            self.t, self._check_surroundings = appearance_of(visitor.profiles[0]).t, True
        if self._stored is None and not from_its_group:
            await sign_ins.match_for(self._store, player, self.match_id, key="")
        # The last change to a match may be a player's erasure, which is not announced.
        if self._stored is None or self._stored.has_ended:
            self.on_change(await get_match(self._store, self.match_id), wake=False)
        assert self._stored
        sign_ins.require_sight(self._stored, player, from_its_group=from_its_group)
        own = [profile.id for profile in visitor.profiles]
        self.seats = tuple([seat for seat, each in enumerate(self._stored.players) if each in own])
        self._visitor, self._admitted_at = visitor, time.monotonic()
        return visitor, self._stored

    def on_change(self, stored: StoredMatch | None = None, *, wake: bool = True) -> None:
        """Take note of the match's newest version, or with None that something about it may have changed."""
        old = self._stored
        if stored and (old is None or stored.version >= old.version):
            self._stored = stored
        played = old and stored and stored.steps_version > old.steps_version
        only_steps = old and stored and played and _same_to_others(old, stored)
        # Another process's announcements of a phrase and of a play may have merged.
        self._check_surroundings |= not (only_steps if self._store.db.shared else played)
        if wake and not (stored and only_steps and stored.match.game.mover not in self.seats):
            self._wake.set()

    def close(self, reason: Refusal) -> None:
        """Have the page told why it closes, once what it is owed has been sent."""
        self._close_reason = reason
        self.on_change()

    async def keep_sending(self, follow: Callable[[int], AbstractContextManager[None]]) -> None:
        """Send changes and answers until the board closes or stalls. `follow` subscribes it to its rematch too."""
        with ExitStack() as following:
            rematch = None
            while not self._close_reason:
                self._wake.clear()
                try:
                    await self._send_changes()
                except Refusal as refusal:
                    self._close_reason = refusal
                if rematch != (rematch := self._sender.rematch_id):
                    # It may have been answered before it was followed, so this goes round once more.
                    following.close()
                    following.enter_context(follow(rematch) if rematch else nullcontext())
                elif not (self._answers or self._close_reason):
                    self._is_sending = False
                    await self._wake.wait()
                    self._is_sending = True
        await self.send_close_reason(self._close_reason)

    async def _send_changes(self) -> None:
        """Send the newest state, skipping any that the page has missed, with the answer to its oldest order."""
        answer = self._answers.popleft() if self._answers else None
        try:
            visitor, stored = self._visitor, self._stored
            # A player of a live match need not be admitted again, since /forget would end the match.
            if not (visitor and stored and self.seats and not stored.has_ended):
                visitor, stored = await self.admit()
            check, self._check_surroundings = self._check_surroundings, False
            message = await self._sender.surroundings(visitor, stored) if check else {}
            if check and len(self.seats) == 1 and not stored.level:
                message |= await self._sender.talk(stored, self.seats[0], in_sight=self.in_sight)
            message |= await self._sender.match_changes(visitor, stored, self.seats)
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

    async def send_shared(self, stored: StoredMatch, present: frozenset[Presence], updates: SharedUpdates) -> None:
        """Send a watcher a live match's change, in the same bytes as the other watchers who have the same.

        It never waits for the page. Whatever needs more than a new version is left to its own `keep_sending`.
        """
        had = self._sender.sent
        if self._can_share(stored, present):
            if (update := updates.get(had)) is None:
                assert self._visitor
                sender = copy.copy(self._sender)
                message = await sender.match_changes(self._visitor, stored, ())
                updates[had] = sender.sent, to_json(message) if message else b""
                return await self.send_shared(stored, present, updates)
            if self._has_room(len(update[1])):
                self._stored, self._sender.sent = stored, update[0]
                if update[1]:
                    with suppress(ConnectionError):  # Its reader finds out too, and closes the board.
                        await self._socket.send_frame(update[1], WSMsgType.TEXT)
                return None
        self._check_surroundings = True
        return self.on_change(stored)

    def _can_share(self, stored: StoredMatch, present: frozenset[Presence]) -> bool:
        return (
            not (self._is_sending or self._wake.is_set() or self._check_surroundings)
            and self._visitor is not None
            and self._stored is not None
            and self._stored.version < stored.version
            and self._sender.present == present
            and time.monotonic() - self._admitted_at < _WATCHER_CHECK_SECONDS
        )

    async def send_close_reason(self, reason: Refusal) -> None:
        await self._send({"catalogue": catalogue(self.t), "closeReason": words(self.t.refusal(reason))})

    async def handle(self, order: Order) -> None:
        """Carry out an order and queue its answer. Even an idle `look` gets one, to show that the socket is alive."""
        answer: Json = {"id": order.id}
        try:
            if order.do == "look":
                self.in_sight, answer, self._visitor = order.in_sight, {}, None
                self.on_change(await get_match(self._store, self.match_id))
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
        self._sender.wants_rematch |= order.do in ("rematch", "follow")
        try:
            return await self._orders.carry_out(order, actor, stored, next(iter(beside), None))
        except ConsequencesChanged:
            self._sender.forget_costs()
            raise Refusal("Nothing was done: the cost has changed since I asked. Choose it again to see.") from None

    async def _send(self, message: Json) -> None:
        text = to_json(message)
        async with nullcontext() if self._has_room(len(text)) else asyncio.timeout(STALL_SECONDS):
            await self._socket.send_frame(text, WSMsgType.TEXT)

    def _has_room(self, size: int) -> bool:
        """Whether a message of this size can be sent without waiting, and so without the cost of a timer."""
        transport = self._request.transport
        return bool(transport and transport.get_write_buffer_size() + size < transport.get_write_buffer_limits()[0])


def _same_to_others(old: StoredMatch, new: StoredMatch) -> bool:
    """Whether both versions look the same to everyone except the mover."""
    return (old.public_version, old.clock) == (new.public_version, new.clock)
