"""The page's server, without a browser."""

import asyncio
import io
import json
import re
from importlib import resources

import aiohttp
import pytest

from bot.adapters.web.local.rooms import KEPT_MESSAGES, Room
from bot.adapters.web.local.views import page_labels
from bot.core import profiles
from bot.core.people import Profile
from bot.i18n.language import language
from bot.i18n.text import plain
from bot.messaging.platform import CannotRun, MessageGone
from bot.messaging.screen import Screen
from tests.world import start_match

from .site import Site


@pytest.fixture
async def site(tmp_path):
    async with Site(tmp_path / "nardbot.db") as running:
        yield running


@pytest.fixture
async def client(site):
    async def with_key(request, send):
        request.url = request.url.update_query(key=site.key)
        return await send(request)

    async with aiohttp.ClientSession(site.origin, middlewares=[with_key]) as session:
        yield session


@pytest.fixture
def page(site, client):
    return Page(site, client)


class Page:
    """Makes the page's own requests."""

    def __init__(self, site, client):
        self.site, self.client, self.ours = site, client, {"Origin": site.origin}

    async def act(self, path, **action):
        async with self.client.post(f"/rooms/{path}", json=action, headers=self.ours) as response:
            assert response.status == 200
            await self.site.world.settle()
            return await response.json()

    async def messages(self, room):
        async with self.client.ws_connect(f"/rooms/{room}", headers=self.ours) as socket:
            return (await socket.receive_json())["messages"]

    async def last_words(self, room):
        return words((await self.messages(room))[-1]["text"])

    async def press(self, room, label, **more):
        message, button = [
            (message, button)
            for message in await self.messages(room)
            for row in message["rows"]
            for button in row
            if label in button["label"]
        ][-1]
        return (await self.act(f"{room}/press", message=message["id"], token=button["token"], **more))["notes"]


def words(spans):
    return "".join(text for text, _ in spans)


async def test_the_page_is_served_on_loopback_under_a_strict_policy(site, client):
    assert site.origin.startswith("http://127.0.0.1:")
    for host in "127.0.0.1", "localhost":
        async with client.get("/", headers={"Host": f"{host}:{site.port}"}) as response:
            assert (response.status, response.content_type) == (200, "text/html")
            policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert set(re.findall(r" ([^ ;]+)(?:;|$)", policy)) == {"'self'", "'none'", "data:"}
    assert "script-src 'self';" in policy


async def test_only_the_pages_own_origin_is_served(site, client, page):
    play = {"text": "/play easy"}
    strangers = [{"Origin": origin} for origin in ("http://other.example", "null", f"http://127.0.0.1:{site.port + 1}")]
    renamed = {"Host": f"other.example:{site.port}", "Origin": f"http://other.example:{site.port}"}
    for headers in (*strangers, renamed, {}):
        async with client.post("/rooms/solo/say", json=play, headers=headers) as response:
            assert response.status == 403
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await client.ws_connect("/rooms/solo", headers=headers)
    for path, headers in ("/", {"Host": renamed["Host"]}), ("/rooms/solo/words", {"Sec-Fetch-Site": "cross-site"}):
        async with client.get(path, headers=headers) as response:
            assert response.status == 403
    assert await page.messages("solo") == []


@pytest.mark.parametrize("key", [{}, {"key": ""}, {"key": "0" * 32}, {"key": "ключ"}])
async def test_without_its_key_the_page_says_where_to_find_it_and_does_nothing(site, page, key):
    routes = [route for route in site.adapter.application().router.routes() if route.method != "HEAD"]
    async with aiohttp.ClientSession(site.origin, headers=page.ours) as stranger:
        for route in routes:
            path = route.resource.canonical.format(room="solo", message="1", version="0", name="main.js")
            async with stranger.request(route.method, path, params=key, json={"text": "/play easy"}) as response:
                is_refused = response.status == 403 and "printed in its terminal" in await response.text()
                assert is_refused != (path == "/page/main.js"), path
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await stranger.ws_connect("/rooms/solo", params=key)
    assert await page.messages("solo") == []


async def test_the_key_lasts_across_restarts_and_is_this_installations_own(site, tmp_path):
    address = site.adapter.url
    await site.restart()
    assert site.adapter.url == address
    async with Site(tmp_path / "other" / "nardbot.db") as other:
        assert other.key != site.key


async def test_a_bad_request_gets_its_reason_and_changes_nothing(client, page):
    for path, body, status, reason in [
        ("solo/say", b"\xff{", 400, "JSON"),
        ("solo/say", b"[]", 400, "object"),
        ("solo/say", b'{"text": "\\ud800"}', 400, "JSON"),
        ("solo/say", json.dumps({"text": "x" * 20_001}), 400, "text"),
        ("pair/say", b'{"text": "/help", "speaker": 2}', 400, "speaker"),
        ("solo/press", b"{}", 400, "message"),
        ("solo/upload", b"file", 400, "JSON"),
        ("attic/say", b'{"text": "/help"}', 404, "room"),
    ]:
        async with client.post(f"/rooms/{path}", data=body, headers=page.ours) as response:
            assert (response.status, reason in await response.text()) == (status, True), path
    for path in "/page/nothing.js", "/page/..%2Fserver.py", "/rooms/solo/messages/none/0/picture":
        async with client.get(path) as response:
            assert response.status == 404
    assert (await page.act("solo/press", message="none", token="nonsense"))["notes"]
    assert await page.messages("solo") == await page.messages("pair") == []


async def test_a_file_that_is_too_large_is_refused_with_the_limit(client, page):
    about = {"about": json.dumps({"name": "film.mat"})}
    for size in 2**20 + 1, 5 * 2**20:
        body = io.BytesIO(bytes(size))
        async with client.post("/rooms/solo/upload", params=about, data=body, headers=page.ours) as response:
            assert response.status == 200
        assert "1 MB" in await page.last_words("solo")


async def test_a_bare_play_is_a_move_and_other_words_bring_help(site, page):
    await page.act("solo/say", text="/PLAY Easy")
    await page.act("solo/say", text="24/1")
    assert (await site.game()).dice == (3, 1)
    await page.act("solo/say", text="8/5 6/5")
    assert (await site.game()).position.mover[5] == 2
    await page.act("solo/say", text="hello")
    assert "Shall we play?" in await page.last_words("solo")


async def test_each_button_is_pressed_by_the_player_it_belongs_to(site, page):
    await page.act("pair/say", text="/play @two 5")
    assert await page.press("pair", "Change terms") == []  # the challenger's, though the challenge awaits the other
    assert await page.press("pair", "Live") == []
    await site.world.wait(3)
    assert await page.press("pair", "Accept") == []
    await page.act("pair/say", text="/resign", speaker=1)
    assert await page.press("pair", "1 point", speaker=0) == []
    assert (await site.game()).offer.seat == 1
    assert await page.press("pair", "Accept resignation") == []
    stored = await site.world.stored()
    assert (stored.pace, stored.match.score) == ("live", (1, 0))


async def test_either_player_may_change_the_rooms_theme(site, page):
    await page.act("pair/say", text="/settings", speaker=1)
    assert await page.press("pair", "This group") == await page.press("pair", "Theme") == []
    assert await page.press("pair", "dark") == []
    assert "Theme: dark" in json.dumps(await page.messages("pair"))


async def test_a_refused_move_is_not_tried_as_the_other_player(page):
    await page.act("pair/say", text="/play")
    await page.press("pair", "Accept")
    (note,) = await page.press("pair", "Done")
    assert "turn" not in words(note).replace("this turn", "")


async def test_a_refused_press_is_not_made_for_the_other_player(site, page):
    await page.act("pair/say", text="/play @two money")
    await page.press("pair", "Accept")
    board = (await page.messages("pair"))[-1]
    stale = await page.act("pair/press", message=board["id"], token="1:roll:1:1", speaker=1)
    assert (bool(stale["notes"]), stale["player"]) == (True, "Player 1")
    await page.act("pair/say", text="/settings", speaker="local:two")
    menu = (await page.messages("pair"))[-1]
    pressed = await page.act("pair/press", message=menu["id"], token=menu["rows"][0][0]["token"], speaker=0)
    assert (pressed["notes"], pressed["player"]) == ([], "Player 2")


@pytest.mark.parametrize(
    ("room", "words", "before", "after", "seated"),
    [
        ("pair", "@two nard", ["Ann", "Bob"], ["Ann", "Eve"], ("Ann", "Eve")),
        ("pair", "easy nard", ["Ann", "Bob"], ["Eve", "Bob"], ("Eve", "")),
        ("solo", "easy nard", ["Ann"], ["Eve"], ("Eve", "")),
    ],
)
async def test_a_rematch_is_played_under_the_new_names(site, client, page, room, words, before, after, seated):
    await page.act(f"{room}/say", text=f"/play {words}", names=before)
    if "@" in words:
        await page.press(room, "Accept", names=before)
    await page.act(f"{room}/say", text="/resign", names=before)
    await page.press(room, "Concede", names=before)
    await page.act(f"{room}/greet", names=after)
    async with client.ws_connect(f"/rooms/{room}/board", headers=page.ours) as socket:
        await socket.send_json({"match": 1})
        await socket.send_json({"id": "a", "do": "rematch"})
        while not (answer := (await socket.receive_json()).get("answer")):
            pass
    stored = await site.world.stored()
    assert (answer, stored.id, stored.is_live, stored.match.variant.name) == ({"id": "a"}, 2, True, "nard")
    assert stored.names == seated


async def test_a_room_is_greeted_once_and_its_game_returns_after_a_restart(site, page):
    for _ in range(2):
        await page.act("pair/greet")
    assert len(await page.messages("pair")) == 1
    await page.act("pair/say", text="/play easy nard", speaker=1)
    await site.restart()
    await page.act("pair/greet")
    (board,) = await page.messages("pair")
    assert "Player 2 to play 6-5" in words(board["text"])


async def test_a_port_in_use_is_one_line_for_the_host(site):
    second = site.world.app.local_adapter(site.port)
    with pytest.raises(CannotRun, match=f"port {site.port}: .*--port"):
        await second.run()
    await second.close()
    await second.close()


async def test_a_stopping_bot_takes_no_more_requests_and_lets_go_of_its_pages(site, client, page):
    async with client.ws_connect("/rooms/solo", headers=page.ours) as socket:
        await socket.receive_json()
        await site.adapter.stop_listening()
        async with client.post("/rooms/solo/say", json={"text": "/play easy"}, headers=page.ours) as response:
            assert response.status == 503
        _, last = await asyncio.gather(site.adapter.close(), socket.receive())
        assert last.type is aiohttp.WSMsgType.CLOSE


def test_a_room_forgets_old_messages_but_never_its_live_board():
    room = Room("solo", ("local:solo",))
    board, old = room.post(Screen((), turn=(1, 1))), room.post(Screen(()))
    for _ in range(KEPT_MESSAGES):
        room.post(Screen(()))
    assert (len(room.messages), room.board().id) == (KEPT_MESSAGES, board)
    with pytest.raises(MessageGone):
        room.edit(old, Screen(()))


def test_the_page_uses_exactly_the_words_that_it_is_served():
    files = (resources.files("bot.adapters.web.local") / "page").iterdir()
    source = "\n".join(file.read_text("utf-8") for file in files)
    used = set(re.findall(r'(?:data-word="|data-label="|words\.)(\w+)', source))
    assert used == set(page_labels(language("en"), ())["words"])


async def concede_a_rated_match(page, **who):
    await page.act("pair/say", text="/play", **who)
    await page.press("pair", "Accept", **who)
    await page.site.world.set_position("6:5 5:5 / 6:5 5:5", (2, 1))
    await page.act("pair/say", text="/resign", speaker=1, **who)
    await page.press("pair", "Concede", **who)
    return (await page.site.world.stored()).players


async def test_a_name_is_a_player_who_keeps_their_own_record_in_either_seat(page):
    assert await concede_a_rated_match(page) == ("local:one", "local:two")
    ann, bob = await concede_a_rated_match(page, names=["Ann", "Bob"])
    assert await concede_a_rated_match(page, names=["bob", "ANN"]) == (bob, ann)
    eve, second = await concede_a_rated_match(page, names=["Eve", "Eve"])
    assert len({ann, bob, eve, "local:one", second}) == 5


async def test_a_player_named_in_the_first_release_keeps_their_record(site, page):
    ann = Profile("local:one", "Ann")
    await site.world.app.store.run(None, lambda tx: profiles.register(tx, ann))
    assert (await concede_a_rated_match(page, names=["Bob", "Ann"]))[1] == "local:one"
    assert "local:one" not in await concede_a_rated_match(page)


async def test_a_match_in_progress_keeps_its_players_when_the_names_change(site, page):
    await page.act("pair/say", text="/play")
    await page.press("pair", "Accept")
    await page.act("pair/say", text="8/5 6/5", names=["Ann", "Bob"])
    assert (await site.game()).mover == 1


async def test_forgetting_names_whom_it_erases_and_leaves_nothing_of_theirs_on_the_page(site, client, page):
    who = {"names": ["Ann", "Bob"]}
    await concede_a_rated_match(page, **who)
    await page.act("pair/say", text="/export", **who)
    file = (await page.messages("pair"))[-1]["file"]["url"]
    await page.act("pair/say", text="/forget", speaker=1, **who)
    question = (await page.messages("pair"))[-1]
    assert words(question["text"]).startswith("Bob, delete")
    answer = await page.act("pair/press", message=question["id"], token=question["rows"][0][0]["token"], **who)
    assert answer["forgotten"] == "Bob"
    assert [words(message["text"]) for message in await page.messages("pair")] == ["Your data is deleted."]
    async with client.get(file) as response:
        assert response.status == 404


@pytest.mark.parametrize(("room", "other"), [("solo", "pair"), ("pair", "solo")])
async def test_a_look_is_chosen_once_for_the_whole_device(site, client, page, room, other):
    await page.act(f"{room}/say", text="/settings")
    for label in "Theme", "dark", "Language: automatic", "Русский":
        assert await page.press(room, label) == []
    for each in room, other:
        async with client.get(f"/rooms/{each}/words") as response:
            labels = await response.json()
        assert (labels["language"], labels["players"][0][:5]) == ("ru", "Игрок")
        assert labels["artwork"]["images"]["wood"].startswith("dark")
    await page.act("pair/say", text="/play", speaker=1, names=["Ann", "Bob"])
    await page.press("pair", "Принять", names=["Ann", "Bob"])
    board = site.adapter._platform.rooms["pair"].board().screen
    assert (board.picture.scene.theme, "нард" in plain(board.text).lower()) == ("dark", True)


async def test_a_rooms_board_shows_only_that_rooms_matches(site, client, page):
    await start_match(site.world.user("ann"), site.world.user("bob"))
    await page.act("solo/say", text="/play easy")
    for room, match, part in ("solo", 1, "closeReason"), ("pair", 2, "closeReason"), ("solo", 2, "state"):
        async with client.ws_connect(f"/rooms/{room}/board", headers=page.ours) as socket:
            await socket.send_json({"match": match})
            assert (await socket.receive_json()).keys() & {"closeReason", "state"} == {part}


async def test_a_button_of_a_replaced_name_says_whose_it_is_and_works_when_the_name_is_back(page):
    before, after = {"names": ["Bo", "Al"]}, {"names": ["Cy", "Al"]}
    await page.act("pair/say", text="/settings", **before)
    token = (await page.messages("pair"))[-1]["rows"][0][0]["token"]
    (note,) = await page.press("pair", "Theme", **after)
    assert "That belongs to Bo." in words(note)
    assert "Bo" in str((await page.act("pair/study", name="puzzle-1-0", button=token, **after))["refusal"])
    assert await page.press("pair", "Theme", **before) == []


@pytest.mark.parametrize("line", ["/learn tavla", "/play easy"])
async def test_asking_twice_for_a_game_ends_with_its_board_and_no_message_over_it(site, page, line):
    for _ in range(2):
        await page.act("solo/say", text=line)
    assert (await page.messages("solo"))[-1]["id"] == site.adapter._platform.rooms["solo"].board().id
