"""The gateway: one shard, with identify, resume and replay."""

import asyncio
import json
import secrets
import zlib
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from .world import APPLICATION, BOT, guild

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15


class Gateway:
    def __init__(self, rig):
        self.rig = rig
        self.identifies = []
        self.resumes = 0
        self._session = self._socket = self._outbox = self._closing = None
        self._sequence = 0
        self._replay = deque(maxlen=200)

    @property
    def url(self):
        return self.rig.url.replace("http", "ws") + "/gateway"

    def emit(self, event, data):
        if self._session:
            self._sequence += 1
            self._replay.append({"op": DISPATCH, "t": event, "s": self._sequence, "d": data})
            if self._outbox:
                self._outbox.put_nowait(self._replay[-1])

    def drop(self, code):
        self.rig.ready, self._outbox = False, None
        self._closing = asyncio.ensure_future(self._socket.close(code=code))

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
            if self._outbox is outbox:
                self._outbox, self.rig.ready = None, False
        return socket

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
        elif operation == IDENTIFY:
            if data["token"] != self.rig.token:
                return 4004
            if data["intents"] & PRIVILEGED_INTENTS:
                return 4014
            self._socket, self._outbox = socket, outbox
            self._identify(data)
        elif operation == RESUME and data["session_id"] == self._session:
            self._socket, self._outbox = socket, outbox
            for event in self._replay:
                if event["s"] > data["seq"]:
                    outbox.put_nowait(event)
            self.emit("RESUMED", {})
            self.rig.ready, self.resumes = True, self.resumes + 1
        elif operation == RESUME:
            outbox.put_nowait({"op": INVALID_SESSION, "d": False})
        return None

    def _identify(self, data):
        self.identifies.append({key: value for key, value in data.items() if key != "token"})
        self._session, self._sequence = secrets.token_hex(8), 0
        self._replay.clear()
        ready = {
            "v": 10,
            "user": BOT,
            "session_id": self._session,
            "shard": data.get("shard", [0, 1]),
            "resume_gateway_url": self.url,
            "application": {"id": APPLICATION, "flags": 0},
            "guilds": [{"id": guild_id, "unavailable": True} for guild_id in self.rig.guilds.values()],
        }
        self.emit("READY", ready)
        for guild_id in self.rig.guilds.values():
            self.emit("GUILD_CREATE", guild(guild_id, self.rig.chats.values()))
        self.rig.ready = True
