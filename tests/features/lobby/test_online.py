import re

import pytest

from tests.world import change_terms, start_match


@pytest.fixture
def ann(world):
    return world.user("ann", "telegram")


@pytest.fixture
def ben(world):
    return world.user("ben", "telegram")


async def invite(user, words=""):
    await user.say(f"/invite {words}")
    return re.search(r"/join (\w+)", user.last.text)[1]


async def test_each_player_has_their_own_view_in_their_own_chat_on_either_platform(world, alice, ann):
    alice, ann = alice.dm, ann.dm
    code = await invite(alice)
    assert f"https://telegram.example/{code}" in alice.last.text
    await ann.say(f"/start {code}")
    assert [(user.last.scene.bottom, user.last.scene.numbering) for user in (alice, ann)] == [(0, 0), (1, 1)]
    assert (alice.last.pinged, ann.last.rows) == ([alice.id], [])

    await alice.press("8→5")
    assert ann.last.edits == 0
    await alice.say("/move 8/5 6/5")
    assert "3-1: 8/5 6/5" in alice.last.text
    assert "3-1: 8/5 6/5\n" in ann.last.text
    await world.wait(60)
    assert (ann.last.pinged, len(ann.messages)) == ([ann.id], 1)

    await ann.say("/resign")
    await ann.press("Concede")
    await ann.press("Rematch")
    assert alice.last.labels == ["Accept", "Decline"]
    await alice.press("Accept")
    assert all("⚪ Ann – ⚫ Alice" in user.last.text for user in (alice, ann))


async def test_a_code_is_used_once_and_expires(world, alice, bob, carol):
    code = await invite(alice.dm)
    assert "no invitation with that code" in (await bob.dm.say("/join WRONG")).said
    assert "your own" in (await alice.dm.say(f"/join {code}")).said
    assert not (await bob.dm.say(f"/join {code[:4]} {code[4:8]} {code[8:]}".lower())).notes
    assert "already been used" in (await carol.dm.say(f"/join {code}")).said
    code = await invite(carol.dm, "live")
    await world.wait(30 * 60)
    assert "expired" in (await bob.dm.say(f"/join {code}")).said


async def test_naming_a_friend_in_private_gives_an_invitation(alice):
    await alice.dm.say("/play @bob")
    assert "/join " in alice.dm.last.text


async def test_an_invitation_that_names_its_opponent_is_theirs_alone(world, ann, ben):
    code = await invite(ann.dm, "@Ben")
    assert "Ask @Ben to send me this" in ann.dm.last.text
    assert "discord.example" not in ann.dm.last.text
    assert "for someone else" in (await world.user("eve", "telegram").dm.say(f"/join {code}")).said
    await ben.dm.say(f"/join {code}")
    assert "⚪ Ann – ⚫ Ben" in ben.dm.last.text


async def test_an_opponent_who_is_invited_in_a_group_is_called_there_and_plays_in_private(alice, bob, carol):
    await alice.say("/invite", other=bob)
    assert ("Alice invites Bob to play in private chats" in bob.last.text, bob.last.pinged) == (True, [bob.id])
    assert "for someone else" in (await carol.press("Accept")).said
    bob.platform.closed.add(bob.dm.chat.id)
    assert (await bob.press("Accept")).link.startswith("https://discord.example/")
    bob.platform.closed.clear()
    await bob.press("Accept")
    assert ("continues in private chats" in bob.last.text, bob.last.rows) == (True, [])
    assert all("Alice to play 3-1" in user.dm.last.text for user in (alice, bob))
    await bob.dm.say("/resign")
    await bob.dm.press("Concede")
    assert "Alice wins" in bob.last.text


async def test_an_invitation_can_be_declined_in_its_group(alice, bob):
    await alice.say("/invite", other=bob)
    code = re.search(r"/join (\w+)", alice.dm.last.text)[1]
    await bob.press("Decline")
    assert "was declined" in alice.dm.last.text
    assert "was declined" in (await bob.dm.say(f"/join {code}")).said


async def test_join_alone_pairs_two_waiting_players(alice, ann):
    await alice.dm.say("/join")
    assert "already waiting" in (await alice.dm.say("/join")).said
    assert "private chat" in (await ann.say("/join")).said
    assert all("⚪ Alice – ⚫ Ann" in user.dm.last.text for user in (alice, ann))


async def test_closed_dms_are_found_before_the_code_is_spent(alice, bob):
    code = await invite(alice)
    bob.platform.closed.add(bob.dm.chat.id)
    assert "cannot write to you in private" in (await bob.say(f"/join {code}")).said
    bob.platform.closed.clear()
    await bob.say(f"/join {code}")
    assert "Alice to play" in bob.dm.last.text


async def test_a_player_who_blocks_the_bot_is_not_retried_and_can_come_back(world, alice, ann):
    alice, ann = alice.dm, ann.dm
    await ann.say(f"/join {await invite(alice)}")
    ann.platform.closed.add(ann.chat.id)
    await alice.say("/move 8/5 6/5")
    assert "cannot reach Ann" in alice.last.text
    requests = ann.platform.requests
    await world.wait(60)
    await world.restart()
    assert ann.platform.requests == requests
    ann.platform.closed.clear()
    await ann.say("/board")
    assert "Ann to roll" in ann.last.text


async def test_a_group_match_moves_to_private_chats_and_its_result_comes_back(world, ann, ben):
    ann.platform.rate = 6000
    await start_match(ann, ben)
    await ann.press("Continue in DMs")
    assert ("continues in private chats" in ann.last.text, ann.last.rows) == (True, [])
    parked = ann.last
    await ann.dm.say("/move 8/5 6/5")
    await world.wait(60)
    assert ben.dm.last.pinged == [ben.id]
    await ben.dm.press("Roll")
    await ben.dm.say("/move 24/13")
    assert ann.last is parked
    await ben.dm.say("/resign")
    await ben.dm.press("Concede")
    [result] = ann.messages
    assert "Ann wins 3 points" in result.text
    await ann.say("/leaderboard")
    assert "🥇 Ann 1530" in ann.last.text


async def test_a_player_who_has_no_private_chat_yet_gets_a_link(ann, ben):
    ann.platform.rate = 6000
    await start_match(ann, ben)
    ann.platform.closed = {ann.dm.chat.id, ben.dm.chat.id}
    link = (await ann.press("Continue in DMs")).link
    ann.platform.closed.remove(ann.dm.chat.id)
    await ann.dm.say(f"/start {link.rpartition('/')[2]}")
    assert "8→5" in ann.dm.last.labels
    assert "8→5" in ann.last.labels


async def test_in_private_a_command_means_the_match_last_touched_and_games_switches(world, alice, bob):
    me = alice.dm
    await me.say("/play easy")
    world.now += 1
    await bob.dm.say(f"/join {await invite(me)}")
    await me.say("/move 8/5 6/5")
    assert "Bob to roll" in bob.dm.last.text
    await me.say("/games")
    assert "1. Computer (easy) · Backgammon, single game · your turn\n2. Bob" in me.last.text
    world.now += 1
    await me.press("Board 1")
    await me.say("/move 24/20")
    assert "Computer (easy) rolled" in me.last.text


async def test_in_a_group_games_lists_only_that_groups(alice):
    await alice.dm.say("/play easy")
    await alice.say("/games")
    assert "no unfinished matches here" in alice.last.text


async def test_nobody_is_paired_with_a_player_who_has_blocked_the_bot(world, alice, ann):
    await ann.dm.say("/join")
    await world.app.router.chat_closed(ann.dm.chat)
    await alice.dm.say("/join")
    assert "Looking for an opponent" in alice.dm.last.text


async def test_whoever_joins_gives_their_word_for_the_dice_after_the_code(world, alice, ann):
    code = await invite(alice.dm)
    await alice.dm.say("/fair mine")
    assert "one word" in (await ann.dm.say(f"/join {code} two words")).said
    await ann.dm.say(f"/join {code} hers")
    assert (await world.stored()).dice.seat_words == ("mine", "hers")


@pytest.mark.parametrize("changed", ["Tavla", "To 3", "Live", "More, Friendly"])
@pytest.mark.parametrize("sent", ["/join {code}", "/start {code}"])
async def test_a_code_whose_terms_have_changed_shows_them_before_it_seats(world, alice, ann, changed, sent):
    code = await invite(alice.dm)
    await change_terms(alice.dm, *changed.split(", "))
    await ann.dm.say(sent.format(code=code))
    assert "Alice has changed this invitation" in ann.dm.last.text
    assert (await world.stored()).is_waiting
    await ann.dm.press("Accept")
    assert (await world.stored()).players == (alice.id, ann.id)


async def test_terms_that_change_again_are_shown_again_and_the_word_is_kept(world, alice, ann):
    code = await invite(alice.dm)
    await change_terms(alice.dm, "To 3")
    await ann.dm.say(f"/join {code} hers")
    assert "Backgammon, match to 3" in ann.dm.last.text
    await alice.dm.press("Long nardy")
    await ann.dm.press("Accept")
    assert ("Long nardy" in ann.dm.last.text, (await world.stored()).is_waiting) == (True, True)
    await ann.dm.press("Accept")
    assert (await world.stored()).dice.seat_words == ("", "hers")


async def test_an_invitation_in_a_group_is_accepted_only_on_terms_that_were_shown(world, alice, bob):
    await alice.say("/invite", other=bob)
    as_first_shown = bob.last
    await change_terms(alice.dm, "To 3")
    assert "just changed" in (await bob.press("Accept")).said
    world.now += 5
    for token in (as_first_shown.token("Accept"), "1:takeup:1"):
        await bob.press(message=as_first_shown, token=token)
        assert ("match to 3" in bob.last.text, (await world.stored()).is_waiting) == (True, True)
    await bob.press("Accept")
    assert "match to 3" in bob.dm.last.text
