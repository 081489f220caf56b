"""The floods of `benchmarks.floods`. Each goes to a port on loopback, and ends at its count or its time."""

import asyncio
import json
from contextlib import suppress
from typing import NamedTuple

AT_ONCE = 400
UPGRADE = (
    b"GET /socket HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
PING = b"\x89\x80\0\0\0\0"


class Flood(NamedTuple):
    port: int
    count: int
    """Of connections."""
    request: bytes
    frames: bytes = b""
    """Sent once the request is answered."""
    then: str = "hang up"
    """Or "hold" the connection without reading, or "read" until it is closed."""
    at_once: int = AT_ONCE


def get(path, headers=""):
    return f"GET {path} HTTP/1.1\r\nHost: a\r\n{headers}\r\n".encode()


def post(path, body, missing=0):
    """With `missing`, that many bytes of it never come."""
    text = json.dumps(body)
    head = f"POST {path} HTTP/1.1\r\nHost: a\r\nConnection: close\r\nAccept-Encoding: gzip\r\n"
    return f"{head}Content-Length: {len(text) + missing}\r\n\r\n{text}".encode()


def frame(message):
    text = json.dumps(message).encode()
    assert len(text) < 126
    return bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text


def send(flood, seconds):
    """Returns how many connections were made. Held ones stay open until the time is up."""
    return asyncio.run(_send(flood, seconds))


async def _send(flood, seconds):
    left, writers, made = iter(range(flood.count)), set(), 0

    async def connect():
        nonlocal made
        reader, writer = await asyncio.open_connection("127.0.0.1", flood.port, limit=1024)
        made += 1
        writers.add(writer)
        try:
            writer.write(flood.request)
            if flood.frames:
                await reader.readuntil(b"\r\n\r\n")
                writer.write(flood.frames)
            while flood.then == "read" and await reader.read(2**16):
                pass
        finally:
            if flood.then != "hold":
                writers.remove(writer)
                writer.close()

    async def keep_connecting():
        for _ in left:
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                await connect()

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*(keep_connecting() for _ in range(flood.at_once)))
            await asyncio.sleep(seconds if flood.then == "hold" else 0)
    for writer in writers:
        writer.transport.abort()
    return made
