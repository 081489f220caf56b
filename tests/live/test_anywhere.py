"""Matches in chats that the bot is not in: Telegram's inline and guest modes, and Discord's user install."""

import re
import urllib.error
import urllib.request
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.adapters import discord, telegram
from bot.core.people import WEB_EVENT, Actor
from bot.core.profiles import stored_profile
from bot.engine import Refusal
from bot.features.lobby.actions.rematch import rematch_of
from bot.features.lobby.commands.play import play_again
from bot.features.match.action_list import Tap
from bot.features.match.actions.chats import chat_of_seat
from bot.features.match.actions.saving import get_match
from bot.features.match.model.fair_dice import commitment
from tests.ports import free_port

from .reading import next_button, seat_to_act
from .stage import Stage, bear_off

ADDRESS = "https://nard.example.org/play/"
MINUTE, HOUR, DAY = 60, 3600, 86400
UNTIMED = "Unrated, with no clock"
SHUT_OUT = ("can't initiate", "blocked by the user", "no mutual guilds", "is not modified", "no text in the message")


@contextmanager
def staged(tmp_path, web=False):
    """Both modes are on. Only by trying does the bot learn whether it can write to someone."""
    listen = f"127.0.0.1:{free_port()}"
    stage = Stage(tmp_path, **({"web_url": ADDRESS, "web_listen": listen} if web else {}))
    stage.telegram.inline_mode = stage.telegram.guest_mode = True
    stage.telegram.inline.hosts[ADDRESS] = f"http://{listen}/"
    stage.discord.application["integration_types_config"] = {"0": {}, "1": {}}
    with stage:
        yield stage
        for rig in stage.rigs:
            assert [why for why in stage.excuse(rig) if not any(words in why for words in SHUT_OUT)] == []


def friends(stage, rig, kind="private", **settings):
    alice, bob = (stage.player(rig, name, "friends", **settings) for name in ("alice", "bob"))
    rig.chat("friends", kind, has_bot=False) if rig is stage.telegram else rig.visited("friends", "alice")
    return alice, bob


def send_card(player, text=""):
    return player.rig.choose(player.chat, player.rig.type_inline(player.name, player.chat, text).choices[0])


def follow(player, pressed):
    """Tap Start in the private chat that a press has opened."""
    return player.dm.say("start", payload=parse_qs(urlsplit(pressed.link).query)["start"][0])


def play_turns(players, turns):
    chance = Random(1)
    for _ in range(turns):
        mover = players[seat := seat_to_act(players[0].board)]
        while seat_to_act(mover.board) == seat:
            mover.press(next_button(mover.board, chance), mover.board)


def play_to_two(stage, alice, bob):
    """A match of two games, across a restart and an hour's silence."""
    play_turns((alice, bob), 1)
    stage.restart()
    play_turns((alice, bob), 1)
    stage.wait(HOUR + MINUTE)
    play_turns((alice, bob), 1)
    stage.run(stage.world.set_position("2:1 1:1 / 6:5 5:5", (2, 1)))
    if not alice.board.button("2→off 1→off"):  # No token was left to show it.
        alice.press("More")
    alice.press("2→off 1→off")
    alice.press("Done")
    assert alice.board.shows("1 : 0", "game 2")
    between = alice.board
    bear_off(alice)
    assert bob.board.shows("2 : 0", "wins the match")
    return between


def words(*messages):
    seen = " ".join(text for message in messages for text in (message.text, *(each.label for each in message.buttons)))
    # The dice's commitment is one word, however many runs of letters chance has put in it.
    return len(re.findall(r"[0-9a-f]{16}|[^\W\d_]{2,}", seen))


def status_of(stage, address):
    local = address.replace(ADDRESS, stage.telegram.inline.hosts[ADDRESS])
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(local) as response:
            return response.status
    except urllib.error.HTTPError as error:
        with error:
            return error.code


@pytest.mark.parametrize("kind", ["private", "supergroup"])
def test_with_a_web_address_the_card_becomes_the_board(tmp_path, kind):
    with staged(tmp_path, web=True) as stage:
        alice, bob = friends(stage, stage.telegram, kind)
        card = (
            send_card(alice, "2 live")
            if kind == "private"
            else alice.rig.mention_guest("alice", "friends", "@rig_bot 2 live")
        )
        bob.press("Accept")
        assert (alice.board.id, alice.board.shows("Open board", UNTIMED)) == (card.id, True)
        assert commitment(stage.run(stage.world.stored()).dice.seed)[:16] in card.text
        address = stage.telegram.inline.fetched[-1]
        guesses = (address, re.sub(r"-\d+-", "-99-", address), f"{ADDRESS}pictures/1-1-{'0' * 32}.jpg")
        assert [status_of(stage, each) for each in guesses] == [200, 404, 404]

        assert play_to_two(stage, alice, bob).shows("Last game: ⚪ alice wins 1 point")
        assert bob.board.shows(UNTIMED)
        assert not bob.board.button("Review")
        bob.press("Rematch")
        alice.press("Accept")
        assert [(each.id, each.shows("series 0 : 1", "to play")) for each in bob.messages] == [(card.id, True)]
        follow(bob, bob.press("More"))
        bob.dm.press("Resign")
        bob.dm.press("Concede the match")
        assert alice.board.shows("bob concedes")


@pytest.mark.parametrize("kind", ["private", "supergroup"])
def test_with_no_web_address_the_card_leads_to_private_boards_and_follows_the_score(tmp_path, kind):
    with staged(tmp_path) as stage:
        alice, bob = friends(stage, stage.telegram, kind)
        send_card(alice, "2")
        follow(bob, bob.press("Accept"))
        assert "not playing" in stage.player(stage.telegram, "carol", "friends").press("My board").toast
        follow(alice, alice.press("My board"))
        assert bob.dm.board.shows(UNTIMED)
        shown = []
        stage.telegram.watchers.append(lambda message: message.chat == "friends" and shown.append(message.text))
        play_to_two(stage, alice.dm, bob.dm)
        assert [re.search(r"\d : \d", text)[0] for text in shown] == ["1 : 0", "2 : 0"]
        assert alice.sees("wins the match", "Rematch").image is None


def test_a_card_makes_one_match_and_a_forged_press_makes_none(tmp_path):
    with staged(tmp_path) as stage:
        rig = stage.telegram
        alice, bob = friends(stage, rig, "supergroup")
        carol = stage.player(rig, "carol", "friends")
        assert len(rig.type_inline("alice", "friends").choices) == 6
        wrong = rig.type_inline("alice", "friends", "lnog")
        assert (wrong.choices, "lnog" in wrong.toast) == ([], True)
        card = send_card(alice, "long 5")
        token, other = card.find("Accept").data, f"{rig.user('carol').id:x}"
        forged = (token.replace(":5:", ":7:"), token.replace(token.split(":")[2], other), token[:-12] + "0" * 12)
        for data in forged:
            assert (
                "not for you" in stage.act(rig, lambda data=data: rig.press("bob", card, "Accept", False, data)).toast
            )
        assert "recognise" in stage.act(rig, lambda: rig.press("bob", card, "Accept", False, "1:open:play")).toast
        assert "your own" in alice.press("Accept").toast
        copy = rig.forward(card, "elsewhere")
        bob.press("Accept")
        assert all(
            "already been accepted" in each.toast for each in (bob.press("Accept", card), carol.press("Accept", copy))
        )
        assert stage.run(stage.world.stored()).id == 1
        assert "Long nardy, match to 5" in rig.type_inline("alice", "friends").choices[0]["title"]

        for_bob = rig.mention_guest("alice", "friends", "@rig_bot live", reply_to="bob")
        assert "not for you" in carol.press("Accept", for_bob).toast
        stage.wait(31 * MINUTE)
        assert "no longer open" in bob.press("Accept", for_bob).toast


def test_players_who_can_be_warned_play_for_ratings_and_blocking_the_bot_stops_no_time(tmp_path):
    with staged(tmp_path, web=True) as stage:
        rig = stage.telegram
        alice, bob = friends(stage, rig)
        bob.dm.say("start")
        code = alice.dm.say("invite", pace="live").find("Share").data
        send_card(alice, code)
        bob.press("Accept")
        assert not bob.board.shows(UNTIMED)
        play_turns((alice, bob), 3)
        stage.wait(MINUTE + 1)
        assert bob.dm.board.pinged == ["bob"]
        rig.remove_bot("bob", "dm:bob")
        for _ in range(5):
            stage.wait(MINUTE)
        alice.press("Claim the match")
        assert alice.board.shows("bob ran out of time", "Rating:")
        assert alice.dm.say("stats").shows("alice", "1 won")


def test_a_card_whose_picture_cannot_be_fetched_leads_to_private_boards(tmp_path):
    with staged(tmp_path, web=True) as stage:
        stage.telegram.inline.hosts.clear()
        alice, bob = friends(stage, stage.telegram)
        send_card(alice, "blitz")
        bob.press("Accept")
        assert follow(alice, alice.press("My board")).shows("to play", UNTIMED)
        for seconds in (HOUR, 29 * DAY):
            stage.wait(seconds)
            assert stage.run(stage.world.stored()).is_live
        stage.wait(DAY)
        assert bob.sees("nobody moved for a month")


def test_on_discord_one_message_lasts_a_match_and_the_friend_has_buttons_for_commands(tmp_path):
    with staged(tmp_path) as stage:
        rig = stage.discord
        alice, bob = friends(stage, rig, shares_server=False)
        card = alice.say("play", length="2", pace="blitz")
        bob.press("Accept")
        assert bob.board.shows(UNTIMED)
        assert not bob.board.shows("⏱")
        play_to_two(stage, alice, bob)
        bob.press("More")
        assert bob.press("Check the dice") and bob.sees("Seed:").files
        bob.press("Rematch")
        alice.press("Accept")
        stage.wait(HOUR)
        bob.press("More")
        bob.press("Resign")
        bob.press("Concede the match")
        assert alice.board.shows("bob concedes")
        bob.press("Block alice")
        assert "not taking matches" in alice.press("Rematch").toast
        bob.press("More")
        bob.press("Delete my data")
        bob.press("Delete my data")
        assert bob.sees("Your data is deleted")
        alice.say("settings")
        assert [message.id for message in rig.messages("friends")] == [card.id]


def test_on_discord_a_server_without_the_bot_has_the_computer_and_says_when_it_hides_a_challenge(tmp_path):
    with staged(tmp_path) as stage:
        rig, alice = stage.discord, stage.player(stage.discord, "alice", "server")
        rig.visited("server", "alice", server=True)
        alice.say("play", level="easy")
        stage.wait(HOUR)
        alice.say("move", play="8/5 6/5")
        assert (len(alice.boards), alice.board.shows("8/5 6/5", "Computer (easy) rolled 6-5")) == (2, True)
        rig.visited("strict", "alice", server=True, external_apps=False)
        alice.at("strict").say("play")
        assert alice.at("strict").sees("to you alone")


@pytest.mark.parametrize(("platform", "web"), [("telegram", True), ("telegram", False), ("discord", False)])
def test_the_first_move_is_three_taps_and_sixty_words_from_a_friends_chat(tmp_path, platform, web):
    """The words are all that either player is shown on the way, buttons included. The friend is new to the bot."""
    with staged(tmp_path, web) as stage:
        rig = getattr(stage, platform)
        alice, bob = friends(stage, rig)
        alice.dm.say("start")
        known = len(alice.dm.messages)
        rig.user("bob", shares_server=False)
        card, taps = (send_card(alice), 1) if platform == "telegram" else (alice.say("play"), 0)
        accepted, taps = bob.press("Accept"), taps + 1
        if accepted.link:
            follow(bob, accepted)
            taps += 1
        counts = [words(card, *bob.messages, *private) for private in (alice.dm.messages[known:], bob.dm.messages)]
        assert taps <= 3
        assert max(counts) <= 60
        assert (alice.dm if accepted.link else alice).press("8→5").acknowledged


def test_a_host_who_has_not_switched_the_modes_on_is_told_how_and_can_still_share(stage):
    told = stage.run(telegram.check_token(stage.telegram.token)) + stage.run(discord.check_token(stage.discord.token))
    assert all(any(way in line for line in told) for way in ("/setinline", "Guest Mode", "User Install"))
    share = stage.player(stage.telegram, "alice").dm.say("invite").find("Share")
    assert share.data.startswith("https://t.me/share/url?url=https%3A%2F%2Ft.me%2Frig_bot%3Fstart%3D")
    alice = stage.player(stage.discord, "alice").dm
    alice.say("invite")
    alice.press("Share")
    assert (alice.messages[-1].shows("/join"), alice.messages[-1].buttons) == (True, [])


def test_a_rematch_from_the_web_takes_over_the_card_and_forget_leaves_no_id_of_it(tmp_path):
    with staged(tmp_path, web=True) as stage:
        alice, bob = friends(stage, stage.telegram)
        card = send_card(alice)
        bob.press("Accept")
        bear_off(alice)
        stage.run(ask_rematch_on_web(stage.world.app, f"telegram:{stage.telegram.user('bob').id}"))
        stage.settle()
        alice.press("Accept")
        assert (alice.board.id, alice.board.shows("series 0 : 1")) == (card.id, True)
        alice.dm.say("forget")
        alice.dm.press("Delete my data")
        assert bob.board.shows("A former player concedes")
        assert not stage.run(stage.world.app.store.reader.fetch("SELECT 1 FROM views"))


@pytest.mark.parametrize("platform", ["telegram", "discord"])
def test_a_rematch_gives_the_card_back_unless_it_is_accepted_and_keeps_its_terms_on_the_web(tmp_path, platform):
    with staged(tmp_path, web=True) as stage:
        rig = getattr(stage, platform)
        alice, bob = friends(stage, rig)
        for player in (alice, bob):
            player.dm.say("help")
        card = send_card(alice, "1") if platform == "telegram" else alice.say("play", length="1")
        bob.press("Accept")
        bear_off(alice)

        def on_web(name, event):
            stage.run(ask_rematch_on_web(stage.world.app, f"{platform}:{rig.user(name).id}", event, has_card=False))
            stage.settle()

        def shows_result():
            return alice.board.id == card.id and alice.board.button("Rematch") and alice.board.button("More")

        on_web("alice", "declined")
        bob.press("Decline")
        assert shows_result()
        bob.press("Rematch")
        bob.press("Withdraw")
        assert shows_result()
        bob.press("Rematch")
        stage.wait(8 * DAY)
        if platform == "discord":  # Only a press lets it be edited by now.
            alice.press("Accept")
        assert shows_result()

        on_web("bob", "offered")
        on_web("alice", "accepted")
        stored = stage.run(stage.world.stored())
        assert (stored.is_live, stored.untimed, stored.friendly) == (True, False, False)
        assert (alice.board.id, alice.board.shows("series 0 : 1"), alice.board.shows(UNTIMED)) == (card.id, True, False)

        # A page that has stayed on the first result follows the series.
        with pytest.raises(Refusal, match="already begun"):
            on_web("alice", "too early")
        more = alice.press("More")
        if platform == "telegram":
            follow(alice, more)
        for label in "Resign", "Concede the match":
            (alice.dm if platform == "telegram" else alice).press(label)
        on_web("alice", "from the first result")
        store = stage.world.app.store
        offer = stage.run(rematch_of(store, stage.run(get_match(store, 1))))
        assert [seat.series for seat in offer.seats] == [1, 1]
        bob.press("Accept")
        assert (alice.board.id, alice.board.shows("series 1 : 1")) == (card.id, True)


async def ask_rematch_on_web(app, player, event="rematch", has_card=True):
    private_chat = app.platforms.private_chat
    chat = await chat_of_seat(app.store, await get_match(app.store, 1), 1, private_chat)
    chat = chat if has_card else replace(chat, card="")  # As a page has it that was opened during an offer.
    actor = Actor(await stored_profile(app.store, player), chat, WEB_EVENT + event)
    await play_again(Tap(actor, 1, app.store, app.computer, app.platforms))
