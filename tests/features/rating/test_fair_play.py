"""Nothing is lost by a stray tap, ratings cannot be farmed, and nobody can be pestered."""

import asyncio
import re

import pytest

from bot.core.clocks import DAY, HOUR, MINUTE
from bot.engine import Cube
from tests.world import start_match, win


async def test_a_new_game_against_the_computer_asks_before_the_old_one_is_lost(world, alice):
    me = alice.dm
    await me.say("/play")
    menu = me.last
    await me.press("Hard", menu)
    await me.say("/move 8/5 6/5")
    for ask in (me.say("/play easy"), me.press("Easy", menu)):
        await ask
        assert "still playing Computer (hard)" in me.last.text
        assert "The loss will be rated" in me.last.text
    question = me.last
    await me.press("Go on", question)
    assert ((await world.stored()).id, "Alice to roll" in me.last.text) == (1, True)
    await me.press("Give it up", question)
    assert "already started" in (await me.press("Give it up", question)).said
    assert [(await world.stored(number)).is_live for number in (1, None)] == [False, True]
    assert (await world.stored()).id == 2


async def test_a_double_tap_on_a_level_starts_one_game(world, alice):
    await alice.dm.say("/play")
    menu = alice.dm.last
    await asyncio.gather(alice.dm.press("Hard", menu), alice.dm.press("Hard", menu))
    assert ((await world.stored()).id, len(alice.dm.messages)) == (1, 2)


async def test_restarting_before_the_first_move_is_free_once_a_day(world, alice):
    async def restart():
        await alice.dm.say("/play easy")
        await alice.dm.say("/resign")
        warned = "will be rated" in alice.dm.last.text
        await alice.dm.press("Concede")
        return warned, "Rating" in alice.dm.board.text

    assert [await restart(), await restart()] == [(False, False), (True, True)]
    world.now += DAY + 1
    assert await restart() == (False, False)


async def test_plays_that_made_themselves_do_not_make_a_match_count(world, alice, bob):
    world.dice.script = [(3, 1), (6, 5), (6, 4), (2, 1)]
    await start_match(alice, bob, "long-nardy")
    await alice.say("/move 24/13")
    await world.set_position("20:1 / 24:14 13:1", (6, 4), mover=1, has_moved=False)
    assert "the only legal play" in alice.last.text
    await bob.say("/resign")
    await bob.press("Concede")
    assert "Unrated: it ended before both" in bob.board.text


@pytest.mark.parametrize(
    ("terms", "answer", "concedes"),
    [("3", "Pass", True), ("3 clock", "Pass", True), ("3", "Take", True), ("single", "Pass", False)],
)
async def test_a_loss_after_a_double_is_rated_though_the_winner_never_moved(world, alice, bob, terms, answer, concedes):
    world.dice.script = [(1, 3)]
    await start_match(alice, bob, terms)
    await bob.say("/move 8/5 6/5")
    await alice.press("Double")
    await bob.press(answer)
    if concedes:
        await bob.say("/resign")
        assert "will be rated" in bob.last.text
        await bob.press("Concede")
    assert not (await world.stored()).seats[0].has_moved
    assert await rating(alice) > 1500


async def big_win(winner, loser):
    await start_match(winner, loser)
    await winner.world.set_position("1:1 / 6:15", (2, 1), cube=Cube(4, 1))


async def rating(user):
    await user.say("/stats")
    return int(re.search(r"Rating (\d+)", user.last.text)[1])


async def test_nobody_gains_over_150_a_day_from_one_account_even_if_it_is_forgotten(world, alice, bob, carol):
    for _ in range(2):
        await big_win(alice, bob)
        await bob.say("/forget")
        await bob.press("Delete my data")
    assert ("less than usual" in alice.board.text, await rating(alice)) == (True, 1650)
    await big_win(alice, bob)
    assert ("Unrated: one player gains at most 150" in alice.board.text, await rating(alice)) == (True, 1650)
    await big_win(alice, carol)
    assert await rating(alice) > 1650
    await world.wait(DAY + HOUR)
    assert await world.app.store.db.reader.fetch("SELECT 1 FROM results WHERE former IS NOT NULL") == []
    await big_win(alice, bob)
    assert "Rating" in alice.board.text


async def test_a_rating_is_provisional_until_it_rests_on_three_opponents(world, alice):
    marked = []
    for name in ("p1", "p1", "p2", "p3"):
        await win(alice, world.user(name))
        await alice.say("/stats")
        marked.append("provisional" in alice.last.text)
    assert marked == [True, True, True, False]


async def test_a_match_credits_no_more_points_than_it_was_played_to(world, alice, bob):
    await start_match(alice, bob, "3")
    await world.set_position("1:1 / 23:15", (2, 1), cube=Cube(4, 1))
    await alice.say("/leaderboard")
    assert "1 won, 0 lost · 3 points" in alice.last.text


async def test_a_friendly_is_unrated_and_is_not_remembered(alice, bob):
    await win(alice, bob, "friendly")
    assert "Unrated: it was a friendly" in alice.board.text
    await alice.press("Rematch")
    assert "friendly" in alice.last.text
    await win(alice, bob)
    assert "Rating" in alice.board.text


async def test_rematches_show_the_running_score(world, alice, bob):
    await win(alice, bob)
    await bob.press("Rematch")
    assert "series Bob 0 : 1 Alice" in bob.last.text
    await alice.press("Rematch")
    await bob.say("/resign")
    await bob.press("Concede")
    assert "⚪ Bob 0 : 3 ⚫ Alice\nBackgammon, single game · series 0 : 2" in bob.board.text


@pytest.fixture
async def strangers(world):
    """They met in the queue, and have finished a match."""
    pest, ann = world.user("pest").dm, world.user("ann", "telegram").dm
    for user in (pest, ann):
        await user.say("/join")
    await ann.say("/resign")
    await ann.press("Concede")
    return pest, ann


async def test_rematch_cannot_be_used_to_ping_again_and_again(world, strangers):
    pest, ann = strangers
    for minute in range(25):
        if not (await pest.press("Rematch")).said:
            await pest.press("Withdraw")
        world.now += 11 * MINUTE * (minute % 2)
    assert sum(bool(message.pinged) for message in ann.messages) == 3
    assert "try again in" in (await pest.press("Rematch")).said
    await ann.press("Rematch")
    assert "Accept" in pest.last.labels


async def test_a_block_holds_everywhere_until_it_is_lifted_even_after_forget(world, strangers):
    pest, ann = strangers
    await pest.press("Rematch")
    await ann.say("/block")
    await ann.press("Block Pest")
    assert "was declined" in pest.last.text
    world.now += DAY
    assert "not taking matches" in (await pest.press("Rematch")).said
    await pest.say("/forget")
    await pest.press("Delete my data")
    await ann.say("/invite")
    assert "not taking matches" in (await pest.say(re.search(r"/join \w+", ann.last.text)[0])).said
    for user in (ann, pest):
        await user.say("/join")
        assert "Looking for an opponent" in user.last.text
    await ann.say("/block")
    await ann.press("Unblock A former player")
    assert "blocked nobody" in ann.last.text


async def test_in_a_group_a_blocked_player_neither_challenges_nor_accepts(alice, bob):
    await alice.say("/block", other=bob)
    assert "not taking matches" in (await bob.say("/play", other=alice)).said
    assert "not taking matches" in (await bob.say("/play @alice")).said
    await alice.say("/play")
    assert "not taking matches" in (await bob.press("Accept")).said
    assert "You have blocked" in (await alice.say("/play", other=bob)).said
    assert "yourself" in (await alice.say("/block", other=alice)).said


async def test_dead_challenges_are_deleted_after_a_week(world, alice, bob):
    await alice.say("/play live")
    challenge = alice.last
    await world.wait(HOUR)
    await world.wait(8 * DAY)
    assert "no longer exists" in (await bob.press("Accept", challenge)).said
    assert await world.app.store.db.reader.fetch("SELECT id FROM matches") == []


async def test_forget_while_the_computer_thinks_logs_nothing(world, alice):
    me, thought, decide = alice.dm, asyncio.Event(), world.computer.decide

    async def slowly(*arguments):
        await thought.wait()
        return await decide(*arguments)

    await me.say("/play easy")
    world.patient, world.computer.decide = False, slowly
    await me.say("/move 8/5 6/5")
    await me.say("/forget")
    await me.press("Delete my data")
    thought.set()
    await world.settle()
    assert (world.errors, await world.app.store.db.reader.fetch("SELECT id FROM matches")) == ([], [])


async def test_a_cancelled_match_has_its_proof_and_its_file(world, alice, bob, carol):
    await start_match(alice, bob)
    await alice.say("/move 8/5 6/5")
    carol.platform.admins.add(carol.id)
    await carol.say("/games")
    await carol.press("Cancel 1")
    await carol.press("Cancel the match")
    await alice.say("/fair")
    assert (await world.stored()).dice.seed in alice.last.text
    await alice.say("/export")
    assert b"8/5 6/5" in alice.last.screen.file.data


async def test_stats_takes_a_name_and_a_game(world, alice):
    ann = world.user("ann99", display="Ann Lee")
    await win(ann, alice, "long-nardy")
    world.now += 1
    await win(alice, ann, "backgammon")
    for words, shown in (
        ("Ann", "Ann Lee · Backgammon"),
        ("long-nardy", "Alice · Long"),
        ("ann lee long", "Ann Lee · Long"),
    ):
        await alice.say(f"/stats {words}")
        assert alice.last.text.startswith(shown)
    assert "no rated results in that game" in (await alice.say("/stats nard")).said
    assert "Nobody called “Zed”" in (await alice.say("/stats Zed")).said


async def test_a_board_shows_the_commitment_short_and_fair_shows_it_whole(alice, bob):
    await start_match(alice, bob)
    short = re.search(r"🔒 (\w+)", alice.last.text)[1]
    await alice.say("/fair")
    assert (len(short), len(re.search(rf"{short}\w+", alice.last.text)[0])) == (16, 64)


async def test_a_block_in_a_telegram_group_is_confirmed_in_private(world):
    ann, ben = world.user("ann", "telegram"), world.user("ben", "telegram")
    ann.platform.rate = 20
    assert not (await ann.say("/block", other=ben)).notes
    assert (ann.messages, "Ben is blocked" in ann.dm.last.text) == ([], True)
