"""The gateway: any number of shards, with identify, resume and replay. An event for a shard with no session is lost."""

import asyncio
import json
import math
import secrets
import time
import zlib
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from .world import APPLICATION, BOT, guild

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15
FATAL_CLOSES = 4004, 4010, 4011, 4012, 4013, 4014
DAILY_STARTS, DAY = 1000, 24 * 3600


class Session:
    def __init__(self, shard):
        self.id, self.shard = secrets.token_hex(8), tuple(shard)
        self.socket = self.outbox = None
        self.sequence, self.replay = 0, deque(maxlen=200)

    def serves(self, guild_id):
        """DMs go to the first shard."""
        return (int(guild_id or 0) >> 22) % self.shard[1] == self.shard[0]

    def emit(self, event, data):
        self.sequence += 1
        self.replay.append({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        if self.outbox:
            self.outbox.put_nowait(self.replay[-1])


class Gateway:
    def __init__(self, rig):
        self.rig = rig
        self.identifies, self.identified_at = [], []
        self.resumes, self._refusal = 0, None
        self._sessions, self._closing = {}, []
        self.starts_left, self.starts_reset_at = DAILY_STARTS, rig.now() + DAY
        """Every shard's identify counts, and the one too many resets the token."""

    def session_start_limit(self):
        now = self.rig.now()
        if now >= self.starts_reset_at:
            self.starts_left, self.starts_reset_at = DAILY_STARTS, now + DAY
        reset_after = math.ceil((self.starts_reset_at - now) * 1000)
        return {"total": DAILY_STARTS, "remaining": self.starts_left, "reset_after": reset_after, "max_concurrency": 1}

    @property
    def url(self):
        return self.rig.url.replace("http", "ws") + "/gateway"

    @property
    def shards(self):
        """Those that are connected, each as its number and how many there are. One may be there twice."""
        return sorted(session.shard for session in list(self._sessions.values()) if session.outbox)

    def emit(self, event, data):
        for session in self._sessions.values():
            if session.serves(data["id"] if event == "GUILD_CREATE" else data.get("guild_id")):
                session.emit(event, data)

    def drop(self, code):
        # The cause of a fatal close stays. A client that lost the code with its socket hears it on trying again.
        self._refusal = code if code in FATAL_CLOSES else None
        for session in self._sessions.values():
            if session.outbox:
                session.outbox = None
                self._closing.append(asyncio.ensure_future(session.socket.close(code=code)))
        self.rig.ready = False

    async def connect(self, request):
        socket, outbox = web.WebSocketResponse(), asyncio.Queue()
        await socket.prepare(request)
        pump = asyncio.create_task(self._pump(socket, outbox, request.query.get("compress") == "zlib-stream"))
        outbox.put_nowait({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        try:
            async for frame in socket:
                if frame.type == WSMsgType.TEXT and (close_code := self._receive(socket, outbox, frame.json())):
                    await socket.close(code=close_code)
        finally:
            pump.cancel()
            for session in self._sessions.values():
                if session.outbox is outbox:
                    session.outbox = None
                    self._note_readiness()
        return socket

    def _note_readiness(self):
        shards = set(self.shards)
        self.rig.ready = any(shards >= {(number, count) for number in range(count)} for _, count in shards)

    async def _pump(self, socket, outbox, compressed):
        deflate = zlib.compressobj(1)
        with suppress(ConnectionError):
            while True:
                text = json.dumps(await outbox.get())
                if compressed:
                    await socket.send_bytes(deflate.compress(text.encode()) + deflate.flush(zlib.Z_SYNC_FLUSH))
                else:
                    await socket.send_str(text)

    def _receive(self, socket, outbox, packet):
        """Returns a close code if the connection must end."""
        operation, data = packet["op"], packet.get("d")
        if operation == HEARTBEAT:
            outbox.put_nowait({"op": HEARTBEAT_ACK})
        elif self._refusal:
            return self._refusal
        elif operation == IDENTIFY:
            if data["token"] != self.rig.token:
                return 4004
            if data["intents"] & PRIVILEGED_INTENTS:
                return 4014
            if not self.session_start_limit()["remaining"]:
                self.rig.token = "rig.reset.token"
                return 4004
            self.starts_left -= 1
            self._identify(data, socket, outbox)
        elif operation == RESUME and (session := self._sessions.get(data["session_id"])):
            session.socket, session.outbox = socket, outbox
            for event in session.replay:
                if event["s"] > data["seq"]:
                    outbox.put_nowait(event)
            session.emit("RESUMED", {})
            self.resumes += 1
            self._note_readiness()
        elif operation == RESUME:
            outbox.put_nowait({"op": INVALID_SESSION, "d": False})
        return None

    def _identify(self, data, socket, outbox):
        self.identifies.append({key: value for key, value in data.items() if key != "token"})
        self.identified_at.append(time.monotonic())
        session = Session(data.get("shard", [0, 1]))
        session.socket, session.outbox = socket, outbox
        kept = [other for other in self._sessions.values() if other.outbox or other.shard != session.shard]
        self._sessions = {each.id: each for each in (*kept, session)}
        guilds = list(filter(session.serves, self.rig.guilds.values()))
        ready = {
            "v": 10,
            "user": BOT,
            "session_id": session.id,
            "shard": list(session.shard),
            "resume_gateway_url": self.url,
            "application": {"id": APPLICATION, "flags": 0},
            "guilds": [{"id": guild_id, "unavailable": True} for guild_id in guilds],
        }
        session.emit("READY", ready)
        for guild_id in guilds:
            session.emit("GUILD_CREATE", guild(guild_id, self.rig.chats.values()))
        self._note_readiness()
