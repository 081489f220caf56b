import asyncio

import pytest

from bot.core.people import Chat, Person
from bot.engine import Refusal
from bot.i18n.text import Style, plain
from bot.messaging.screen import Offer
from tests.world import change_terms, start_match, win


async def test_a_named_challenge_pings_its_opponent_and_becomes_the_board(world, alice, bob):
    world.dice.script = [(1, 3)]
    await alice.say("/play", other=bob)
    challenge = alice.last
    assert challenge.pinged == [bob.id]
    await bob.press("Accept")
    assert (bob.last.id, len(bob.messages)) == (challenge.id, 1)
    assert "⚪ Alice – ⚫ Bob" in bob.last.text
    assert "Bob to play 3-1" in bob.last.text


async def test_only_the_named_opponent_answers(alice, bob, carol):
    await alice.say("/play @BOB")
    assert "for someone else" in (await carol.press("Accept")).said
    assert "for someone else" in (await carol.press("Decline")).said
    assert "your own" in (await alice.press("Accept")).said
    assert "Only the challenger" in (await bob.press("Withdraw")).said
    challenge = bob.last
    await bob.press("Decline")
    assert ("declined" in bob.last.text, bob.last.rows) == (True, [])
    assert "no longer open" in (await bob.press("Accept", challenge)).said


async def test_of_two_simultaneous_accepts_one_is_seated(world, alice, bob, carol):
    await alice.say("/play")
    answers = await asyncio.gather(bob.press("Accept"), carol.press("Accept"))
    assert sorted(answer.said for answer in answers) == ["", "This challenge has already been accepted."]
    assert (await world.stored()).dice.rolls == 1


@pytest.mark.parametrize(
    ("words", "terms"),
    [
        ("", "Backgammon, single game\nRelaxed"),
        ("5 LONG-nardy Live", "Long nardy, match to 5 points\nLive"),
        ("нарды", "Long nardy"),
        ("длинные нарды 3", "Long nardy, match to 3"),
        ("короткие нарды", "Backgammon"),
        ("1 bg", "Backgammon, match to 1 point\n"),
        ("101 nard", "Nard, match to 101"),
    ],
)
async def test_options_are_words_in_any_order(alice, words, terms):
    await alice.say(f"/play {words}")
    assert terms in alice.last.text


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("0", "between 1 and 25 points, not 0"),
        ("1000", "not 1000"),
        ("-3", "not -3"),
        ("chess", "“chess”"),
        ("{word}", "“{word}”"),
        ("nard bg", "contradicts"),
        ("@alice", "yourself"),
        ("@Other_Bot", "Only a person"),
        ("@bob easy", "not both"),
    ],
)
async def test_bad_options_get_their_reason_and_change_nothing(alice, words, reason):
    assert reason in (await alice.say(f"/play {words}")).said
    assert alice.messages == []


async def test_oneself_a_bot_and_an_anonymous_admin_are_never_seated(world, alice):
    assert "yourself" in (await alice.say("/play", other=alice)).said
    assert "Only a person" in (await alice.say("/play", other=world.user("other", is_bot=True))).said
    assert "anonymously" in (await world.user("group", anonymous=True).say("/play")).said
    assert alice.messages == []


async def test_the_challenger_changes_the_terms_and_the_chat_remembers_them(alice, bob):
    await alice.say("/play")
    as_first_shown = bob.last
    assert "Only the challenger" in (await bob.press("Change terms")).said
    await change_terms(alice, "Long nardy", "To 3", "Live")
    assert "terms have just changed" in (await bob.press("Accept", as_first_shown)).said
    await bob.say("/play")
    assert "Long nardy, match to 3 points\nLive" in bob.last.text
    await bob.say("/play single")
    assert "Long nardy, single game" in bob.last.text


async def test_a_player_has_one_match_in_a_chat_and_any_number_across_chats(world, alice, bob, carol):
    await alice.say("/play")
    await start_match(alice, bob)
    assert "withdrew" in alice.messages[0].text
    assert "already have a match" in (await bob.say("/play")).said
    await carol.say("/play")
    assert "already have a match" in (await alice.press("Accept")).said
    topic = Chat("discord", "club", "club", topic="7")
    await start_match(alice.at(topic), bob.at(topic))
    assert "to play 3-1" in alice.at(topic).last.text


async def test_an_event_delivered_twice_counts_once_even_across_a_restart(world, alice):
    await alice.say("/play", event="discord:1")
    await world.restart()
    await alice.say("/play", event="discord:1")
    assert len(alice.messages) == 1


@pytest.mark.parametrize("name", ["@everyone", "<b>x</b>", "**x**", "{name}", "/resign", "שלום"])
async def test_a_name_stays_a_users_text(world, bob, name):
    await start_match(world.user("mallory", display=f"\u202e{name}\n"), bob)
    assert {span.style for span in bob.last.screen.text if name in span.text} == {Style.NAME}
    assert "\u202e" not in bob.last.text


async def test_rematch_is_a_new_challenge_which_the_other_players_rematch_accepts(alice, bob, carol):
    await win(alice, bob, "nardshir 3")
    record = alice.board
    assert "not playing" in (await carol.press("Rematch")).said
    await bob.press("Rematch")
    assert "Bob challenges Alice.\nNardshir, match to 3" in bob.last.text
    await alice.press("Rematch", record)
    assert "⚪ Bob 0 : 0 ⚫ Alice" in alice.last.text


@pytest.mark.parametrize("private", [True, False])
async def test_a_second_tap_on_rematch_does_not_lose_the_new_game_against_the_computer(alice, private):
    me = alice.dm if private else alice
    await me.say("/play easy")
    await me.say("/resign")
    await me.press("Concede")
    record = me.board
    await me.press("Rematch", record)
    board = me.board
    assert "already started" in (await me.press("Rematch", record)).said
    assert me.board is board
    assert "▶" in board.text


async def test_in_private_play_alone_gives_a_menu_that_starts_a_game(alice):
    await alice.dm.say("/play")
    await alice.dm.press("To 3")
    await alice.dm.press("Hard")
    assert "Computer (hard)\nBackgammon, match to 3" in alice.dm.last.text


async def test_a_player_who_must_wait_for_compiling_is_told_and_still_gets_the_game(world, alice):
    world.computer.compiling = True
    assert "a few minutes" in (await alice.say("/play easy")).said
    assert any("Computer (easy)" in message.text for message in alice.messages)
    assert world.computer.prepared.name == "backgammon"


async def test_a_computer_that_cannot_run_says_so_before_the_game_starts(world, alice, bob):
    world.computer.refusal = Refusal("No engine here.")
    assert (await alice.say("/play easy")).said == "No engine here."
    assert alice.messages == []
    await start_match(alice, bob)
    assert "to play" in alice.last.text


async def test_a_challenge_expires(world, alice):
    await alice.say("/play live")
    await world.wait(29 * 60)
    assert "Accept" in alice.last.labels
    await world.wait(60)
    assert ("expired" in alice.last.text, alice.last.rows) == (True, [])


@pytest.mark.parametrize(("opening", "called"), [((3, 1), True), ((1, 3), False)])
async def test_an_accepted_challenge_calls_a_challenger_who_has_the_first_turn(world, alice, bob, opening, called):
    world.dice.script = [opening]
    await start_match(alice, bob)
    [board] = alice.messages
    assert (alice.id in board.pinged) == called


async def test_a_second_tap_on_rematch_leaves_the_challenge_as_it_is(alice, bob):
    await win(alice, bob)
    record = alice.board
    await bob.press("Rematch", record)
    shown = bob.messages
    assert "already open" in (await bob.press("Rematch", record)).said
    assert bob.messages == shown


async def test_terms_that_change_as_accept_is_pressed_seat_nobody(world, alice, bob):
    await alice.say("/play")
    as_first_shown = bob.last
    await change_terms(alice, "More", "Friendly")
    assert "terms have just changed" in (await bob.press("Accept")).said
    world.now += 5
    assert "terms have just changed" in (await bob.press("Accept", as_first_shown)).said
    await bob.press("Accept")
    assert (await world.stored()).is_live


@pytest.mark.parametrize("words", ["no clock", "без часов", "saatsiz", "بدون ساعت"])
async def test_no_clock_takes_a_remembered_clock_off_and_keeps_any_other_pace(world, words):
    ann = world.user("ann")
    for typed, pace in ("blitz", "blitz"), (words, "live"), (f"relaxed {words}", "relaxed"), (f"3 {words}", "relaxed"):
        assert not (await ann.say(f"/play {typed}")).notes
        assert (await world.stored()).pace == pace
    assert "contradicts" in (await ann.say(f"/play blitz {words}")).said
    await ann.say(f"/tournament knockout {words}")
    assert "did not use" not in ann.last.text


async def test_a_refused_accept_in_a_visited_chat_tells_nobody_that_a_match_began(world):
    chat = Chat("discord", "~theirs", "~theirs")
    ann, ben = world.user("ann").at(chat), world.user("ben").at(chat)
    await ann.say("/play")
    await change_terms(ann, "To 3")
    assert "just changed" in (await ben.press("Accept")).said
    assert not ann.dm.messages
    await world.wait(5)
    await ben.press("Accept")
    assert ann.dm.messages[0].text == "Reminders of your match with Ben come here."


@pytest.mark.parametrize(("typed", "reason"), [("@ann", "challenge yourself"), ("FYG6FYG6FYG6", "no longer open")])
async def test_no_card_is_offered_against_oneself_or_for_a_spent_code(world, typed, reason):
    assert reason in plain(await world.app.router.suggest_cards(world.user("ann").person, typed, None))


@pytest.mark.parametrize("typed", ["let's play", "давай сыграем"])
async def test_lets_play_offers_a_card(world, typed):
    ann = Person("telegram:7", "Ann", "ann", "en")
    assert [type(each) for each in await world.app.router.suggest_cards(ann, typed, None)] == [Offer]


async def test_a_card_keeps_more_while_a_resignation_is_on_offer(world):
    chat = Chat("discord", "~theirs", "~theirs")
    ann, ben = world.user("ann").at(chat), world.user("ben").at(chat)
    await start_match(ann, ben, "5")
    await world.set_position("6:5 5:5 13:5 / 6:5 5:5", (2, 1))
    await ann.say("/resign")
    await ann.press("1 point")
    assert (await world.stored()).match.game.offer
    assert ben.board.labels[-1] == "More"


@pytest.mark.parametrize(
    ("begun", "whole"),
    [("lo", "long"), ("5 lon", "5 long"), ("длин", "long"), ("long 5 bli", "long 5 blitz"), ("long @", "long")],
)
async def test_a_half_typed_word_offers_what_it_may_become(world, begun, whole):
    ann, suggest = Person("telegram:7", "Ann", "ann", "en"), world.app.router.suggest_cards
    (meant,) = await suggest(ann, whole, None)
    assert meant[:2] in [offer[:2] for offer in await suggest(ann, begun, None, is_typing=True)]
    assert "I do not know the word" in plain(await suggest(ann, begun, None))  # A sent message is never guessed at.
    assert plain(await suggest(ann, f"{begun}qq!x", None, is_typing=True)).endswith("qq!x”.")


async def test_two_accepts_at_once_greet_one_pair(world):
    chat = Chat("discord", "~theirs", "~theirs")
    ann, ben, cat = (world.user(name).at(chat) for name in ("ann", "ben", "cat"))
    await ann.say("/play")
    card = ann.last
    await asyncio.gather(ben.press("Accept", card), cat.press("Accept", card))
    greeted = [user for user in (ann, ben, cat) for message in user.dm.messages if "Reminders" in message.text]
    assert [user.id for user in greeted] == list((await world.stored()).players)
