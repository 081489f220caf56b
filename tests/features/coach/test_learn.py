from dataclasses import replace
from random import Random

import pytest

from bot.computer import Chances, ComputerFailed, Hint, Prospects, RankedPlay
from bot.engine import BACKGAMMON, NARD, SPORT_NARDY, VARIANTS, Played, format_play, parse_position
from bot.engine.referee import with_game
from bot.features.coach.screens.lessons import _tip
from bot.features.match.actions import queries
from bot.features.match.actions.saving import update_match
from bot.features.match.model.fair_dice import Proof, commitment, rolls_in
from bot.features.match.model.lesson import Topic
from bot.features.match.model.snapshot import Snapshot
from tests.engine.helpers import replay


async def rough_hint(match, count, asker):
    """Calls every play but the first few a blunder, at no cost."""
    plays = [
        RankedPlay(play, Prospects(-0.02 * place, Chances(0.5), 0.5)) for place, play in enumerate(match.tree.plays)
    ]
    return Hint(Played(0, plays[0].play.steps), plays[0].prospects, tuple(plays[:count]))


async def at_a_new_turn(world, position, dice):
    def act(stored):
        match = with_game(stored.match, position=parse_position(stored.match.variant, position), dice=dice)
        return replace(stored, snapshot=Snapshot(replace(match, turn=match.turn + 2)))

    await update_match(world.app.store, 1, None, act)
    await world.settle()


async def history(world):
    stored = await world.stored()
    return (await queries.record_of(world.app.store, stored, stored.names)).events


async def test_start_leads_with_learn_and_play_and_learn_asks_which_game(world, me):
    await me.say("/start")
    assert me.last.rows[0] == ["🎓 Learn", "Play"]
    assert me.last.text.count("/") == 2
    await me.press("Learn")
    menu = me.last
    assert sorted(menu.labels) == sorted(variant.title for variant in VARIANTS.values())
    assert all(f"{title}: " in menu.text for title in menu.labels)
    await me.press("Backgammon")
    assert "already started" in (await me.press("Backgammon", menu)).said
    assert "You are White" in me.board.text
    assert "Each die moves one checker" in me.board.text
    assert (me.board.scene.cube, "cube" in me.board.text, "match" in me.board.text) == (None, False, False)


async def test_a_blunder_is_held_back_before_any_die_is_seen(world, me):
    await me.say("/learn backgammon")
    before = await history(world)
    for label in ("6→3", "3→2"):
        await me.press(label)
    done = me.board
    await me.press("Done")
    assert "gives away a lot. The best play is 8→5 6→5. Why the best, and not " in me.board.text
    assert "? It is safer: 0 of the opponent's 36 rolls reach a lone checker" in me.board.text
    assert me.board.labels == ["Take it back", "Play it anyway"]
    assert "Take it back" in (await me.press("Done", done)).said
    await world.restart()
    doubted = me.board
    await me.press("Take it back")
    assert "no longer on the board" in (await me.press("Play it anyway", doubted)).said
    assert [(arrow.source, arrow.target, arrow.kind) for arrow in me.board.scene.arrows] == [
        (8, 5, "hint"),
        (6, 5, "hint"),
    ]
    assert (await history(world), (await world.stored()).dice.rolls) == (before, 1)

    await me.say("/move 6/2")
    await me.press("Play it anyway")
    assert "Alice rolled 3-1: 6/2\n" in me.board.text
    assert "Computer (easy) rolled 6-5" in me.board.text


async def test_the_hint_is_drawn_on_the_board_and_a_good_play_goes_straight_through(world, me, bob):
    await me.say("/learn backgammon")
    await me.press("24→21")
    assert "not playing" in (await bob.at(me.chat).press("Hint")).said
    await me.press("Hint")
    assert "🎓 The best play is 8→5 6→5." in me.board.text
    assert (len(me.messages), (await world.stored()).match.game.steps) == (1, ())
    await me.say("/move 8/5 6/5")
    assert "Computer (easy) rolled 6-5" in me.board.text
    assert ("best play" in me.board.text, "You are White" in me.board.text) == (False, False)


@pytest.mark.parametrize(
    ("game", "position", "dice", "told"),
    [
        ("backgammon", "bar:1 13:5 6:5 / 13:5 6:5", (5, 3), "starts again from the bar"),
        ("backgammon", "13:5 6:5 / 17:1 13:5", (5, 3), "You can hit"),
        ("backgammon", "6:5 5:5 4:5 / 6:5", (5, 3), "you bear off"),
        ("backgammon", "13:5 10:5 9:5 / 6:5", (5, 3), "in a real game, to lose with none off is a gammon"),
        ("tavla", "13:10 8:5 / 20:1 13:14", (3, 2), "No hit-and-run"),
        ("long-nardy", "24:9 16:1 9:1 8:1 7:1 6:1 5:1 / 24:15", (6, 1), "Six points in a row"),
        ("sport-nardy", "20:5 19:5 18:5 / 24:15", (6, 1), "even one checker closes"),
        ("nard", "24:10 18:pinned 13:4 / 24:14 7:1", (2, 1), "is pinned"),
        ("nard", "24:15 / 24:12 6:3", (5, 1), "share it"),
        ("nardshir", "13:5 8:5 7:5 / 6:15", (2, 2), "an ordinary roll"),
    ],
)
async def test_a_rule_is_taught_when_it_first_matters_and_only_then(world, me, game, position, dice, told):
    world.dice.script = [(2, 1)] * 4
    await me.say(f"/learn {game}")
    assert told not in me.board.text
    for first in (True, False):
        await at_a_new_turn(world, position, dice)
        assert (told in me.board.text) == first, me.board.text


@pytest.mark.parametrize("variant", [BACKGAMMON, SPORT_NARDY, NARD], ids=["hitting", "blocking", "pinning"])
async def test_a_whole_guided_game_is_unrated_replayable_and_provable(world, me, variant, monkeypatch):
    world.dice.script, world.dice.seed, random = [], None, Random(1)
    monkeypatch.setattr("bot.features.match.model.fair_dice.new_seed", lambda: "lesson")
    monkeypatch.setattr(world.computer, "hint", rough_hint)
    await me.say(f"/learn {variant.name}")
    takebacks = 0
    while (stored := await world.stored()).is_live:
        assert "Double" not in me.board.labels
        if "Take it back" in me.board.labels:
            takebacks += 1
            await me.press(random.choice(["Take it back", "Play it anyway"]))
        else:
            await me.say(f"/move {format_play(random.choice(stored.match.tree.plays).steps)}")
    assert takebacks
    assert "for learning, so it is unrated" in me.board.text
    assert await world.app.store.db.reader.fetch("SELECT player FROM results") == []
    record = await queries.record_of(world.app.store, stored, stored.names)
    assert replay(record.start, record.events) == stored.match
    Proof(commitment("lesson"), "lesson", ("", ""), rolls_in(record.events)).verify()

    await me.press("Rematch")
    assert ("💡 Hint" in me.board.labels, "You are White" in me.board.text) == (True, False)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_every_topic_has_its_words(variant):
    assert len({_tip(topic, variant, False) for topic in Topic}) == len(Topic)


async def test_a_game_in_hand_is_given_up_only_after_asking_and_the_usual_terms_stay(world, me):
    await me.say("/play hard 5")
    await me.say("/learn tavla")
    assert (await world.stored()).is_live
    await me.press("Give it up")
    assert "Tavla" in me.board.text
    assert not (await world.stored(1)).is_live
    await me.say("/play")
    assert "Tavla, match to 5 points" in me.last.text


async def test_a_failing_coach_loses_no_play(world, me):
    await me.say("/learn backgammon")
    world.computer.failure = ComputerFailed("out")
    await me.say("/move 8/5 6/5")
    assert "could not think" in me.board.text
    world.errors.clear()
    world.computer.failure = None
    await me.press("Try again")
    assert any(isinstance(event, Played) and event.seat == 1 for event in await history(world))


async def test_a_lesson_ends_with_a_way_to_a_real_game_and_is_listed_as_a_lesson(world, me):
    await me.say("/learn backgammon")
    await world.set_position("1:1 / 6:14", (2, 1))
    await me.press("Play", me.board)
    assert "Invite a friend" in me.last.labels
    await me.say("/history")
    assert "Backgammon · lesson" in me.last.text


async def test_the_rules_of_a_turn_that_was_never_played_are_taught_in_the_rematch(me):
    await me.say("/learn backgammon")
    await me.say("/resign")
    await me.press("Concede")
    await me.press("Rematch")
    assert "You are White" in me.board.text


async def test_a_first_play_that_is_forced_has_a_hint_and_is_the_learners_to_make(world, me):
    world.dice.script = [(3, 1), (6, 5)]
    await me.say("/learn long-nardy")
    await me.press("Hint")
    assert "The best play is 24→13." in me.board.text
    await me.say("/move 24/13")
    assert (await world.stored()).match.turn == 3
