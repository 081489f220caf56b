import aiohttp
import pytest

from tests.patience import PATIENCE

from .site import Site
from .sockets import Socket


@pytest.fixture
async def site(tmp_path, unpainted):
    async with Site(tmp_path / "nardbot.db") as running:
        yield running


@pytest.fixture
async def client(site):
    async with aiohttp.ClientSession(site.origin, connector=aiohttp.TCPConnector(limit=0)) as session:
        yield session


@pytest.fixture
def sign_in(client):
    async def claim(**body):
        async with client.post("/sign-in", json=body) as response:
            return await response.json()

    return claim


@pytest.fixture
def board(site, client, sign_in, monkeypatch):
    """Presses Open board as a user, and follows the link."""
    # A socket answers pings only while the test reads it, and a busy machine may leave it unread for a minute.
    monkeypatch.setattr("bot.adapters.web.boards.HEARTBEAT_SECONDS", 10 * PATIENCE)

    async def opened(user, **hello):
        given = await sign_in(link=(await site.link(user)).partition("#link=")[2])
        return await Socket.open(client, given["token"], given["match"], **hello)

    return opened
