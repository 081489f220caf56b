"""`NARDBOT_WEB_URL=tunnel`, against a stand-in for `cloudflared`."""

import asyncio
import urllib.request

import psutil
import pytest

from bot.adapters.web import tunnel as watcher
from bot.adapters.web.doctor import check_web
from bot.config import Settings
from bot.messaging.platform import CannotRun
from tests.tunnel import StandInTunnel

from .stage import Stage, start_match


@pytest.fixture
def tunnel(tmp_path, monkeypatch):
    tunnel = StandInTunnel(tmp_path, installed=False)
    monkeypatch.setenv("PATH", tunnel.env["PATH"])
    monkeypatch.setenv("TELEGRAM_TOKEN", "not-for-the-tunnel")
    monkeypatch.setattr(watcher, "_FIRST_PAUSE", 0.01)
    monkeypatch.setattr(watcher, "_LOOKING_SECONDS", 0.05)
    return tunnel


def test_the_chat_plays_on_without_the_program_and_its_buttons_follow_each_address(tmp_path, tunnel, caplog):
    def leads_to(opened):
        def has_it(message):
            return message.id == board.id and (found := message.button("Open board")) and opened.address in found.data

        alice.dm.sees(where=has_it)
        stage.telegram.wait_for(lambda: stage.telegram.menu_button.get("web_app") == {"url": opened.address})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(opened.local) as page:
            assert opened.address.replace("https", "wss")[:-1] in page.headers["Content-Security-Policy"]

    stage = Stage(tmp_path, web_url="Tunnel", web_listen="127.0.0.1:0")
    stage.telegram.has_main_web_app = True
    with stage:
        alice, bob, carol, dave = (stage.player(stage.telegram, name) for name in ("alice", "bob", "carol", "dave"))
        start_match(carol, dave)
        stage.world.dice.script = [(3, 1)]
        alice.dm.say("play", level="easy")
        board = alice.dm.board
        assert not board.button("Open board")
        assert caplog.text.count("needs the program cloudflared. Install") == 1

        tunnel.install()
        leads_to(first := tunnel.opened(1))
        in_group = bob.sees(where=lambda message: message.button("Open board"))
        assert "?start=board-" in in_group.button("Open board").data
        carol.dm.say("start", payload=in_group.button("Open board").data.partition("=")[2])

        tunnel.crash(first)
        leads_to(second := tunnel.opened(2))
        carol.dm.sees("The match of", where=lambda message: second.address in message.find("Open board").data)
        tunnel.drop(second)
        leads_to(third := tunnel.opened(3))
        assert "Cloudflare has dropped it" in caplog.text
        stage.restart()
        leads_to(fourth := tunnel.opened(4))
        assert carol.dm.sees("The match of").find("Open board").data == in_group.find("Open board").data
    assert not any(psutil.pid_exists(opened.pid) for opened in (first, second, third, fourth))


def test_the_doctor_says_how_to_install_the_program(tunnel):
    with pytest.raises(CannotRun, match="Install"):
        asyncio.run(check_web(Settings(web_url="tunnel")))
    tunnel.install()
    assert str(tunnel.folder) in asyncio.run(check_web(Settings(web_url="tunnel", web_listen="127.0.0.1:0")))[0]
    assert watcher.installing_advice("linux", "aarch64").endswith("sudo dpkg -i cloudflared-linux-arm64.deb")
    assert watcher.installing_advice("linux", "riscv64").endswith("/releases/latest")


async def test_the_doctor_notices_that_the_tunnel_s_port_is_taken(tunnel):
    tunnel.install()
    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0) as other:
        settings = Settings(web_url="tunnel", web_listen=f"127.0.0.1:{other.sockets[0].getsockname()[1]}")
        with pytest.raises(CannotRun, match="Change NARDBOT_WEB_LISTEN"):
            await check_web(settings)
