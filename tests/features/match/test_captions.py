import pytest

from tests.world import start_match


@pytest.mark.parametrize(
    ("position", "dice", "play", "told"),
    [
        ("24:14 17:1 / 24:13 20:2", (6, 3), "24/21 17/11", ": 24/21 17/11\n"),
        ("6:2 1:3 / 24:13 20:2", (2, 1), "6/4 1/off", ": 6/4 1/off\n"),
    ],
)
async def test_an_opponents_play_reads_as_they_would_say_it(world, alice, bob, position, dice, play, told):
    await start_match(alice, bob, "long-nardy")
    world.dice.script = [(2, 1)] * 9
    await world.set_position(position, dice)
    await alice.say(f"/move {play}")
    assert told in alice.board.text


async def test_a_doubles_whole_plays_name_each_checker_once(world, alice, bob):
    await start_match(alice, bob)
    await world.set_position("24:1 17:1 / 12:2", (2, 2))
    assert set(alice.board.labels) == {"Undo", "Done", "24→16", "24→18 17→15"}
    await alice.press("24→18 17→15")
    assert "24/18 17/15: press Done" in alice.board.text
