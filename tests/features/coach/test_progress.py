import asyncio
from dataclasses import replace
from random import Random

import pytest

from bot.computer import Computer, Engine, Review
from bot.computer.analysis import Finding, ReviewBuilder
from bot.core.clocks import DAY
from bot.engine import VARIANTS, Doubled, Played, Took, apply, parse_position
from bot.features.coach.actions import progress
from bot.features.coach.commands.progress import rates_on_result
from bot.features.coach.model.kinds import KINDS, kind_of
from bot.features.coach.model.progress import Tally, monday_of, summed, week_of
from bot.features.coach.screens.advice import fits
from bot.features.coach.screens.progress import progress_text
from bot.formats import read_match
from bot.i18n.language import language
from bot.i18n.text import plain
from storage.progress import LossRow
from tests.world import SimpleComputer, World, start_match, tap_at_random

from .helpers import MATCH, reviewed, upload

BACKGAMMON = VARIANTS["backgammon"]


class Marker(SimpleComputer):
    """Reviews with no engine: each choice loses an amount that follows from its place in the record."""

    def __init__(self):
        super().__init__()
        self.free = asyncio.Event()
        self.free.set()

    async def review(self, record, progress):
        builder = ReviewBuilder(record, Engine.OWN)
        for index, event in enumerate(record.events):
            loss = index % 7 / 50 if isinstance(event, Played | Doubled | Took) else None
            builder.add(index, Finding(apply(builder.match, event), loss, event, luck=0.01))
        return builder.review()

    async def review_when_idle(self, record):
        await self.free.wait()
        return await self.review(record, None)


@pytest.fixture
async def world(tmp_path, unpainted):
    running = World(tmp_path / "nardbot.db", Marker())
    running.auto_review = True
    async with running:
        yield running


async def rows(world, sql):
    return await world.app.store.reader.fetch(sql)


async def finish(alice, bob, taps=14, words="5"):
    await start_match(alice, bob, words)
    random = Random(taps)
    for _ in range(taps):
        await tap_at_random([alice, bob], random)
    await bob.say("/resign")
    await bob.press("Concede")


async def idle(world):
    async with asyncio.timeout(120):
        while await rows(world, "SELECT 1 FROM work WHERE kind IN ('auto-review', 'tally')"):
            await asyncio.sleep(0.01)
    await world.settle()


async def figures(user):
    store = user.world.app.store
    return await progress.progress_of(store, user.id, BACKGAMMON, week_of(user.world.now))


async def test_a_result_gains_its_rates_after_a_restart_and_with_no_new_message(world, alice, bob):
    world.computer.free.clear()
    await finish(alice, bob)
    messages, labels = len(alice.messages), alice.board.labels
    assert "luck" not in alice.board.text
    await world.restart()
    world.computer.free.set()
    await idle(world)
    assert [alice.board.text.count(words) for words in ("⚪ Alice · error rate: PR ", "⚫ Bob · error rate: PR ")] == [
        1,
        1,
    ]
    assert "luck: +" in alice.board.text
    assert not await rates_on_result(world.app.store, replace(await world.stored(), taken_back=True), language())
    assert (len(alice.messages), alice.board.labels) == (messages, labels)
    assert not await rows(world, "SELECT 1 FROM views")


async def test_a_review_that_was_asked_for_meanwhile_counts_once(world, alice, bob):
    world.computer.free.clear()
    await finish(alice, bob)
    await alice.press("Review")
    await reviewed(alice)
    world.computer.free.set()
    await idle(world)
    [(text,)] = await rows(world, "SELECT result FROM reviews")
    counted = sum(tally.decisions for tally in (await figures(alice)).by_kind.values())
    assert (counted, "luck" in alice.board.text) == (Review.from_json(text).players[0].decisions, True)


@pytest.mark.parametrize("why", ["off", "full", "failing"])
async def test_a_match_that_is_not_reviewed_leaves_nothing_waiting(world, alice, bob, monkeypatch, why):
    if why == "off":
        world.auto_review = False
        await world.restart()
    elif why == "full":
        monkeypatch.setattr("bot.features.coach.actions.automatic.MOST_WAITING", 0)
    else:
        world.computer.review = SimpleComputer().review
    await finish(alice, bob)
    await idle(world)
    assert not await rows(world, "SELECT 1 FROM reviews UNION ALL SELECT 1 FROM views")
    await alice.say("/progress")
    assert "nothing to show yet. Send /review" in alice.last.text


async def test_the_figures_equal_a_recount_from_the_reviews_and_are_forgotten(world, alice, bob, monkeypatch):
    first_week = week_of(world.now)
    for taps, wait in (30, 0), (36, 7 * DAY), (24, 0):
        await finish(alice, bob, taps)
        await idle(world)
        await world.wait(wait)
    reviews = [Review.from_json(text) for (text,) in await rows(world, "SELECT result FROM reviews ORDER BY id")]
    found = await figures(alice)
    for week, of_week in (first_week, reviews[:2]), (first_week + 1, reviews[2:]):
        own = [review.players[0] for review in of_week]
        recount = [sum(column) for column in zip(*own, strict=True)][:4]
        play, cube = (found.by_week.get((subject, week), Tally()) for subject in ("play", "cube"))
        assert [*play[:2], *cube[:2]] == pytest.approx(recount)
    losses = [m.loss for review in reviews for m in review.moments if m.seat == 0 and m.loss is not None]
    total = [sum(column) for column in zip(*found.by_kind.values(), strict=True)]
    assert total == pytest.approx([len(losses), sum(losses), sum(loss**2 for loss in losses)])

    monkeypatch.setattr("bot.features.coach.screens.progress.TELLING_DECISIONS", 1)
    await alice.say("/progress")
    assert ("a few more games" in alice.last.text, alice.last.screen.picture.data[:2]) == (True, b"\xff\xd8")
    monkeypatch.setattr("bot.features.coach.model.progress.FEWEST_FOR_VERDICT", 1)
    await alice.say("/progress")
    kind = next(iter(found.by_kind))
    assert f"Your costliest kind: {KINDS[kind]}" in alice.last.text
    menu = alice.last
    assert "someone else" in (await bob.press(menu.labels[0], menu)).said
    for _ in range(2):
        await alice.press(menu.labels[0], menu)
        assert "Show the answer" in alice.last.labels
    asked = await rows(world, "SELECT drill, setting FROM puzzles")
    assert [drill for drill, _ in asked] == [kind, kind]

    await alice.dm.say("/forget")
    await alice.dm.press("Delete my data")
    assert {*await rows(world, "SELECT player FROM losses UNION SELECT player FROM drills")} == {(bob.id,)}


async def test_an_upload_counts_for_the_player_i_say_i_am_until_it_is_deleted(world, me):
    async def lost():
        await idle(world)
        return sum(tally.loss for tally in (await figures(me)).by_kind.values())

    await me.say("/review", upload=upload(MATCH % (2, 22)))
    summary = await reviewed(me)
    [(text,)] = await rows(world, "SELECT result FROM reviews")
    ann, ben = (player.play_loss for player in Review.from_json(text).players)
    assert (await lost(), ann != ben) == (0, True)
    await me.press("Count in my progress")
    for label, loss in ("I am ⚪ Ann", ann), ("I am neither", 0), ("I am ⚫ Ben", ben):
        await me.press(label)
        assert await lost() == pytest.approx(loss)
    await me.say("/progress")
    await me.press("My uploads")
    assert "1. Ann – Ben ✓ · Backgammon · 4 turns" in me.last.text
    await me.press("1", me.last)
    menu = me.last
    await me.press("Review", menu)
    assert me.last.text == summary.text
    assert "✓ Counts in my progress" in me.last.labels
    await me.press("Delete it")
    assert await lost() == pytest.approx(ben)
    await me.press("Delete it")
    assert (await lost(), await rows(world, "SELECT 1 FROM drills")) == (0, [])
    assert "no longer exists" in (await me.press("Review", menu)).said


@pytest.mark.parametrize(
    ("game", "position", "kind"),
    [
        ("backgammon", "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5", "opening"),
        ("backgammon", "6:5 5:5 / 24:1 6:5", "bearoff"),
        ("backgammon", "12:5 6:10 / 12:5 6:10", "race"),
        ("backgammon", "20:2 13:4 8:4 6:5 / 13:2 8:4 6:5 4:4", "holding"),
        ("backgammon", "24:2 22:2 13:3 8:3 6:5 / 13:2 8:4 6:5 4:4", "backgame"),
        ("backgammon", "bar:1 24:1 13:5 8:3 6:5 / 24:2 13:3 8:2 6:4 4:2 2:2", "blitz"),
        ("backgammon", "24:2 13:5 8:3 6:5 / 24:2 13:3 8:2 7:2 6:4 5:2", "prime"),
        ("backgammon", "24:1 13:2 8:4 6:5 4:3 / 24:1 13:2 8:4 6:5 4:3", "middle"),
        ("long-nardy", "24:15 / 24:15", "opening"),
        ("long-nardy", "24:5 15:5 8:5 / 24:5 15:5 8:5", "head"),
        ("long-nardy", "24:5 15:5 8:5 / 23:3 22:3 21:3 19:3 18:3", "head"),
        ("long-nardy", "24:5 15:5 4:5 / 23:3 22:3 21:3 20:3 19:3", "prime"),
        ("long-nardy", "15:5 8:10 / 24:5 15:5 8:5", "home"),
        ("long-nardy", "12:5 8:10 / 12:5 8:10", "race"),
    ],
)
def test_the_kind_of_a_position(game, position, kind):
    assert kind_of(VARIANTS[game], parse_position(VARIANTS[game], position)) == kind


def test_weeks_begin_on_monday_and_a_margin_is_two_standard_errors():
    assert [str(monday_of(week_of(day * DAY))) for day in (3.99, 4)] == ["1969-12-29", "1970-01-05"]
    assert Tally(2, 0.2, 0.04).margin == pytest.approx(1.96 * 0.1)


@pytest.mark.parametrize("code", ["en", "ru", "tr", "fa"])
@pytest.mark.parametrize("decisions", [2, 20_000])
def test_every_kind_fits_under_the_picture(code, decisions):
    sums = [LossRow("", "", 9, 0, kind, subject, decisions, 1, 1) for kind in KINDS for subject in ("play", "cube")]
    assert fits(progress_text(summed(VARIANTS["nardshir"], range(12), sums), language(code)))


async def test_an_unasked_review_waits_for_one_that_was_asked_for(monkeypatch):
    monkeypatch.setattr("bot.computer.client._GIVE_WAY_SECONDS", 0)
    computer, asked, unasked = Computer("own"), read_match(MATCH % (2, 22)), read_match(MATCH % (3, 21))
    order = []

    async def think(engine, priority, variant, job):
        await asyncio.sleep(0)
        order.extend([asyncio.current_task().get_name()] if job else [])
        return job and Finding(apply(job.match, *job.arguments))

    monkeypatch.setattr(computer, "_submit_to", think)
    behind = asyncio.create_task(computer.review_when_idle(unasked), name="unasked")
    await asyncio.gather(behind, asyncio.create_task(computer.review(asked), name="asked"))
    assert order == ["asked"] * len(asked.events) + ["unasked"] * len(unasked.events)


async def test_a_first_match_is_said_to_be_under_review_and_then_shows_nothing_empty(world, alice, bob):
    await alice.say("/progress")
    assert "Finish a match" in alice.last.text
    world.computer.free.clear()
    await finish(alice, bob)
    await alice.say("/progress")
    assert "is being reviewed" in alice.last.text
    world.computer.free.set()
    await idle(world)
    await alice.say("/progress")
    assert "Where your errors are" in alice.last.text
    assert not any(words in alice.last.text for words in ("too few", "since", "review"))
    assert alice.last.screen.picture is None


def test_rates_are_since_the_first_week_that_has_any():
    row = LossRow("ann", "backgammon", 2974, 0, "race", "play", 40, 1.0, 0.1)
    assert "PR since 28 Dec 2026." in plain(progress_text(summed(BACKGAMMON, range(2963, 2975), [row]), language()))
