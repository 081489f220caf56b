import json
from random import Random

import pytest

from bot.engine import Cube, Refusal
from bot.features.analysis.actions.play_on import play_on
from bot.features.analysis.model import read_board_name
from bot.features.analysis.screens.actions import PLAY_ON
from bot.features.coach.model.positions import position_code
from bot.features.match.actions.queries import open_of, record_of
from bot.features.match.commands.games import SWITCH
from bot.features.match.model.fair_dice import Proof
from bot.formats import read_match, read_position, write_position
from bot.messaging.typed import parse_command
from tests.features.coach.helpers import MATCH, Coach, reviewed, upload
from tests.world import play_out, start_match

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"
AFTER_31 = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:2 6:4 5:2"
DEADLOCK = "XGID=aBBBBBB------------bbbbbbA:0:0:1:00:0:0:0:0:10"
RACE = "6:2 5:1 4:1 / 6:2 5:2"
NO_HINTS = "or a play from it. Try another."


async def test_without_a_web_board_it_shows_a_line_that_works(me):
    assert parse_command("/analyze 31").name == "analyse"
    await me.say("/analyse long-nardy")
    assert not me.last.labels
    [example] = [line for line in me.last.text.splitlines() if line.startswith("long-nardy")]
    await me.say(f"/analyse {example}")
    await me.say("/analyse long 31")
    assert me.last.text == me.messages[-2].text
    assert "Depth: 2 rolls ahead." in me.last.text
    assert {"Play on from here", "Copy ID"} <= set(me.last.labels)
    assert "Ask a group" not in me.last.labels  # The head rule leaves one play.
    assert "Open board" not in me.last.labels
    await me.press("Copy ID")
    assert me.last.text.splitlines()[1:] == [example]
    assert "point 6" in (await me.say("/analyse 6:2 / 19:2 31")).said
    assert "game is over" in (await me.say("/analyse - / 6:2 31")).said


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (DEADLOCK, "neither side can ever move"),
        ("tavla bar:1 6:2 5:2 4:2 3:2 2:2 1:2 / bar:1 6:2 5:2 4:2 3:2 2:2 1:2 31", "neither side can ever move"),
        ("long-nardy 24:9 11:1 10:1 9:1 8:1 7:1 6:1 / 24:15 21", "points 11 to 6 wall in"),
        ("sport-nardy 24:15 / 24:1 23:1 22:1 21:1 20:1 19:1", "points 24 to 19 wall in"),
        ("nard 24:pinned 1:1 / 24:pinned 1:1 21", "drawn"),
    ],
)
async def test_a_position_that_might_never_end_is_neither_judged_nor_played(world, me, text, told):
    assert told in (await me.say(f"/analyse {text}")).said
    with pytest.raises(Refusal, match=told):
        await play_on(None, None, None, read_position(None, text))


async def test_the_board_opens_bare_or_at_a_hints_position(world, me):
    world.app.platforms.web.change("https://board.example/")
    await me.say("/analyse")
    assert me.last.buttons[0].app.address == "https://board.example/?board=analyse"
    await me.say(f"/hint {RACE} 65 match=5 score=1-2")
    app = me.last.buttons[0].app
    assert write_position(read_board_name(app.start)) in me.last.text
    assert f"{app.address}#link=" in (await me.press("Open board")).said
    await me.say(f"/start {app.payload}")
    assert me.last.buttons[0].app == app


async def test_no_button_judges_a_live_match_against_a_person_or_a_play_from_it(world, alice, bob):
    old = []
    for position in (f"{START} 31", f"{AFTER_31} 42"):
        await alice.say(f"/analyse {position}")
        old.append((alice.last, "Play on from here"))
        await alice.press("Ask a group")
        old.append((alice.last, "In this chat"))
    await start_match(alice, bob)
    for _ in "before the play", "after it":
        for message, label in old:
            assert NO_HINTS in (await alice.press(label, message)).said
        for position in (f"{START} 31", AFTER_31, " / ".join(AFTER_31.split(" / ")[::-1])):
            assert NO_HINTS in (await bob.dm.say(f"/analyse {position}")).said
        await alice.say("/move 8/5 6/5")
    assert not (await bob.dm.say(f"/analyse {RACE} 31")).said
    header = f"nardbot match, format 2\nRules: backgammon\nLength: 0\nPlayer 1: A\nPlayer 2: B\nPosition: {AFTER_31} 65"
    for rest, told in ("\nOn roll: P1\nGame 1\nP1 plays 24/13", NO_HINTS), ("", "needs the line On roll"):
        assert told in (await bob.dm.say("/review", upload=upload((header + rest).encode()))).said


async def test_a_play_away_from_a_game_against_the_computer_asks_first(world, me):
    await me.say("/play hard")
    await me.say(f"/analyse {AFTER_31} 65")
    assert "a win there will be unrated" in me.last.text
    world.computer.failure = Refusal("The computer failed.")
    await me.press("Show the hint")
    assert not (await world.stored()).hinted
    world.computer.failure = None
    await me.press("Show the hint")
    assert "Best plays for 6-5" in me.last.text
    assert (await world.stored()).hinted


async def test_playing_on_unrates_only_the_games_that_were_named_and_only_once_it_starts(world, alice, me):
    await me.say(f"/analyse {START} 31")
    await me.say("/play hard")
    await me.press("Play on from here")
    question = me.last
    await alice.say("/play easy")
    await me.press("Play on from here", question)
    assert "Computer (easy)" in me.last.text
    await me.press("Play on from here")
    assert (await world.stored(2)).hinted
    assert (await world.stored(3)).start


@pytest.mark.parametrize("in_group", [False, True])
async def test_playing_on_starts_beside_a_rated_game_and_replaces_only_its_own_kind(world, alice, in_group):
    me = alice if in_group else alice.dm

    async def live():
        return [stored.id for stored in await open_of(world.app.store.reader, me.id)]

    await me.say("/play easy")
    for dice in 21, 31:
        await me.say(f"/analyse {RACE} {dice}")
        hint = me.last
        await me.press("Play on from here")
    assert ("from a set position" in me.last.text, await live()) == (True, [2, 1])
    question = me.last
    code = position_code(read_position(None, f"{RACE} 31"))
    await me.press(message=hint, token=PLAY_ON(me.id, code, 0, 1))
    assert await live() == [2, 1]
    await me.press(question.labels[-1], question)
    assert await live() == [3, 1]
    await me.say("/move 6/3 6/5")
    assert (await world.stored(3)).seats[0].has_moved
    await world.wait(1)
    await me.say("/games")
    await me.press(token=next(each.token for each in me.last.buttons if each.token == SWITCH(me.id, 1)))
    await me.say("/move 8/5 6/5")
    first = await world.stored(1)
    assert (first.seats[0].has_moved, first.is_live, first.hinted) == (True, True, False)


async def test_a_new_game_starts_beside_one_that_is_played_on(world, me):
    await me.say(f"/analyse {RACE} 21")
    await me.press("Play on from here")
    await me.say("/play easy")
    assert [(await world.stored(number)).is_live for number in (1, 2)] == [True, True]


async def test_the_guard_names_the_opponent_only_in_private(world, alice, bob):
    await start_match(alice, bob)
    assert "in your match with Bob" in (await alice.dm.say("/analyse 65")).said
    assert "in a match that you are playing" in (await alice.say("/analyse 65")).said


async def test_no_file_has_a_live_position_judged_and_its_refusal_is_true(world, alice, bob):
    world.computer.review = Coach().review
    await start_match(alice, bob)
    head = b"3 point match\n\n Game 1\n X : 0                          Y : 0\n"
    ended = head + b"  1) 31: 24/20                  42: 8/4 6/4\n  2)  Doubles => 2               Drops\n"
    for file in ended, MATCH % (2, 22):
        assert "reaches the position" in (await bob.dm.say("/review", upload=upload(file))).said
    await alice.say("/move 8/5 6/5")
    stopped = head + b"  1) 31: 8/5 6/5\n"
    assert "reaches the position" in (await bob.dm.say("/review", upload=upload(stopped))).said
    assert not (await bob.dm.say("/review", upload=upload(ended))).notes


async def test_playing_on_keeps_the_dice_the_cube_and_the_score_from_either_seat(world, me):
    await me.say("/analyse XGID=-b----E-C---eE---c-e----B-:1:-1:-1:62:1:3:0:7:10")
    await me.press("Play on from here")
    assert "already started" in (await me.press("Play on from here")).said
    await world.restart()
    match = (await world.stored()).match
    assert (match.game.mover, match.game.dice, match.game.cube, match.score) == (0, (6, 2), Cube(2, 0), (3, 1))
    assert "match to 7 points, from a set position · game 1 · cube 2" in me.board.text
    await me.say("/resign")
    await me.press("Concede")
    await me.say("/export")
    assert read_match(me.last.screen.file.data).start.score == (3, 1)
    await me.say("/play hard")
    assert "single game" in me.board.text


@pytest.mark.parametrize("position", [f"{RACE} 21", f"{RACE} doubled", f"long-nardy {RACE} 21", "tavla 1:1 / 6:2 21"])
async def test_a_match_that_was_played_on_has_a_true_record(world, me, position):
    world.dice.script, world.dice.seed = [], None
    await me.say(f"/analyse {position}")
    await me.press("Play on from here")
    if "doubled" in position:
        await me.press("Take")
    await play_out([me], Random(1))
    assert "Unrated: it began from a set position." in me.board.text
    stored = await world.stored()
    await me.say("/history")
    assert "from a set position" in me.last.text
    await me.say("/export")
    record = read_match(me.last.screen.file.data)
    assert record.events == (await record_of(world.app.store, stored, ("", ""))).events
    assert [*record.walk()][-1][2].game == stored.match.game
    await me.say("/fair")
    Proof.loads(me.last.screen.file.data).verify()
    assert len(json.loads(me.last.screen.file.data)["rolls"].split()) == stored.dice.rolls


async def test_it_is_reviewed_and_so_is_its_file_but_neither_counts_in_progress(world, me):
    world.computer.review = Coach().review
    await me.say("/analyse 6:1 2:1 / 1:2 61")
    await me.press("Play on from here")
    await me.say("/move 6/5 5/off")
    await me.say("/resign")
    await me.say("/export")
    exported = me.last.screen.file.data
    await me.say("/review")
    assert "Review: Backgammon" in (await reviewed(me)).text
    await me.say("/review", upload=upload(exported))
    await reviewed(me)
    await world.settle()
    for table in "losses", "error_rates":
        assert not await world.app.store.reader.fetch(f"SELECT * FROM {table}")


async def test_an_error_in_a_review_leads_to_its_hint_with_the_real_depth(world, me):
    coach = Coach()
    world.computer.review, world.computer.hint = coach.review, coach.hint
    await me.say("/review", upload=upload(MATCH % (2, 22)))
    await reviewed(me)
    await me.press("Worst errors")
    error = me.last
    await me.press("Analyse")
    assert me.messages[-2] == error
    assert me.last.text.endswith(f"Depth: 2 rolls ahead.\n{error.text.splitlines()[-1]}")
    await me.say(f"/analyse {START}")
    assert "Depth: this position only." in me.last.text
