"""Connections to the database that neither answer nor close."""

import asyncio
import re

import aiohttp
import pytest

from storage import StorageError, Unconfirmed, open_database
from tests.adapters.web.sockets import Socket
from tests.chatrig import DiscordRig, TelegramRig
from tests.live.installed import UNRATIONED, nardbot
from tests.ports import free_port
from tests.postgres import database_for, query
from tests.postgres_network import Network
from tests.world import World

from .cluster import PUBLIC_ADDRESS

pytestmark = pytest.mark.postgres
REFUSAL = "I could not save that, so nothing has changed."


@pytest.fixture
def server(tmp_path):
    return database_for(tmp_path / "nardbot.db")


@pytest.fixture
def network(server):
    with Network(server) as running:
        yield running


async def note(session, event="tap"):
    """Returns whether it was news."""
    session.announce("changed")
    return await session.run("INSERT INTO seen VALUES (?, 0) ON CONFLICT DO NOTHING", event)


async def test_one_silence_replaces_every_connection_that_was_open(network):
    async with open_database(network.address) as db:
        await asyncio.gather(*(db.reader.fetch("SELECT pg_sleep(0.05)") for _ in range(4)))
        await db.transact(lambda session: session.fetch("SELECT 1"))
        network.silence()
        assert await db.transact(note) == 1
        assert await asyncio.gather(*(db.reader.fetch("SELECT 1") for _ in range(4))) == [[(1,)]] * 4


async def test_a_slow_statement_is_not_taken_for_silence(server, monkeypatch):
    monkeypatch.setattr("storage.backends.connections._SUSPECT_TICKS", 1)
    async with open_database(server) as db:
        assert await db.reader.fetch("SELECT 1 FROM pg_sleep(1.5)") == [(1,)]


async def test_a_read_that_is_cancelled_in_the_silence_ends(network):
    async with open_database(network.address) as db:
        await db.reader.fetch("SELECT 1")
        network.silence()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(db.reader.fetch("SELECT 1"), 0.05)
        assert await db.reader.fetch("SELECT 1") == [(1,)]


async def test_a_commit_whose_reply_is_lost_counts_once_and_is_never_called_unsaved(network, server):
    async with open_database(network.address) as db:
        network.after_commit = network.silence
        assert await db.transact(note) == 0
        network.after_commit = lambda: network.silence(new_ones_too=True)
        with pytest.raises(Unconfirmed):
            await db.transact(lambda session: note(session, "second"))
        with pytest.raises(StorageError, match="does not answer") as raised:
            await db.transact(lambda session: note(session, "third"))
    assert raised.type is StorageError
    assert [event for (event,) in query(server, "SELECT event FROM seen ORDER BY event")] == ["second", "tap"]


async def test_every_tap_in_the_silence_is_refused_with_a_message_and_play_goes_on(tmp_path, network, server):
    port = free_port()
    web = {"NARDBOT_WEB_URL": PUBLIC_ADDRESS, "NARDBOT_WEB_LISTEN": f"127.0.0.1:{port}"}
    with (
        DiscordRig() as discord,
        TelegramRig(None, None) as telegram,
        nardbot(tmp_path, discord, telegram, **UNRATIONED, **web, NARDBOT_DATABASE=network.address.url) as bot,
    ):
        rigs = discord, telegram
        discord.command("carol", "den", "play", opponent="dave")
        discord.press("dave", discord.see("den", "Accept"), "Accept")
        discord.press("carol", discord.see("den", "Open board"), "Open board")
        link = re.search(r"link=(\w+)", discord.see("den", "link=", as_user="carol").text)[1]
        for rig in rigs:
            rig.command("alice", "club", "play")
        challenges = {rig: rig.see("club", "Accept") for rig in rigs}
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", headers={"Origin": PUBLIC_ADDRESS}) as client:
            given = await (await client.post("/sign-in", json={"link": link})).json()
            page = await Socket.open(client, given["token"], given["match"])

            network.silence(new_ones_too=True)
            taps = [rig.press("bob", challenges[rig], "Accept", wait=False) for rig in rigs]
            taps.append(discord.command("erin", "club", "play", wait=False))
            telegram.command("erin", "dm:erin", "play", wait=False)
            assert REFUSAL in await page.order("concede")
            assert "{}" in page.heard, "a page hangs up after four silent seconds"
            # The stand-in, like Telegram, takes no answer to a press after ten seconds.
            discord.wait_for(lambda: all(tap.toast for tap in taps))
            assert [REFUSAL in tap.toast for tap in taps] == [True] * 3
            assert telegram.see("dm:erin", REFUSAL)
            assert not any("✓" in message.text for message in discord.messages("club", "erin"))
            statuses = "SELECT status FROM matches ORDER BY id"
            assert [status for (status,) in query(server, statuses)] == ["live", "waiting", "waiting"]

        network.cut = False
        discord.wait_for(lambda: "the database answers again" in bot.log)
        for rig in rigs:
            rig.press("bob", challenges[rig], "Accept")
            rig.see("club", "Opening throw")
        assert not (discord.errors or telegram.errors)


async def test_a_player_is_not_told_that_nothing_changed_when_it_may_have(tmp_path, network, server, unpainted):
    world = World(tmp_path / "nardbot.db")
    world.settings = world.settings.model_copy(update={"database": network.address})
    async with world:
        ann, ben = world.user("ann"), world.user("ben")
        await ann.say("/play", other=ben)
        world.patient = False
        network.after_commit = lambda: network.silence(new_ones_too=True)
        [told] = (await ben.press("Accept")).notes
        world.errors.clear()
    assert "Look at the board in a moment" in told
    assert [status for (status,) in query(server, "SELECT status FROM matches")] == ["live"]
