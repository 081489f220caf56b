"""What one signed-in player can make the public site hold, and for how long."""

import asyncio
import json
import re

import aiohttp
import pytest

from bot.adapters.web import adapter, boards, studies
from bot.core import child_jobs
from bot.core.tasks import MOST_OF_A_PLAYER
from storage.backends.sqlite import _Writer
from tests.features.coach.helpers import MATCH, Coach, reviewed, upload
from tests.patience import PATIENCE

from .site import Site
from .sockets import Socket


@pytest.fixture
async def site(tmp_path, unpainted, monkeypatch):
    """It has room for 24 connections, of which 16 may be boards."""
    monkeypatch.setattr(adapter, "connections_allowed", lambda _: 24)
    site = Site(tmp_path / "nardbot.db")
    site.computer = Coach()
    async with site:
        yield site


@pytest.fixture
async def spent(site, board, monkeypatch):
    """Ann's board, once she has used up her rate for good."""
    monkeypatch.setattr(boards, "BURST", 1)
    monkeypatch.setattr(boards, "ORDERS_A_SECOND", 1e-6)
    await site.start()
    return await board(site.ann)


@pytest.fixture
async def inquiry(site, sign_in):
    """What a page posts to open Ann's review."""
    await site.ann.dm.say("/review", upload=upload(MATCH % (2, 22)))
    await reviewed(site.ann.dm)
    name, secret = re.search(r"board=(\S+)#link=(\w+)", (await site.ann.dm.press("Step through")).said).groups()
    return {"token": (await sign_in(link=secret, board=name))["token"], "name": name}


def waiting(site):
    return site.web._boards._queues._lengths.total()


async def test_three_of_a_players_requests_wait_and_only_while_they_are_connected(site, client, board, spent):
    body = {"token": spent.token, "name": "r1"}
    posts = [asyncio.ensure_future(client.post("/study", json=body)) for _ in range(MOST_OF_A_PLAYER)]
    await site.until(lambda: waiting(site) == MOST_OF_A_PLAYER)
    assert (await client.post("/study", json=body)).status == 429
    extra = await client.ws_connect("/socket")
    await extra.send_json({"token": spent.token, "match": 1})
    assert (await extra.receive()).data == aiohttp.WSCloseCode.TRY_AGAIN_LATER
    assert (await board(site.bob)).state
    for post in posts:
        post.cancel()
    await site.until(lambda: not waiting(site))


async def test_orders_and_pings_that_wait_end_with_their_socket(site, spent):
    await spent.socket.ping()
    await spent.socket.send_json({"id": "1", "do": "concede"})
    spent.socket._conn.transport.close()
    await site.until(lambda: not site.web._boards._requests)
    assert (await site.stored()).is_live


async def test_a_board_beyond_the_cap_is_told_to_try_again_and_the_rest_play_on(site, client, board, monkeypatch):
    monkeypatch.setattr(boards, "MOST_OF_ONE_PLAYER", 100)
    await site.start()
    ann = await board(site.ann)
    kept = [await Socket.open(client, ann.token) for _ in range(15)]
    extra = await client.ws_connect("/socket")
    await extra.send_json({"token": ann.token, "match": 1})
    assert (await extra.receive()).data == aiohttp.WSCloseCode.TRY_AGAIN_LATER
    silent = [await client.ws_connect("/socket") for _ in range(12)]
    assert (await silent[0].receive()).type in (aiohttp.WSMsgType.CLOSED, aiohttp.WSMsgType.ERROR)
    assert await kept[0].order("done", steps=[[8, 5], [6, 5]]) == ""


async def test_a_socket_that_never_says_hello_is_dropped(client, monkeypatch):
    monkeypatch.setattr(boards, "HELLO_SECONDS", 0.02)
    silent = await client.ws_connect("/socket")
    assert (await silent.receive(30)).type in (aiohttp.WSMsgType.CLOSED, aiohttp.WSMsgType.ERROR)


@pytest.mark.sqlite
async def test_a_play_whose_board_closes_in_its_commit_still_reaches_the_opponent(site, board, monkeypatch):
    await site.start()
    ann, bob = await board(site.ann), await board(site.bob)
    (serving,), fetch = site.web._boards._by_player[site.ann.id], _Writer.fetch

    async def closing_meanwhile(session, sql, *values):
        rows = await fetch(session, sql, *values)
        if sql == "COMMIT" and not ann.close_reason:
            serving.close(boards.Refusal("You have too many boards open, so this one has closed."))
            while not ann.close_reason:
                await ann.hear()
        return rows

    monkeypatch.setattr(_Writer, "fetch", closing_meanwhile)
    await ann.socket.send_json({"id": "1", "do": "done", "turn": ann.state["turn"], "steps": [[8, 5], [6, 5]]})
    while bob.state["actor"] != 1:
        await bob.hear()


async def test_a_review_is_laid_out_once_for_each_look(site, client, inquiry, monkeypatch):
    laid_out = []

    async def on_the_spot(call, arguments):
        laid_out.append(call)
        return call(*arguments)

    async def opened():
        return json.loads(await (await client.post("/study", json=inquiry)).read())

    monkeypatch.setattr(child_jobs, "_in_child", on_the_spot)
    first, *others = await asyncio.gather(opened(), opened(), opened())
    assert (bool(first["review"]["slides"]), others, laid_out) == (True, [first] * 2, [studies._review_page])
    await site.app.store.db.transact(lambda session: session.run("UPDATE players SET language = 'ru'"))
    assert (await opened())["title"] != first["title"]
    await site.app.store.db.transact(lambda session: session.run("DELETE FROM reviews"))
    assert "refusal" in await opened()


async def test_a_review_is_not_laid_out_for_a_page_that_has_gone(client, inquiry, monkeypatch):
    begun, ended = asyncio.Event(), asyncio.Event()

    async def endless(call, arguments):
        begun.set()
        try:
            await asyncio.Event().wait()
        finally:
            ended.set()

    monkeypatch.setattr(child_jobs, "_in_child", endless)
    post = asyncio.ensure_future(client.post("/study", json=inquiry))
    await asyncio.wait_for(begun.wait(), PATIENCE)
    post.cancel()
    await asyncio.wait_for(ended.wait(), PATIENCE)
