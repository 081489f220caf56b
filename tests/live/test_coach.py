"""Files in and out, with the real computer."""

import pytest

from bot.computer import Computer
from bot.engine import BACKGAMMON
from bot.features.match.screens.phrases import step_label
from bot.features.puzzle.model import stock_of
from bot.formats import read_match, read_position

from .stage import Stage, start_match


class BackgammonOnly(Computer):
    async def start(self):
        """Leave each engine to load when it is first needed."""


@pytest.fixture
def stage(tmp_path):
    with Stage(tmp_path, BackgammonOnly()) as running:
        yield running


def test_a_match_is_exported_and_reviewed_from_its_file(rig, alice, bob):
    start_match(alice, bob)
    alice.say("move", play="24/21 24/23")
    bob.press("Double")
    alice.press("Pass")
    ((name, data),) = alice.say("export").files.items()
    assert (name[-4:], read_match(data).names) == (".mat", ("alice", "bob"))
    alice.press("Replay the last game")
    assert next(iter(alice.sees("move by move").files.values())).startswith(b"GIF8")

    saved_by_notepad = data.decode().replace("\n", "\r\n").encode("utf-16")
    bob.dm.say("review", file=("mine.txt", saved_by_notepad))
    assert bob.dm.sees("Review: Backgammon", "Worst errors", timeout=120).image
    bob.dm.press("Worst errors")
    assert bob.dm.sees("Error 1 of", "Equity lost", "XGID")


def test_a_file_that_cannot_be_reviewed_is_refused_with_the_cause(rig, alice):
    assert "1 MB" in alice.dm.say("review", file=("big.mat", b" " * 2_000_000)).text
    assert not rig.requests("cdn|getFile")
    assert "picture" in alice.dm.say("review", file=("board.png", b"\x89PNG\r\n\x1a\n" + bytes(40))).text
    rig.inject("cdn|download", 404)
    assert "could not download" in alice.dm.say("review", file=("gone.mat", b"1 point match")).text


def test_a_hint_asks_first_and_a_blunder_in_a_guided_game_is_taken_back(alice):
    alice.say("play", level="easy")
    alice.say("hint")
    alice.press("Show the hint")
    assert alice.sees("Best plays for 3-1", timeout=120).image
    alice.dm.say("learn", game="backgammon")
    alice.dm.say("move", play="6/2")
    alice.dm.press("Take it back")
    assert alice.dm.sees("The best play is", "8→5 6→5").button("Hint")


def test_nobody_else_sees_an_answer_to_the_daily_puzzle(stage, rig, alice, bob):
    root, match = stage.player(rig, "root", admin=True), read_position(None, stock_of(BACKGAMMON)[31])
    root.say("puzzle", daily="on")
    link, solver = alice.press("Answer").link, alice
    if rig is stage.telegram:
        (solver := alice.dm).say("start", payload=link.partition("start=")[2])
    for step in match.tree.plays[0].steps:
        solver.press(step_label(step))
    solver.press("Done")
    assert solver.sees("Your answer: ").image
    assert [message.shows("Nobody sees your answer") for message in bob.messages if message.image] == [True]
