"""The limits of every HTTP port, on a small application of the test's own."""

import asyncio
import logging
import resource
from contextlib import AsyncExitStack, suppress

import pytest
from aiohttp import web

from bot.adapters import listener as limits
from bot.adapters.listener import Listener, connections_allowed, trust, while_connected
from bot.core import memory
from tests.patience import PATIENCE

UNFINISHED_BODY = b"POST /echo HTTP/1.1\r\nHost: a\r\nContent-Length: 100\r\n\r\n{"


def get(path, headers=""):
    return f"GET {path} HTTP/1.1\r\nHost: a\r\n{headers}\r\n".encode()


class Port(AsyncExitStack):
    """At most six connections, of which four may be trusted."""

    async def __aenter__(self):
        self.begun, self.ended, self.released = asyncio.Queue(), asyncio.Queue(), asyncio.Event()
        app = web.Application()
        app.add_routes([web.post("/echo", self._echo), web.get("/wait", self._wait), web.get("/fault", self._fault)])
        self.listener = Listener("The port", app, 6)
        self.number = await self.enter_async_context(self.listener.listening("127.0.0.1", 0))
        self.callback(self.released.set)
        return self

    async def send(self, data=b""):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.number)
        self.callback(writer.close)
        writer.write(data)
        return reader, writer

    async def hold(self, query=""):
        """A request that stays in hand, and whether it was trusted."""
        return *await self.send(get(f"/wait?{query}")), await self.begun.get()

    async def echo(self, body=b"hi", query=""):
        head = f"POST /echo?{query} HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: {len(body)}\r\n\r\n"
        return await rest((await self.send(head.encode() + body))[0])

    async def _echo(self, request):
        if "trust" in request.query:
            trust(request)
        return web.Response(body=await request.read())

    async def _wait(self, request):
        self.begun.put_nowait("trust" in request.query and trust(request))
        try:
            async with while_connected(request) if "scoped" in request.query else AsyncExitStack():
                await self.released.wait()
        finally:
            self.ended.put_nowait(None)
        return web.Response(text="done")

    async def _fault(self, request):
        raise KeyError("ours")


async def rest(reader):
    """All that comes until the port closes the connection."""
    with suppress(ConnectionError):
        return await asyncio.wait_for(reader.read(), PATIENCE)
    return b""


@pytest.fixture
async def port():
    async with Port() as running:
        yield running


@pytest.mark.parametrize(
    "sent", [b"", b"GET / HT", get("/")[:-2], UNFINISHED_BODY, UNFINISHED_BODY.replace(b"echo", b"echo?trust")]
)
async def test_a_request_that_never_ends_is_dropped(port, monkeypatch, sent):
    monkeypatch.setattr(limits, "READ_SECONDS", 0.02)
    assert await rest((await port.send(sent))[0]) == b""
    assert not port.listener.reading | port.listener.served | port.listener.trusted


@pytest.mark.parametrize(("limit", "more"), [("READ_SECONDS", b"GET / HT"), ("IDLE_SECONDS", b"")])
async def test_a_kept_connection_has_deadlines_too(port, monkeypatch, limit, more):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 3600)
    reader, writer, _ = await port.hold()
    monkeypatch.setattr(limits, limit, 0.02)
    port.released.set()
    await reader.readuntil(b"done")
    writer.write(more)
    assert await rest(reader) == b""


async def test_a_request_that_has_arrived_has_no_deadline(port):
    await port.hold()
    (connection,) = port.listener.served
    assert connection._deadline is None


async def test_stalled_requests_give_way_to_newcomers_and_never_displace_others(port):
    kept = [await port.hold("trust"), await port.hold()]
    stalled = [await port.send(UNFINISHED_BODY) for _ in range(20)]
    assert (await port.echo()).endswith(b"hi")
    for reader, _ in stalled[:-3]:
        assert await rest(reader) == b""
    port.released.set()
    for reader, *_ in kept:
        await reader.readuntil(b"done")


async def test_trusted_connections_leave_room_for_newcomers(port):
    assert [(await port.hold("trust"))[2] for _ in range(5)] == [True] * 4 + [False]
    assert (await port.echo()).endswith(b"hi")


async def test_only_a_trusted_caller_may_send_a_large_request(port):
    body = b"x" * 3 * limits.MOST_ANONYMOUS_BYTES
    assert (await port.echo(body, "trust")).endswith(body)
    assert await port.echo(body) == b""


async def test_a_request_sent_before_the_last_was_answered_ends_the_connection(port):
    port.released.set()
    assert (await rest((await port.send(30 * get("/wait")))[0])).count(b"done") <= 1
    assert port.begun.qsize() == 1


async def test_work_ends_with_its_connection(port):
    _, writer, _ = await port.hold("scoped")
    writer.close()
    await asyncio.wait_for(port.ended.get(), PATIENCE)


async def test_requests_whose_callers_have_gone_are_capped(port):
    for _ in range(12):
        (await port.hold())[1].close()
    assert b" 503 " in await port.echo()
    port.released.set()
    assert (await port.echo()).endswith(b"hi")


async def test_a_flood_is_logged_as_one_count_and_no_address_ever_is(caplog):
    caplog.set_level(logging.INFO)
    junk = [
        get("/", "Bad Header\r\n"),
        get("/", f"Long: {'x' * 9000}\r\n"),
        get("http://[/"),
        get("/", "Content-Length: x\r\n"),
        b"POST /echo HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
    ]
    async with Port() as port:
        for sent in 3 * junk:
            assert b" 400 " in await rest((await port.send(sent))[0]), sent
        assert not caplog.records
        assert b" 500 " in await rest((await port.send(get("/fault")))[0])
    fault, counted = caplog.records
    assert (fault.message, repr(fault.exc_info[1])) == ("a web request failed", "KeyError('ours')")
    assert counted.message == "The port turned away, within the last minute, malformed requests: 15"
    assert "127.0.0.1" not in caplog.text


async def test_a_floods_garbage_is_collected_as_it_goes_and_when_it_is_reported(monkeypatch, caplog):
    collections = []
    monkeypatch.setattr(memory, "release_memory", lambda: collections.append(None))
    async with Port() as port:
        for _ in range(limits._FLOOD):
            assert not collections
            port.listener.count("malformed requests")
        assert len(collections) == 1
    assert (len(collections), [record.levelname for record in caplog.records]) == (2, ["WARNING"])


@pytest.mark.parametrize(
    ("soft", "hard", "allowed"), [(1024, 1024, 512), (1024, 4096, 3072), (256, -1, 5500), (-1, -1, 5500)]
)
def test_the_web_leaves_files_for_the_chats_and_the_database(monkeypatch, soft, hard, allowed):
    limit = [(soft, hard)]
    monkeypatch.setattr(resource, "getrlimit", lambda _: limit[-1])
    monkeypatch.setattr(resource, "setrlimit", lambda _, new: limit.append(new))
    assert connections_allowed(5500) == allowed
