"""`Open board` on the real libraries: a link on Discord, and a Mini App on Telegram."""

import gzip
import json
import re
import urllib.error
import urllib.request
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.adapters.web.site import init_data
from tests.ports import free_port

from .stage import Stage, start_match

ADDRESS = "https://nard.example.org/play/"


def staged(tmp_path, address=ADDRESS, main_app=False):
    stage = Stage(tmp_path, web_url=address, web_listen=f"127.0.0.1:{free_port()}")
    stage.telegram.has_main_web_app = main_app
    return stage


def sign_in(stage, path="sign-in", **claim):
    """The status and the answer, from behind the host's proxy."""
    request = urllib.request.Request(
        "http://{}:{}/{}".format(*stage.world.settings.web_listen, path), json.dumps(claim).encode()
    )
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return response.status, json.load(gzip.open(response) if path == "home" else response)
    except urllib.error.HTTPError as error:
        with error:
            return error.code, json.load(error)


def launch(stage, name, **fields):
    return init_data(stage.telegram.user(name).id, stage.world.now, stage.telegram.token, **fields)


def parameter(button, name):
    return parse_qs(urlsplit(button.data).query)[name][0]


def test_on_discord_each_presser_alone_sees_a_link_that_works_once(tmp_path):
    with staged(tmp_path) as stage:
        alice, bob = (stage.player(stage.discord, name) for name in ("alice", "bob"))
        start_match(alice, bob)
        said = alice.press("Open board").toast
        secret = re.search(rf"{ADDRESS}\?board=1#link=(\w+)\n", said)[1]
        assert not any(secret in message.text for message in bob.messages)
        assert [sign_in(stage, link=secret)[0] for _ in range(2)] == [200, 403]


def test_each_platform_leads_to_the_home_and_says_who_is_still_a_member(tmp_path):
    def leaderboard(token, rig):
        """Whether the community's leaderboard is shown, which waits for the platform's word."""
        community = str(next(iter(rig.guilds.values())) if rig is stage.discord else group.id)
        return "screens" in sign_in(stage, "home", token=token, do="open", name="leaderboard", community=community)[1]

    with staged(tmp_path) as stage:
        alice, bob = (stage.player(stage.discord, name) for name in ("alice", "bob"))
        start_match(alice, bob)
        secrets = [re.search(r"\?board=home#link=(\w+)", each.say("home").text)[1] for each in (alice, bob)]
        stage.discord.user("bob", shares_server=False)
        assert [leaderboard(sign_in(stage, link=each)[1]["token"], stage.discord) for each in secrets] == [True, False]

        start_match(*(stage.player(stage.telegram, name) for name in ("cat", "dan")))
        group = next(chat for chat in stage.telegram.chats.values() if not chat.user)
        stage.telegram.user("dan", has_left=True)
        tokens = [sign_in(stage, initData=launch(stage, name))[1]["token"] for name in ("cat", "dan")]
        assert [leaderboard(token, stage.telegram) for token in tokens] == [True, False]


def test_a_group_opens_the_main_mini_app_and_its_link_lets_members_watch(tmp_path):
    with staged(tmp_path, main_app=True) as stage:
        alice, bob = (stage.player(stage.telegram, name) for name in ("alice", "bob"))
        start_match(alice, bob)
        button = alice.board.find("Open board")
        assert button.data.startswith("https://t.me/rig_bot?startapp=")
        start = parameter(button, "startapp")
        assert sign_in(stage, initData=launch(stage, "carol", start_param=start))[0] == 200
        assert sign_in(stage, initData=launch(stage, "carol", start_param="1"))[0] == 403
        assert sign_in(stage, initData=launch(stage, "alice", start_param="1"))[0] == 200


def test_with_no_main_mini_app_a_group_goes_through_the_private_chat(tmp_path):
    with staged(tmp_path) as stage:
        alice, bob, carol = (stage.player(stage.telegram, name) for name in ("alice", "bob", "carol"))
        start_match(alice, bob)
        payload = parameter(alice.board.find("Open board"), "start")
        assert re.fullmatch(r"[\w-]{1,64}", payload)
        button = carol.dm.say("start", payload=payload).find("Open board")
        assert button.data.startswith(f"{ADDRESS}?board=")
        assert sign_in(stage, initData=launch(stage, "carol"), board=parameter(button, "board"))[0] == 200
        assert "Only its players" in carol.dm.say("start", payload="board-1").text


def test_a_private_chat_opens_its_board_at_once_and_for_nobody_else(tmp_path):
    with staged(tmp_path) as stage:
        alice = stage.player(stage.telegram, "alice").dm
        alice.say("play", level="easy")
        assert alice.board.find("Open board").data == f"{ADDRESS}?board=1"
        assert sign_in(stage, initData=launch(stage, "alice"), board="1")[1]["match"] == 1
        assert sign_in(stage, initData=launch(stage, "carol"), board="1")[0] == 403


def test_with_a_main_mini_app_each_private_board_has_a_link_of_its_own(tmp_path):
    with staged(tmp_path, main_app=True) as stage:
        alice = stage.player(stage.telegram, "alice").dm
        alice.say("play", level="easy")
        assert alice.board.find("Open board").data == "https://t.me/rig_bot?startapp=1"
        assert sign_in(stage, initData=launch(stage, "alice", start_param="1"))[1]["match"] == 1


def test_an_address_that_telegram_refuses_costs_only_the_button(tmp_path, caplog):
    with staged(tmp_path, "http://localhost:8025") as stage:
        stage.world.patient = False
        alice = stage.player(stage.telegram, "alice").dm
        alice.say("play", level="easy")
        stage.telegram.wait_for(lambda: stage.telegram.errors)
        stage.hurry(10)
        assert not alice.sees("Undo").button("Open board")
        assert "Only HTTPS" in "".join(stage.excuse(stage.telegram))
    assert "Telegram refuses NARDBOT_WEB_URL" in caplog.text


@pytest.mark.parametrize("rig", ["discord"], indirect=True)
def test_with_no_address_there_is_no_button_and_nothing_listens(stage, alice, bob):
    start_match(alice, bob)
    assert not alice.board.button("Open board")
    assert [adapter.name for adapter in stage.world.app.platform_adapters()] == ["discord", "telegram"]
