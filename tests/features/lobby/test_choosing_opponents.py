"""Nobody is seated in a game that they did not choose, or twice in one that they did."""

import asyncio

import pytest

from tests.world import start_match, win


@pytest.mark.parametrize("changed", ["Tavla", "To 3", "Live", "More, Friendly, Back"])
async def test_the_queue_pairs_only_on_the_same_terms_and_offers_the_others(world, alice, changed):
    ann, ben = alice.dm, world.user("ben", "telegram").dm
    await ann.say("/join")
    assert ann.last.labels == ["Withdraw"]
    await ben.say("/play")
    for label in changed.split(", "):
        await ben.press(label)
    await ben.press("Find an opponent")
    assert [(await world.stored(number)).status for number in (1, 2)] == ["waiting", "waiting"]
    await ben.press("Backgammon, single game · Relaxed")
    assert [(await world.stored(number)).status for number in (1, 2)] == ["live", "cancelled"]


async def test_a_double_tap_on_invite_a_friend_makes_one_code(world, alice):
    me = alice.dm
    await me.say("/play")
    menu = me.last
    answers = await asyncio.gather(me.press("Invite a friend", menu), me.press("Invite a friend", menu))
    assert sorted(answer.said for answer in answers) == [
        "",
        "Your invitation is ready. For a second one, send /invite.",
    ]
    assert (await world.stored()).id == 1
    await me.say("/invite")
    assert (await world.stored()).id == 2


async def test_the_two_copies_of_a_result_make_one_rematch(world, alice, bob):
    alice.platform.admins.add(alice.id)
    await alice.say("/club")
    await alice.press("Threads on")
    await start_match(alice, bob)
    (thread,) = alice.platform.threads
    await bob.at(thread).say("/resign")
    await bob.at(thread).press("Concede")
    copies = {alice.chat: alice.board, thread: alice.at(thread).board}
    await alice.at(thread).press("Rematch", copies[thread])
    assert "has your challenge already" in (await alice.press("Rematch", copies[alice.chat])).said
    await bob.press("Rematch", copies[alice.chat])
    for user in (alice, bob):
        for chat, message in copies.items():
            assert "already" in (await user.at(chat).press("Rematch", message)).said
    rematch = await world.stored()
    assert (rematch.id, rematch.status) == (2, "live")


async def test_block_reaches_every_opponent(world, alice):
    for number in range(9):
        await win(alice, world.user(f"p{number}"))
    await alice.dm.say("/block")
    for label in ("More opponents", "▶ 2 / 2", "Block P0"):
        await alice.dm.press(label)
    assert "Unblock P0" in alice.dm.last.labels


async def test_block_takes_the_name_of_an_opponent_on_the_other_platform(world):
    me = world.user("ann", "telegram").dm
    for name, display in (("a", "Max Pest"), ("b", "Sam"), ("c", "Sam")):
        await world.wait(60)
        for user in (me, world.user(name, display=display).dm):
            await user.say("/join")
    await me.say("/block max")
    assert "Unblock Max Pest" in me.last.labels
    assert "More than one player" in (await me.say("/block Sam")).said
    assert me.last.rows[1] == ["Block Sam · Discord · 01-15 08:03", "Block Sam · Discord · 01-15 08:02"]
