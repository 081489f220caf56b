"""Both platforms through real proxies on loopback, and certificates on a Python that has none."""

import asyncio
import socket
import subprocess
from contextlib import suppress

import psutil
import pytest
from yarl import URL

from bot.adapters import discord, network, telegram
from tests.chatrig import DiscordRig, TelegramRig, redirected
from tests.conftest import program
from tests.ports import free_port

from .stage import Stage, bear_off, start_match

EXIT = "127.0.0.2"
"""The SOCKS proxy's connections come from here, which tells them from direct ones."""


@pytest.fixture
def socks():
    port = free_port()
    options = ["-i", "127.0.0.1", "-p", str(port), "-b", EXIT, "-u", "host", "-P", "p@ss word"]
    with subprocess.Popen([program("microsocks"), *options], stderr=subprocess.DEVNULL) as proxy:
        while proxy.poll() is None and not psutil.Process(proxy.pid).net_connections():
            with suppress(subprocess.TimeoutExpired):
                proxy.wait(0.02)
        yield URL(f"socks5://host:p%40ss%20word@127.0.0.1:{port}")
        proxy.kill()


def test_a_game_is_played_on_each_platform_through_a_socks_proxy(tmp_path, socks):
    with Stage(tmp_path, proxy=str(socks)) as stage:
        for rig in stage.rigs:
            alice, bob = (stage.player(rig, name) for name in ("alice", "bob"))
            stage.world.dice.script = [(3, 1), (6, 5)]
            start_match(alice, bob)
            bear_off(alice)
            assert alice.sees("wins")
            served = [each for each in psutil.Process().net_connections() if each.laddr.port == URL(rig.url).port]
            assert {each.raddr.ip for each in served if each.raddr} == {EXIT}
        stage.stop()
        # The last poll can overtake the news that the one before it has hung up.
        assert all("other getUpdates" in reason for reason in stage.excuse(stage.telegram))


@pytest.mark.parametrize(("adapter", "new_rig"), [(discord, DiscordRig), (telegram, TelegramRig)])
async def test_a_proxy_that_fails_is_named_and_never_bypassed(adapter, new_rig, socks):
    with new_rig() as rig, redirected(rig), socket.create_server(("127.0.0.1", 0)) as closed:
        gone = socks.with_port(closed.getsockname()[1])
        closed.close()
        for proxy, reason in ((socks.with_password("mistyped"), "authentication"), (gone, "connect to proxy")):
            with pytest.raises(network.Unreachable, match=f"(?i)the proxy failed: .*{reason}") as failure:
                await adapter.check_token(rig.token, proxy=proxy)
            assert not any(secret in str(failure.value) for secret in (rig.token, proxy.password))
        assert not rig.calls


@pytest.mark.parametrize(("adapter", "new_rig"), [(discord, DiscordRig), (telegram, TelegramRig)])
async def test_an_http_proxy_is_asked_to_connect(adapter, new_rig):
    asked = []

    async def pipe(reader, writer):
        while data := await reader.read(2**16):
            writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        asked.append((await reader.readuntil(b"\r\n\r\n")).decode())
        onward_reader, onward_writer = await asyncio.open_connection("127.0.0.1", URL(rig.url).port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, onward_writer), pipe(onward_reader, writer))

    with new_rig() as rig, redirected(rig):
        async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as server:
            proxy = URL(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
            assert "accepts the token" in (await adapter.check_token(rig.token, proxy=proxy))[0]
    assert asked[0].startswith(f"CONNECT {URL(rig.url).authority} ")


def test_a_python_with_no_certificates_still_trusts_the_usual_authorities(tmp_path, monkeypatch):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    context = network.certificates.__wrapped__()
    assert context.check_hostname
    assert context.cert_store_stats()["x509_ca"] > 50
