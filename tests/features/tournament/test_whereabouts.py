"""Every pointer to a match leads to where it is, and every player hears how their tournament ended."""

import pytest

from bot.messaging.platform import Outage
from tests.features.moderation.helpers import admin, void
from tests.world import start_match

from .evening import Evening, told

pytestmark = pytest.mark.usefixtures("quick_posters")


@pytest.mark.parametrize("is_announced", [True, False])
async def test_a_match_whose_thread_is_deleted_goes_on_in_the_channel(world, is_announced):
    evening = await Evening(world, 2).start()
    ann, ben = evening.users
    thread = (await evening.room(ann)).chat
    ann.platform.closed.add(thread.id)
    if is_announced:
        await world.app.router.chat_closed(thread)
    await evening.wait(0 if is_announced else 180)
    assert told(ann, "your match goes on here").pinged == [ann.id, ben.id]
    assert ann.last is ann.board
    assert "thread" not in evening.poster.text + (await ben.press("My match", evening.poster)).said
    await evening.wait(180)
    assert told(ann, "or you forfeit").pinged == [ann.id, ben.id]
    await evening.lose(ben)
    assert "Ann is the champion" in ann.last.text


@pytest.mark.parametrize("command", ["/board", "/resign"])
async def test_a_command_in_the_channel_points_to_the_thread(world, command):
    evening = await Evening(world, 2).start()
    assert (await evening.director.say(command)).said == "Your match is in #thread-1. Send this there."


@pytest.mark.parametrize("opening", ["/start", "/start hello", "/start tournament-1"])
async def test_a_board_in_the_group_is_said_to_be_there_and_opening_the_bot_brings_it(world, opening):
    evening = Evening(world, 2, "telegram")
    ann, ben = evening.users
    ann.platform.closed.add("dm-ben")
    await evening.start()
    assert "in our private chat" in (await ann.press("My match", evening.poster)).said
    assert "The board is in the group" in (await ben.press("My match", evening.poster)).said
    ann.platform.closed.clear()
    await ben.dm.say(opening)
    assert ben.dm.last is ben.dm.board
    assert "in our private chat" in (await ben.press("My match", evening.poster)).said


async def test_a_challenge_whose_thread_is_deleted_goes_on_where_it_was_made(world, alice, bob):
    alice.platform.admins.add(alice.id)
    await alice.say("/club")
    await alice.press("Threads on")
    await start_match(alice, bob)
    await world.app.router.chat_closed(*alice.platform.threads)
    await world.settle()
    assert told(alice, "your match goes on here").pinged == [alice.id, bob.id]
    assert not (await alice.press("8→5")).notes


@pytest.mark.parametrize("platform", ["discord", "telegram"])
async def test_an_award_is_announced_where_its_match_was_played(world, platform):
    evening = await Evening(world, 4, platform).start()
    room = await evening.room(evening.users[1])
    await evening.direct("Award", "Ben – Cat", "Cat", "Confirm")
    assert told(room, "Ann awarded Ben – Cat to Cat.")


@pytest.mark.parametrize("platform", ["discord", "telegram"])
async def test_every_player_hears_in_private_how_it_ended(world, platform):
    evening = await Evening(world, 3, platform).start("round-robin")
    ann, ben, cat = evening.users
    await evening.finish()
    assert told(ann.dm, "Ann is the champion").text.endswith("You are the champion.")
    assert told(cat.dm, "Ann is the champion").text.endswith("Your place: 3 of 3.")
    await ben.dm.say("/tournament")
    assert "Round-robin tournament · 🏆 Ann" in ben.dm.last.text
    await ben.dm.press("Show 1")
    assert "Your place: 2 of 3." in ben.dm.last.text


async def test_the_end_of_a_knockout_waits_out_an_outage_and_passes_over_a_closed_chat(world, monkeypatch):
    evening = await Evening(world, 3).start()
    ann, ben, cat = evening.users
    ann.platform.closed.add("dm-ben")

    async def fail(player):
        raise Outage("502")

    with monkeypatch.context() as patch:
        patch.setattr(ann.platform, "private_chat", fail)
        await evening.finish()
    await evening.wait(30)
    assert (ben.dm.messages, cat.dm.last.text.endswith("Your last round: Semi-finals.")) == ([], True)
    assert not await world.app.store.db.reader.fetch("SELECT * FROM notices WHERE kind != 'kept-board'")


async def test_those_who_signed_up_hear_of_a_cancellation(world):
    evening = await Evening(world, 2).open()
    await evening.direct("Cancel the tournament", "Confirm")
    assert evening.users[1].dm.last.text == "Knockout tournament was cancelled."


async def test_whoever_gets_no_board_in_private_is_told_why(world):
    evening = await Evening(world, 4, "telegram").open("swiss in 20m")
    *present, absent = evening.users
    await evening.wait(6 * 60)
    for user in present:
        await user.press("Check in", evening.poster)
    await evening.wait(14 * 60)
    assert told(absent.dm, "You did not check in")
    assert told(present[-1].dm, "this round's bye")


@pytest.mark.parametrize("act", ["award", "replay", "void"])
async def test_a_finalist_hears_why_the_final_is_stopped(world, act):
    evening = await Evening(world, 4, "telegram").start()
    ann, ben, cat, dan = evening.users
    root = admin(world.user("root", "telegram"))
    (semi,) = [each.id for each in await evening.live() if ben.id in each.players]
    await evening.lose(dan, cat)
    if act == "void":
        await void(root, semi)
    else:
        labels = ("Award a match", "Ben – Cat", "Cat") if act == "award" else ("Replay a match", "Ben – Cat")
        await evening.direct(*labels, "Confirm", by=root)
    assert told(ann.dm, "an earlier result")
