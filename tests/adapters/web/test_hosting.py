"""The settings, and what `doctor` makes of them."""

import asyncio
import socket
from unittest import mock

import pytest
from aiohttp import web

from bot.adapters.web.doctor import check_web
from bot.config import Settings, SetupError, load_settings
from bot.messaging.platform import CannotRun
from tests.ports import free_port


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("NARDBOT_WEB_URL", "http://nard.example.org", "https"),
        ("NARDBOT_WEB_URL", "http://127.0.0.1.example.org", "https"),
        ("NARDBOT_WEB_URL", "nard.example.org", "valid URL.*such as https://"),
        ("NARDBOT_WEB_URL", "https://nard.example.org:port", "invalid port"),
        ("NARDBOT_WEB_URL", "https://nard.example.org/?a=b", "path"),
        ("NARDBOT_WEB_LISTEN", "localhost", "host:port"),
        ("NARDBOT_WEB_LISTEN", "http://localhost:80", "host:port"),
        ("NARDBOT_WEB_LISTEN", "0.0.0.0:70000", "host:port"),
    ],
)
def test_a_bad_setting_is_named_with_its_fault(monkeypatch, tmp_path, name, value, reason):
    monkeypatch.setenv(name, value)
    with pytest.raises(SetupError, match=f"{name} .*{reason}"):
        load_settings(tmp_path / ".env")


def test_an_address_gets_its_slash_and_the_server_is_on_loopback_by_default():
    assert Settings(web_url="https://Nard.example.org/play").web_url == "https://nard.example.org/play/"
    assert Settings(web_url="http://[::1]:8025").web_listen == ("127.0.0.1", 8025)
    assert [Settings(web_listen=text).web_listen for text in ("9", "[::]:9")] == [("127.0.0.1", 9), ("::", 9)]


async def test_doctor_follows_the_address_whether_or_not_the_bot_is_running(site):
    assert "passes WebSockets" in (await check_web(site.settings))[0]
    await site.web.close()
    assert "passes WebSockets" in (await check_web(site.settings))[0]


async def test_doctor_says_where_the_way_is_broken(site):
    elsewhere = f"http://127.0.0.1:{free_port()}/"
    with pytest.raises(CannotRun, match="does not lead to"):
        await check_web(site.settings.model_copy(update={"web_url": elsewhere}))
    with pytest.raises(CannotRun, match="status 404"):
        await check_web(site.settings.model_copy(update={"web_url": f"{site.origin}/wrong/"}))

    async def plain_proxy(request):
        return web.Response(text="nardbot web board")

    runner = web.ServerRunner(web.Server(plain_proxy))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    proxied = site.settings.model_copy(update={"web_url": f"http://127.0.0.1:{runner.addresses[0][1]}/"})
    with pytest.raises(CannotRun, match="does not pass WebSockets"):
        await check_web(proxied)
    await runner.cleanup()


async def test_a_port_in_use_is_one_line_for_the_host(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        site.app.settings = site.settings.model_copy(update={"web_listen": taken.getsockname()})
        with pytest.raises(CannotRun, match=r"in use\. Change NARDBOT_WEB_LISTEN"):
            await site.app.serve([mock.AsyncMock(run=asyncio.Event().wait), site.app.web_adapter()])


async def test_the_web_board_alone_does_not_keep_a_bot_with_a_bad_token_running(site):
    await site.web.close()
    refused = mock.Mock(run=mock.AsyncMock(side_effect=CannotRun("bad token")), close=mock.AsyncMock())
    with pytest.raises(CannotRun, match="bad token"):
        await site.app.serve([refused, site.app.web_adapter()])
