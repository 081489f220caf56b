"""A match that is played on web boards, as its chat and its deadlines see it."""

import pytest

from bot.engine import Phase
from bot.features.match.actions.saving import update_match
from bot.features.match.actions.turns import with_steps
from bot.features.match.actions.views import LONGEST_LAG, PAUSE_SECONDS
from tests.features.moderation.helpers import admin, ban
from tests.world import change_terms

from .sockets import Socket, said

OPENING = [[8, 5], [6, 5]]


async def test_a_turn_begun_by_the_buttons_is_finished_on_the_board(site, board):
    await site.start()
    await site.ann.press("8→5")
    ann = await board(site.ann)
    assert ann.state["move"]["steps"] == [[8, 5, 3, ""]]
    await ann.order("done", steps=OPENING)
    await site.settle()
    assert "Bob to roll" in site.bob.board.text
    assert ann.happenings[-1]["steps"] == [[8, 5, 3, ""], [6, 5, 1, ""]]


async def test_a_boards_questions_about_its_steps_store_nothing_and_reach_nobody(site, board):
    await site.start()
    ann = await board(site.ann)
    before, message = await site.stored(), site.bob.board
    assert await ann.order("tree", steps=OPENING[:1]) == ""
    assert "does not fit" in await ann.order("why", steps=OPENING[:1], source=13, target=8)
    await site.wait(LONGEST_LAG)
    assert (await site.stored(), site.bob.board) == (before, message)


async def test_a_done_in_the_chat_is_good_only_for_the_play_that_its_message_shows(site):
    await site.start()
    empty = site.ann.board
    for label in "8→5", "6→5":
        await site.ann.press(label)
    first = site.ann.board
    for label in "Undo", "24→23":
        await site.ann.press(label)
    assert "has changed" in (await site.ann.press("Done", first)).said
    assert (await site.stored()).match.game.mover == 0
    # A message that is merely behind still serves: the toasts have told the play.
    await site.ann.press("Done", empty)
    assert "8/5 24/23" in site.ann.board.text or "24/23 8/5" in site.ann.board.text


async def test_a_done_that_names_no_play_waits_until_its_message_has_caught_up(site):
    await site.start()
    stored = await site.stored()
    unnamed = f"1:done:{stored.id}:{stored.match.turn}"
    site.platforms["discord"].closed.add("club")
    await update_match(site.app.store, 1, None, lambda old: old.showing(with_steps(old.match, 0, [(8, 5), (6, 5)])))
    await site.settle()
    site.platforms["discord"].closed.clear()
    assert "has changed" in (await site.ann.press(token=unnamed)).said
    assert "8/5 6/5" in site.ann.board.text
    assert (await site.ann.press(token=unnamed)).toast == "Your turn is played."


async def test_with_both_on_the_web_the_message_follows_at_leisure_until_one_leaves(site, board):
    await site.start()
    ann, bob = await board(site.ann), await board(site.bob)
    await ann.order("done", steps=OPENING)
    await bob.press("Roll")
    await site.settle()
    assert "Ann to play 3-1" in site.ann.board.text
    await site.wait(PAUSE_SECONDS)
    assert "Bob to play 6-5" in site.ann.board.text

    edits = site.ann.board.edits
    await bob.order("done", steps=[[24, 18], [18, 13]])
    await site.settle()
    assert site.ann.board.edits == edits
    await ann.socket.send_json({"do": "look", "inSight": False})
    await site.until(lambda: "Ann to roll" in site.ann.board.text, 20)


async def test_brisk_play_cannot_put_off_a_message_that_has_fallen_due(site, board):
    await site.start()
    pages, edits = [await board(site.ann), await board(site.bob)], site.ann.board.edits
    for _ in range(LONGEST_LAG // 4 + 1):
        site.now += 4
        match = (await site.stored()).match
        play = [step[:2] for step in match.tree.plays[0].steps] if match.game.dice else []
        assert await pages[match.game.to_act].order("done" if play else "roll", steps=play, turn=match.turn) == ""
        await site.wait(0)
    assert site.ann.board.edits == edits + 1


async def test_a_player_with_a_board_open_who_uses_the_buttons_is_kept_up_with(site, board):
    await site.start()
    _, bob = await board(site.ann), await board(site.bob)
    await site.ann.say("/move 8/5 6/5")
    await bob.press("Roll")
    await bob.order("done", steps=[[24, 18], [18, 13]])
    await site.settle()
    assert "Ann to roll" in site.ann.board.text


async def test_only_someone_who_is_away_is_reminded_but_everyone_is_warned(site, board):
    await site.start("live")
    ann = await board(site.ann)
    message = site.ann.board.id
    await site.wait(61)
    await site.wait(PAUSE_SECONDS)
    assert site.ann.board.id == message
    await site.wait(180)
    assert site.ann.board.pinged == [site.ann.id]
    assert "Time left" in said((await ann.catch_up())["status"])
    await ann.order("done", steps=OPENING)
    await site.settle()
    await site.wait(61)
    assert site.bob.board.pinged == [site.bob.id]


async def test_a_result_reaches_the_group_and_its_table_at_once_and_a_rematch_takes_both_along(site, client, board):
    await site.start()
    await site.set_position("2:1 1:1 / 6:5 5:5", (2, 1))
    ann, bob = await board(site.ann), await board(site.bob)
    await ann.order("done", steps=[[2, 0], [1, 0]])
    await site.settle()
    assert "Ann wins" in site.eve.board.text
    assert "Rating: Ann 15" in said(ann.state["result"]["lines"][1])
    await site.eve.say("/leaderboard")
    assert "Ann" in site.eve.last.text

    assert await bob.press("Rematch") == ""
    assert said((await ann.catch_up())["result"]["lines"][-1]) == "Bob asks for a rematch."
    assert await ann.press("Accept the rematch") == ""
    await bob.catch_up()
    assert ann.parts["nextMatch"] == bob.parts["nextMatch"] == 2
    assert (await Socket.open(client, ann.token, 2)).state["seats"] == [1]


@pytest.mark.parametrize(("group", "words"), [("other", ""), ("other", "nard"), ("club", "nard"), ("club", "")])
async def test_another_challenge_between_the_same_two_is_no_rematch(site, client, board, group, words):
    await site.start()
    ann = await board(site.ann)
    await ann.order("concede")
    await site.user("bob", group=group).say(f"/play {words}", other=site.ann)
    ann = await Socket.open(client, ann.token)
    assert (ann.labels, "rematch" in str(ann.state["result"])) == (["Rematch"], False)

    assert await ann.press("Rematch") == ""
    if (group, words) == ("club", ""):  # Each has asked for the very same match.
        assert (ann.parts["nextMatch"], (await site.stored()).series) == (2, (1, 0))
    else:
        assert said(ann.state["result"]["lines"][-1]) == "Waiting for Bob to accept the rematch."
        assert (await site.stored(2)).is_waiting


async def test_a_board_gives_a_banned_player_no_rematch(site, board):
    await site.start()
    ann, bob = await board(site.ann), await board(site.bob)
    await ban(admin(site.eve), site.ann)
    await ann.order("concede")
    await bob.catch_up()
    assert "has banned you" in await ann.press("Rematch")
    assert "That player is banned" in await bob.press("Rematch")


async def test_the_boards_tell_of_a_rematch_on_changed_terms_and_of_its_refusal(site, board):
    await site.start()
    ann, bob = await board(site.ann), await board(site.bob)
    result = site.bob.board
    await ann.order("concede")
    await ann.press("Rematch")
    await change_terms(site.ann, "Long nardy")
    assert "on other terms: Long nardy" in said((await bob.catch_up())["result"]["lines"][-1])
    assert "Waiting for Bob" in said((await ann.catch_up())["result"]["lines"][-1])
    assert (ann.labels, bob.labels) == (["Withdraw"], ["Decline"])
    assert "on other terms" in (await site.bob.press(token="1:rematch:1", message=result)).said

    await site.bob.press("Decline")
    assert said((await ann.catch_up())["result"]["lines"][-1]) == "The rematch was declined."
    assert "Rematch" in ann.labels


async def test_a_rematch_that_was_asked_for_elsewhere_is_taken_up_and_never_doubled(site, board):
    await site.start()
    ann, bob = await board(site.ann), await board(site.bob)
    await ann.order("concede")
    await site.bob.dm.press(token="1:rematch:1", message=site.bob.board)
    assert "already" in await bob.order("rematch")
    assert await ann.press("Accept the rematch") == ""
    assert (ann.parts["nextMatch"], (await site.stored()).id) == (2, 2)


async def test_a_rematch_across_platforms_goes_by_the_private_chats(site, board):
    ann, bob = site.ann.dm, site.user("bob", "telegram").dm
    for player in ann, bob:
        await player.say("/join")
    pages = [await board(ann), await board(bob)]
    await pages[0].order("concede")
    for page, label in zip(pages, ("Rematch", "Accept the rematch"), strict=True):
        assert await page.press(label) == ""
    await site.settle()
    assert [player.board.screen.turn[0] for player in (ann, bob)] == [2, 2]


async def test_a_clock_starts_when_the_board_has_the_turn_and_stands_through_the_countdown(site, board):
    await site.start("3 blitz")
    ann, bob = await board(site.ann), await board(site.bob)
    await site.wait(10)
    await ann.order("done", steps=OPENING)
    await bob.catch_up()
    assert (await ann.catch_up())["clocks"] == {"banks": [58, 60], "delay": 8, "running": 1, "paused": False}

    await bob.press("Double")
    await ann.press("Pass")
    assert (await ann.catch_up())["clocks"]["running"] is None
    assert (ann.state["countdown"], ann.state["board"]["dice"], ann.state["game"]) == (15, [], 1)
    await site.wait(15)
    assert (await ann.catch_up())["game"] == 2
    assert (await ann.catch_up())["clocks"]["running"] == 0
    await site.wait(67)
    result = (await bob.catch_up())["result"]
    assert (said(result["lines"][0]), result["score"]) == ("Ann ran out of time.", [0, 1])


async def test_a_money_session_is_beavered_goes_on_when_both_are_ready_and_ends(site, board):
    await site.start("money")
    ann, bob = await board(site.ann), await board(site.bob)
    await ann.order("done", steps=OPENING)
    for page, label in (bob, "Double"), (ann, "Beaver (play for 4)"), (bob, "Take"):
        assert await page.press(label) == ""
    await ann.catch_up()
    cubes = [list(each["cube"].values()) for each in ann.happenings if each["kind"] == "cube"]
    assert cubes == [[2, None, 0], [4, None, 1], [4, 0, None]]
    await bob.press("Resign")
    await ann.press("Next game")
    await site.wait(PAUSE_SECONDS)
    assert site.ann.board.labels == ["Next game", "End session", "Open board"]
    assert (ann.labels, ann.state["game"]) == (["End session"], 1)
    await bob.press("Next game")
    await bob.press("Resign")
    assert "question" in bob.state["actions"][-1]
    await bob.press("End session")
    assert said(bob.state["result"]["headline"]) == "The session is over"


async def test_a_player_whose_dice_roll_themselves_can_stop_them_in_secret(site, board):
    await site.bob.dm.say("/settings")
    await site.bob.dm.press("Roll for me")
    await site.start("5")
    ann, bob = await board(site.ann), await board(site.bob)
    await ann.catch_up()
    heard = len(ann.heard)
    await bob.press("Stop before my roll")
    assert "Will stop before my roll" in bob.labels
    await ann.catch_up()
    assert not any('"state"' in text for text in ann.heard[heard:])
    await ann.order("done", steps=OPENING)
    assert (await site.stored()).match.game.phase is Phase.ROLL


async def test_a_phrase_is_heard_each_time_but_not_by_someone_who_has_blocked_its_speaker(site, board):
    await site.start()
    ann, bob = await board(site.ann), await board(site.bob)
    for _ in range(2):
        await ann.order("say", phrase="luck")
        await bob.catch_up()
        assert bob.parts.pop("phrases") == [{"seat": 0, "phrase": "luck"}]
    assert "out of date" in await ann.order("say", phrase="<b>")
    await site.bob.say("/block", other=site.ann)
    await ann.order("say", phrase="oops")
    await bob.catch_up()
    assert "phrases" not in bob.parts


@pytest.mark.parametrize(
    ("terms", "rated"), [("", "The loss will be rated."), ("money", "will be rated."), ("3 friendly", "not be rated.")]
)
async def test_the_board_gives_up_in_the_chats_ways_and_says_whether_that_is_rated(site, board, terms, rated):
    await site.start(terms)
    ann, bob = await board(site.ann), await board(site.bob)
    await ann.order("done", steps=OPENING)
    await bob.press("Roll")
    await bob.order("done", steps=[[24, 18], [18, 13]])
    menu = [action for action in bob.state["actions"] if action["place"] == "menu"]
    await site.bob.say("/resign")
    # In a single game the largest resignation is the same as conceding.
    in_chat = [label for label in site.bob.last.labels if terms or not label.startswith("Resign")]
    assert [*(action["label"] for action in menu), "Cancel"] == in_chat
    assert said(menu[-1]["question"]).endswith(rated)
    assert "out of date" in await bob.order("resign", game=1, stake="1:1", value=None)
    assert await bob.press("Concede") == ""
    assert bob.state["result"]


async def test_a_page_follows_a_rematch_that_begins_elsewhere_while_it_is_open(site, client, board):
    await site.start()
    ann = await board(site.ann)
    await ann.order("concede")
    await site.settle()
    await site.ann.press("Rematch")
    await site.bob.press("Accept")
    seen = (await ann.catch_up())["events"]
    assert ann.parts["nextMatch"] == 2
    assert (await Socket.open(client, ann.token, 1, seen=seen)).parts["nextMatch"] == 2
    later = await Socket.open(client, ann.token, 1)
    assert ("nextMatch" in later.parts, later.labels[0]) == (False, "Go to the rematch")


async def test_a_concession_that_another_match_has_made_rated_is_refused_until_it_is_asked_again(site, board):
    await site.start()
    ann = await board(site.ann)
    assert said(ann.state["actions"][-1]["question"]).endswith("will not be rated.")
    await site.ann.dm.say("/play easy")
    await site.ann.dm.say("/resign")
    await site.ann.dm.press("Concede")
    assert "the cost has changed" in await ann.order("concede")
    assert said(ann.state["actions"][-1]["question"]).endswith("will be rated.")
    assert await ann.order("concede") == ""


async def test_the_menus_questions_follow_the_cube(site, board):
    await site.start("5")
    ann, bob = await board(site.ann), await board(site.bob)
    await ann.order("done", steps=OPENING)
    await bob.press("Double")
    await ann.press("Take")
    questions = [said(action["question"]) for action in ann.state["actions"] if action["order"]["do"] == "resign"]
    assert [each.endswith("loses the whole match. The loss will be rated.") for each in questions] == [
        False,
        False,
        True,
    ]
