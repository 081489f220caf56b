"""Who gets in, what they are told, and how much they may ask."""

import asyncio
import json
import logging
from unittest import mock

import aiohttp
import pytest

from bot.adapters.web import boards, open_board, state_sender
from bot.features.match.actions import sign_ins
from storage import StorageError
from tests.patience import PATIENCE
from tests.postgres import everything
from tests.world import start_match

from .site import init_data
from .sockets import Socket, said


async def secret_for(site, user):
    return (await site.link(user)).partition("#link=")[2]


async def test_a_link_works_once_and_soon_expires(site, sign_in):
    await site.start()
    link, late = await secret_for(site, site.ann), await secret_for(site, site.ann)
    answers = await asyncio.gather(*(sign_in(link=link) for _ in range(5)))
    assert sum("token" in answer for answer in answers) == 1
    await site.wait(sign_ins.LINK_SECONDS + 1)
    assert "expired" in said((await sign_in(link=late))["refusal"])


async def test_a_link_is_no_token_and_a_token_no_link(site, client, sign_in, board):
    await site.start()
    assert "not signed in" in (await Socket.open(client, await secret_for(site, site.ann))).close_reason
    assert "refusal" in await sign_in(link=(await board(site.ann)).token)


async def test_a_match_number_alone_gives_nothing(site, client, sign_in):
    await site.start()
    page = await Socket.open(client, "")
    assert ("not signed in" in page.close_reason, "state" in page.parts) == (True, False)
    assert "refusal" in await sign_in(board="1")


async def test_a_sign_in_outlives_a_restart_but_not_a_week_or_forgetting(site, client, board):
    await site.start()
    ann, bob = await board(site.ann), await board(site.bob)
    await site.restart()
    ann = await Socket.open(client, ann.token)
    assert await ann.order("done", steps=[[8, 5], [6, 5]]) == ""
    await site.ann.say("/forget")
    await site.ann.press("Delete my data")
    while not ann.close_reason:
        await ann.hear()
    assert "not signed in" in (await Socket.open(client, ann.token)).close_reason
    assert site.ann.id not in str(await asyncio.to_thread(everything, site.settings.database))
    assert (await Socket.open(client, bob.token)).state["players"][0]["name"] == "A former player"
    site.now += 7 * 24 * 3600 + 1
    assert "not signed in" in (await Socket.open(client, bob.token)).close_reason


async def test_a_sign_in_acts_only_as_its_player(site, board):
    await site.start()
    bob = await board(site.bob)
    assert await bob.order("done", steps=[[8, 5], [6, 5]], seat=0) == "It is not your turn."
    assert await bob.order("concede", seat=0) == ""
    assert (await site.stored()).match.winner == 0


async def test_a_member_watches_only_the_match_whose_button_they_pressed(site, client, board):
    await site.start()
    eve = await board(site.eve)
    assert (eve.state["seats"], eve.state["actions"], eve.state["move"]) == ([], [], None)
    for verb in "roll", "concede", "rematch", "say":
        assert "watching" in await eve.order(verb, seat=0, phrase="luck")
    await site.ann.dm.say("/play easy")
    await start_match(site.user("cat", group="other"), site.user("dan", group="other"))
    close_reasons = {(await Socket.open(client, eve.token, match)).close_reason for match in (2, 3, 99)}
    assert close_reasons == {"Only its players can open this board."}
    for match in 2, 3:
        assert "Only its players" in (await site.eve.press(token=f"1:web:{match}")).said


async def test_a_match_that_moves_to_private_chats_loses_its_watchers(site, board):
    site.platforms["discord"].rate = 1e6
    await site.start()
    eve = await board(site.eve)
    await site.ann.press("Continue in DMs")
    assert "Only its players" in await eve.order("why")


async def test_nobody_else_hears_of_provisional_steps_and_nobody_of_the_seed(site, board):
    await site.start()
    ann, bob, eve = [await board(user) for user in (site.ann, site.bob, site.eve)]
    await bob.catch_up()
    heard = len(bob.heard)
    await site.ann.press("8→5")
    assert (await ann.catch_up())["move"]["steps"] == [[8, 5, 3, ""]]
    await bob.catch_up()
    assert [json.loads(text).keys() for text in bob.heard[heard:]] == [{"answer"}]
    for later in await board(site.bob), await board(site.eve):
        assert (later.state["move"], later.state["board"]["sides"][0]["counts"][8]) == (None, 3)
        assert "8/5" not in later.heard[0]
    assert await bob.order("why", source=8, target=5) == "It is not your turn."
    everything = "".join(text for page in (ann, bob, eve) for text in page.heard)
    assert (await site.stored()).dice.seed not in everything
    assert "discord:" not in everything


async def test_forged_altered_and_stale_init_data_are_refused(site, sign_in):
    await start_match(site.user("1", "telegram"), site.user("2", "telegram"))
    good = init_data(1, site.now)
    assert (await sign_in(initData=good, board="1"))["match"] == 1
    for bad in (
        "",
        init_data(1, site.now, token="1234:another-bot"),
        init_data(2, site.now).replace("%3A+2%2C", "%3A+1%2C"),
        init_data(1, site.now - 3601),
        init_data(1, site.now + 3600),
        f"{good}&{good.partition('&')[0]}",
    ):
        assert "token" not in await sign_in(initData=bad, board="1")
    assert "Only its players" in said(
        (await sign_in(initData=init_data(3, site.now), board="1-" + "0" * 20))["refusal"]
    )


async def test_an_order_that_is_sent_again_after_a_reconnect_counts_once(site, client, board):
    await site.start("5")
    ann = await board(site.ann)
    assert await ann.order("resign", id="a.1", game=1, stake=1, value=1) == ""
    await (await board(site.bob)).press("Play on")
    await ann.order("done", steps=[[8, 5], [6, 5]])
    again = await Socket.open(client, ann.token)
    assert await again.order("resign", id="a.1", game=1, stake=1, value=1) == ""
    assert (await site.stored()).match.game.offer is None


async def test_the_public_address_serves_nothing_of_the_local_page(site, client):
    for path in (
        "/rooms/solo",
        "/rooms/solo/board",
        "/page/main.js",
        "/idle",
        "/files/x/feed.js",
        "/files/x/..%2Fpublic.py",
    ):
        for host in "127.0.0.1", "localhost":
            async with client.get(path, headers={"Host": host}) as response:
                assert response.status == 404
    async with client.get("/") as response:
        assert "X-Frame-Options" not in response.headers
        assert response.headers["Content-Security-Policy"].endswith(
            "frame-ancestors https://web.telegram.org https://weba.telegram.org https://webk.telegram.org"
        )


async def test_an_order_that_cannot_be_used_is_answered_and_blocks_none_behind_it(site, board):
    await site.start()
    ann, version = await board(site.ann), (await site.stored()).version
    for details in {"turn": -1}, {"steps": [[99, 1]]}, {"turn": 1e99}, {"source": "bar"}, {"seat": 2}:
        assert "out of date" in await ann.order("why", id="a.1", **details)
        assert ann.parts["answer"]["id"] == "a.1"
    for junk in "{", "[]", '{"id": "<>"}', b"\x00":
        await (ann.socket.send_bytes if isinstance(junk, bytes) else ann.socket.send_str)(junk)
        assert "out of date" in said((await ann.hear())["answer"]["refusal"])
    assert (await site.stored()).version == version
    assert await ann.order("done", steps=[[8, 5], [6, 5]]) == ""


async def test_a_message_that_is_too_long_closes_the_socket_and_says_why(site, board):
    await site.start()
    ann = await board(site.ann)
    await ann.socket.send_str("x" * 2000)
    async with asyncio.timeout(PATIENCE):
        assert [message async for message in ann.socket] == []
    assert ann.socket.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


async def test_a_bad_sign_in_gets_a_plain_refusal(client):
    for body, status in (b"\xff", 400), (b'{"link": 5}', 400), (b"{}", 403), (b" " * 9000, 413):
        async with client.post("/sign-in", data=body) as response:
            assert response.status == status


async def test_one_players_orders_wait_beyond_their_rate(site, board, monkeypatch):
    monkeypatch.setattr(boards, "BURST", 4)
    monkeypatch.setattr(boards, "ORDERS_A_SECOND", 1e-3)
    await site.start()
    first, second, bob = await board(site.ann), await board(site.ann), await board(site.bob)
    await first.catch_up()
    await second.catch_up()
    waiting = asyncio.create_task(first.order("done", steps=[[8, 5], [6, 5]]))
    for _ in range(3):
        await bob.catch_up()
    assert (waiting.done(), (await site.stored()).match.game.mover) == (False, 0)
    waiting.cancel()


async def test_boards_are_limited_for_a_player_and_for_a_match(site, board, monkeypatch):
    for limit in "MOST_OF_ONE_PLAYER", "MOST_WATCHERS":
        monkeypatch.setattr(boards, limit, 2)
    await site.start()
    oldest, *kept = [await board(site.ann) for _ in range(3)]
    while not oldest.close_reason:
        await oldest.hear()
    await oldest.socket.close()
    kept += [await board(site.eve) for _ in range(2)]
    assert "Too many are watching" in (await board(site.eve)).close_reason
    kept += [await board(site.bob) for _ in range(2)]


async def test_a_page_that_leaves_in_mid_handshake_is_no_error(client, monkeypatch):
    monkeypatch.setattr(boards.web.WebSocketResponse, "prepare", mock.AsyncMock(side_effect=ConnectionResetError))
    with pytest.raises(aiohttp.WSServerHandshakeError, match="408"):
        await client.ws_connect("/socket")


async def test_a_reader_that_stalls_is_dropped(site, board, monkeypatch):
    await site.start()
    ann, bob = await board(site.ann), await board(site.bob)
    monkeypatch.setattr(open_board, "STALL_SECONDS", 0.05)
    (serving,) = site.web._boards._by_player[site.bob.id]
    # What a transport does when its reader has let the buffers fill.
    serving._request.transport.set_write_buffer_limits(0)
    serving._request.protocol.pause_writing()
    monkeypatch.setattr(serving._socket._writer, "_limit", 0)
    await ann.order("done", steps=[[8, 5], [6, 5]])
    await site.until(lambda: site.bob.id not in site.web._boards._by_player)
    await ann.catch_up()
    assert ann.parts["present"] == [True, False]
    await bob.socket.close()


async def test_no_credential_reaches_the_log_or_the_database(site, sign_in, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    caplog.set_level(logging.INFO, "aiohttp")
    await site.start()
    link = await secret_for(site, site.ann)
    stored = str(await site.app.store.db.reader.fetch("SELECT * FROM sign_ins"))
    token = (await sign_in(link=link))["token"]
    stored += str(await site.app.store.db.reader.fetch("SELECT * FROM sign_ins"))
    assert "discord:ann" in stored
    assert not any(secret in text for secret in (link, token) for text in (stored, caplog.text))


@pytest.mark.parametrize(
    ("fault", "words"), [(StorageError("disk full"), "could not save"), (KeyError(), "went wrong")]
)
async def test_an_order_that_fails_is_answered_and_the_board_goes_on(site, board, monkeypatch, fault, words):
    await site.start()
    ann = await board(site.ann)
    with monkeypatch.context() as broken:
        broken.setattr("storage.matches.change", mock.AsyncMock(side_effect=fault))
        assert words in await ann.order("done", steps=[[8, 5], [6, 5]])
    assert site.errors.pop()
    assert await ann.order("done", steps=[[8, 5], [6, 5]]) == ""


async def test_a_sign_in_that_has_expired_on_an_open_board_plays_nothing(site, board):
    await site.start()
    ann = await board(site.ann)
    await site.app.store.db.transact(lambda session: session.run("DELETE FROM sign_ins"))
    await ann.socket.send_json({"id": "1", "do": "done", "turn": ann.state["turn"], "steps": [[8, 5], [6, 5]]})
    while not ann.close_reason:
        await ann.hear()
    assert "not signed in" in ann.close_reason
    assert (await site.stored()).match.game.mover == 0


async def test_watchers_share_each_state_until_they_are_forgotten(site, board, monkeypatch):
    await site.start()
    ann, bob = await board(site.ann), await board(site.bob)
    watchers = [await board(user) for user in (site.eve, site.eve, site.eve, site.user("dan"))]
    for page in watchers:
        await page.catch_up()
    monkeypatch.setattr(state_sender, "state", built := mock.Mock(wraps=state_sender.state))
    await ann.order("done", steps=[[8, 5], [6, 5]])
    for page in watchers:
        await page.hear()
    assert (watchers[0].state["actor"], len({page.heard[-1] for page in watchers})) == (1, 1)
    assert [call.args[0].seats for call in built.call_args_list].count(()) == 1

    await ann.order("say", phrase="luck")
    assert (await watchers[0].hear())["phrases"] == [{"seat": 0, "phrase": "luck"}]
    await watchers[0].catch_up()
    await site.eve.say("/forget")
    await site.eve.press("Delete my data")
    await bob.press("Roll")
    assert "state" not in await watchers[0].hear()
    assert "not signed in" in watchers[0].close_reason
