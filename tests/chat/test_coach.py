"""Hints, reviews and exports, with the real engines."""

import asyncio
from random import Random

import pytest

from bot.chat.ports import Upload
from bot.computer import Computer
from bot.formats import read_match

from .harness import World, start_match, tap_at_random

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"
MATCH = b"""1 point match

 Game 1
 Ann : 0                        Ben : 0
  1) 31: 6/2                    42: 8/4 6/4
  2) 65: 24/13                  %d1: 24/23 24/%d
"""


def upload(data, size=None):
    async def read():
        assert size is None, "an oversized file must not be downloaded"
        return data

    return Upload("match.mat", size or len(data), read)


@pytest.fixture
async def world(tmp_path, unpainted):
    async with World(tmp_path / "nardbot.db", Computer()) as running:
        running.dice.script = [(3, 1), (6, 5)]
        yield running


async def reviewed(user):
    await user.world.until(lambda: "Review: " in user.last.text)
    return user.last


async def test_a_hint_shows_the_best_plays_and_then_only_a_loss_counts(world, alice):
    me = alice.dm
    await me.say("/play hard")
    await me.say("/hint")
    assert "1. 8/5 6/5 +0." in me.last.text
    assert [(arrow.source, arrow.target) for arrow in me.last.scene.arrows] == [(8, 5), (6, 5)]
    await world.set_position("1:1 / 6:14", (2, 1))
    assert "a win with hints does not count" in me.board.text

    await me.say("/play hard")
    await me.say("/move 8/5 6/5")
    await me.say("/hint")
    assert "Best: no double" in me.last.text
    await me.say("/resign")
    await me.press("Concede")
    assert "Rating" in me.board.text


async def test_a_position_is_analysed_unless_it_is_that_of_a_live_match_against_a_person(world, alice, bob, carol):
    await start_match(alice, bob)
    assert "no hints in a live match" in (await alice.say("/hint")).said
    for position in (f"{START} 31", "4-2 XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10", "4HPwATDgc/ABMA"):
        assert "no hints in a live match" in (await bob.dm.say(f"/hint {position}")).said
        await carol.dm.say(f"/hint {position}")
        assert "wins" in carol.dm.last.text
    await carol.dm.say("/hint long 24:14 20:1 / 24:15 65")
    assert "Best plays for 6-5" in carol.dm.last.text
    assert "not a roll" in (await carol.dm.say(f"/hint {START} 71")).said


async def test_an_uploaded_match_is_reviewed_across_a_restart_and_then_kept(world, alice):
    me = alice.dm
    world.patient = False
    await me.say("/review", upload=upload(MATCH % (2, 22)))
    assert "Reviewing" in me.last.text
    world.computer = Computer()
    await world.restart()
    summary = await reviewed(me)
    assert (len(me.messages), "⚪ Ann PR " in summary.text) == (1, True)

    world.patient = True
    await me.press("Worst errors")
    assert "Played: 6/2\nBest: 8/5 6/5\nEquity lost: 0." in me.last.text
    assert "XGID=" in me.last.text
    await me.say("/review", upload=upload((MATCH % (2, 22)).decode().replace("\n", "\r\n").encode("utf-16")))
    assert (me.last.text, me.last.edits) == (summary.text, 0)


async def test_bad_files_and_too_many_are_refused_at_once(world, alice, monkeypatch):
    me = alice.dm
    assert "1 MB" in (await me.say("/review", upload=upload(b"", size=2_000_000))).said
    assert "Game 1, move 2" in (await me.say("/review", upload=upload(MATCH % (2, 21)))).said
    with monkeypatch.context() as patch:
        patch.setattr("bot.play.reviews.MOST_TURNS", 3)
        assert "over 3 turns" in (await me.say("/review", upload=upload(MATCH % (2, 22)))).said
    world.computer.review = lambda record, progress: asyncio.Event().wait()
    for die in (2, 3, 4):
        await me.say("/review", upload=upload(MATCH % (die, 24 - die)))
    assert "already have 3 reviews" in (await me.say("/review", upload=upload(b"", size=10))).said


@pytest.mark.parametrize(("game", "rate", "suffix"), [("backgammon", "PR", ".mat"), ("nardshir", "loss per", ".txt")])
async def test_a_finished_match_is_reviewed_exported_and_replayed(world, alice, bob, carol, game, rate, suffix):
    await start_match(alice, bob, game)
    assert "no finished match" in (await alice.say("/review")).said
    for _ in range(12):
        await tap_at_random([alice, bob], Random(1))
    await bob.say("/resign")
    await bob.press("Concede")
    assert "not playing" in (await carol.press("Review")).said
    await alice.press("Review")
    assert f"⚪ Alice {rate}" in (await reviewed(alice)).text
    await bob.say("/stats")
    assert f"Latest reviews: {rate}" in bob.last.text

    await bob.say("/export")
    file = bob.last.screen.file
    assert (file.name, read_match(file.data).names) == (f"nardbot-1{suffix}", ("Alice", "Bob"))
    await bob.press("Replay")
    assert bob.last.screen.file.data.startswith(b"GIF89a")
