import shutil
from contextlib import aclosing
from pathlib import Path
from random import Random

import pytest

from bot.computer import ComputerFailed, advice
from bot.core.clocks import DAY
from bot.engine import NARDSHIR, VARIANTS, format_play
from bot.features.puzzle.actions import deck
from bot.features.puzzle.model import find_puzzles, is_clear, stock_of
from bot.formats import read_position
from tests.features.coach.helpers import MATCH, Coach, judge_of, play_by_buttons, ranked_for, reviewed, upload
from tests.world import World, start_match


async def blunder_and_review(me):
    await me.say("/play easy 1")
    await me.say("/move 6/2")
    await me.say("/resign")
    await me.press("Concede")
    await me.say("/review")
    await reviewed(me)


async def answer(me, *steps):
    for label in (*steps, "Done"):
        await me.press(label, me.last)
    return me.last.text


async def test_my_own_blunder_comes_first_and_then_back_at_growing_intervals(world, me):
    await me.say("/puzzle tavla")
    await blunder_and_review(me)
    await me.say("/puzzle")
    assert "from a match of yours" in me.last.text
    assert "6/2" not in me.last.text
    await me.press("24→21")
    await me.press("Undo")
    assert "to play. If you have just played it, press Done again" in (await me.press("Done", me.last)).said
    told = await answer(me, "24→21", "24→23")
    assert "Not the best" in told
    assert "Best: 8/5 6/5\nWhy the best, and not 24/23 24/21? It makes the 5-point." in told
    assert "In the match you chose: 6/2" in told
    assert "comes back in 1 day" in told

    for days, then in ((1, "in 3 days"), (3, "in 7 days"), (7, "in 21 days"), (21, "learnt")):
        await world.wait(days * DAY - 60)
        await me.say("/puzzle")
        assert "of yours" not in me.last.text
        await world.wait(60)
        await me.say("/puzzle")
        assert "of yours · once more" in me.last.text
        told = await answer(me, "8→5", "6→5")
        assert ("Right!" in told, then in told) == (True, True)
    await world.wait(400 * DAY)
    await me.say("/puzzle")
    assert "of yours" not in me.last.text


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
async def test_the_stock_is_solved_by_the_buttons_and_only_a_missed_one_comes_back(world, me, variant):
    first, second, third = (read_position(None, line) for line in stock_of(variant)[:3])
    await me.say(f"/puzzle {variant.name}")
    await play_by_buttons(me, first, ranked_for(first)[0].play.steps)
    assert "Right!" in me.last.text
    assert "Why the best" in me.last.text
    assert "comes back" not in me.last.text
    await me.press("Next puzzle")
    missed = me.last.scene
    await me.press("Show the answer")
    assert f"Best: {format_play(ranked_for(second)[0].play.steps)}" in me.last.text
    await me.press("Next puzzle")
    assert me.last.scene.sides[third.game.mover].counts == third.game.position.mover
    await world.wait(DAY)
    await me.say("/puzzle")
    assert me.last.scene == missed


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_every_stock_position_reads_and_a_sample_still_has_a_clear_best_play(variant):
    matches = [read_position(None, line) for line in stock_of(variant)]
    assert len(set(matches)) == 60
    assert all(match.variant is variant and len(match.tree.plays) >= 4 for match in matches)
    assert variant.start not in [match.game.position for match in matches]
    for best, second, *_ in map(ranked_for, matches[::20]):
        assert best.prospects.equity - second.prospects.equity > 0.04


async def test_the_computer_finds_more():
    class Guessing(Coach):
        async def choose(self, match, level):
            return self._random.choice(match.tree.plays)

    async with aclosing(find_puzzles(Guessing(), NARDSHIR, Random(1))) as found:
        match = read_position(None, await anext(found))
    assert is_clear(match, advice.hint(judge_of(NARDSHIR), match))


async def test_after_the_last_of_the_stock_comes_the_one_answered_longest_ago(world, me, monkeypatch):
    monkeypatch.setattr(deck, "stock_of", lambda variant: stock_of(variant)[:2])
    scenes = []
    for _ in range(3):
        await me.say("/puzzle nard")
        scenes.append(me.last.scene)
        await world.wait(1)
        await me.press("Show the answer")
    assert scenes[0] == scenes[2] != scenes[1]


async def test_a_puzzle_is_answered_once_by_its_owner_and_a_failure_is_no_miss(world, alice, bob):
    await alice.say("/puzzle")
    asked = alice.last
    assert asked.screen.private
    assert "belongs to someone else" in (await bob.press("Show the answer")).said
    world.computer.failure = ComputerFailed("The computer is out.")
    assert "is out" in (await alice.press("Show the answer")).said
    world.computer.failure = None
    await world.restart()
    await alice.press("Show the answer")
    for label in asked.labels:
        assert "already answered" in (await alice.press(label, asked)).said


async def test_a_cube_blunder_is_a_puzzle_for_its_player_alone(world, alice, bob):
    await start_match(alice, bob)
    await alice.say("/move 8/5 6/5")
    await bob.press("Double")
    await alice.press("Pass")
    await alice.press("Review")
    await reviewed(alice)
    await alice.dm.say("/puzzle")
    assert alice.dm.last.rows[0] == ["Take", "Pass"]
    await alice.dm.press("Take")
    assert "Right!\nBest: take\nIn the match you chose: pass" in alice.dm.last.text
    await bob.dm.say("/puzzle")
    assert bob.dm.last.rows[0] == ["Roll", "Double"]
    await bob.dm.press("Double")
    assert "Not the best" in bob.dm.last.text
    assert "Double, take: " in bob.dm.last.text


async def test_a_file_gives_puzzles_to_the_player_whom_it_names_or_who_keeps_one(world, me):
    ann = world.user("ann").dm
    for user in (ann, me):
        await user.say("/review", upload=upload(MATCH % (2, 22)))
        await reviewed(user)
        await user.say("/puzzle")
    assert ["of yours" in user.last.text for user in (ann, me)] == [True, False]
    await me.press("Worst errors")
    await me.press("Keep as a puzzle")
    await me.say("/puzzle")
    assert me.last.scene == ann.last.scene


async def test_quick_play_answers_with_the_last_step_and_forgetting_leaves_nothing(world, me):
    await blunder_and_review(me)
    await me.say("/settings")
    await me.press("Quick play")
    await me.say("/puzzle")
    await me.press("8→5", me.last)
    await me.press("6→5", me.last)
    assert "Right!" in me.last.text
    await me.say("/forget")
    await me.press(me.last.labels[0])
    assert await world.app.store.db.reader.fetch("SELECT player FROM puzzles") == []


async def test_blunders_that_the_first_release_reviewed_become_puzzles(tmp_path, unpainted):
    shutil.copyfile(Path(__file__).parents[2] / "fixtures" / "schema-1.db", tmp_path / "old.db")
    async with World(tmp_path / "old.db", Coach()) as world:
        ann = world.user("ann").dm
        await ann.say("/puzzle long-nardy")
        assert "from a match of yours\nLong nardy" in ann.last.text
        await ann.press("Show the answer")
        assert "In the match you chose" in ann.last.text


async def test_a_typed_play_answers_the_puzzle_unless_it_is_meant_for_a_match(world, me, alice):
    await blunder_and_review(me)
    await me.say("/puzzle")
    assert "no match in progress" in (await alice.say("/move 8/5 6/5")).said
    assert "closed" in (await me.say("/move 13/12 13/10")).said
    await world.wait(1)
    await me.say("/play easy")
    await me.say("/move 8/5 6/5")
    assert "Alice rolled 3-1" in me.board.text

    await world.set_position("24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5", (3, 1))
    await world.wait(1)
    await me.say("/puzzle")
    version = (await world.stored()).version
    await me.say("/move 8/5 6/5")
    assert ("Right!" in me.last.text, (await world.stored()).version) == (True, version)
    assert "takes no typed play now" in (await me.say("/move 8/5 6/5")).said


async def test_a_typed_play_never_reaches_a_match_under_a_newer_puzzle(world, alice, bob):
    async def refusal():
        await world.wait(1)
        return (await alice.say("/move 6/2")).said

    await start_match(alice, bob)
    await world.wait(1)
    await alice.say("/puzzle nardshir")
    puzzle = alice.last
    await alice.dm.say("/puzzle")
    assert (await refusal()).startswith("In the puzzle: ")
    await alice.say("/board")
    await world.wait(1)
    await alice.press(puzzle.rows[1][0], puzzle)
    assert "send /board first" in await refusal()

    await alice.say("/board")
    await world.wait(1)
    bob.platform.admins.add(bob.id)
    await bob.say("/puzzle daily")
    assert "takes no typed play now" in await refusal()
    await alice.say("/board")
    await world.wait(1)
    await alice.press("Answer")
    assert (await refusal()).startswith("In the puzzle: ")
    assert (await world.stored()).match.turn == 1
    await alice.say("/board")
    assert (await refusal(), (await world.stored()).match.turn) == ("", 2)


async def test_a_puzzle_kept_from_anothers_error_does_not_call_it_mine(me):
    await me.say("/review", upload=upload(MATCH % (2, 22)))
    await reviewed(me)
    await me.press("Worst errors")
    await me.press("Keep as a puzzle")
    await me.say("/puzzle")
    assert "Puzzle, from a review" in me.last.text
    await me.press("Show the answer")
    assert ("Played in the match: 6/2" in me.last.text, "you chose" in me.last.text) == (True, False)


async def test_only_a_new_blunder_resets_a_puzzles_schedule(world, me):
    async def is_due():
        await world.wait(1)
        await me.say("/puzzle")
        return "of yours" in me.last.text

    await blunder_and_review(me)
    assert await is_due()
    assert "in 3 days" in await answer(me, "8→5", "6→5")
    await me.say("/export")
    await me.say("/review", upload=upload(me.last.screen.file.data))
    await reviewed(me)
    assert not await is_due()
    await me.press("Worst errors")
    await me.press("Keep as a puzzle")
    assert not await is_due()

    world.dice.script = [(3, 1), (6, 5)]
    await blunder_and_review(me)
    assert await is_due()


async def test_every_message_that_asks_a_puzzle_ends_with_its_verdict(world, me):
    await blunder_and_review(me)
    for _ in range(2):
        await me.say("/puzzle")
    older = me.messages[-2]
    await me.say("/move 8/5 6/5")
    assert ["Right!" in message.text for message in me.messages[-3:]] == [False, True, True]
    assert "already answered" in (await me.press("Show the answer", older)).said
    assert ("Right!" in me.messages[-3].text, me.messages[-3].labels) == (True, ["Next puzzle"])
    assert await world.app.store.db.reader.fetch("SELECT id FROM notices") == []


async def test_a_verdict_whose_message_is_gone_is_not_posted_to_the_group(world, alice):
    await alice.say("/puzzle")
    await alice.platform.retire(alice.chat, alice.last.id)
    await alice.dm.say("/puzzle")
    await alice.dm.press("Show the answer")
    assert (alice.messages, "Best: " in alice.dm.last.text) == ([], True)
