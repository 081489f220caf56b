"""`Roll out` in a chat. The computer here gives a hint's own figures, a round whenever the test lets it."""

import asyncio

import pytest

from bot.computer import ComputerFailed, Rollout
from tests.patience import PATIENCE
from tests.world import World, start_match

from .conftest import Ranker

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"
RACE = "6:2 5:2 / 6:2 5:2"


class Roller(Ranker):
    def __init__(self):
        super().__init__()
        self.rounds, self.running = asyncio.Semaphore(0), 0

    async def roll_out(self, match, trials, asker):
        self.running += 1
        try:
            yield Rollout(trials)
            for done in (trials // 2, trials):
                await self.rounds.acquire()
                hint = await self.hint(match)
                errors = (0.004,) * (len(hint.plays) or 2)
                yield Rollout(trials, done, done == trials, hint, 0.004, errors, (0, *errors[1:]))
        finally:
            self.running -= 1


@pytest.fixture
async def world(tmp_path, unpainted):
    async with World(tmp_path / "nardbot.db", Roller()) as running:
        running.dice.script = [(3, 1), (6, 5)]
        yield running


async def begin(user, position):
    await user.say(f"/hint {position}")
    hint = user.last
    await user.press("Roll out", hint)
    return hint, user.last


def now(user, message):
    return next(each for each in user.messages if each.id == message.id)


async def after_a_round(user, message, words):
    user.world.computer.rounds.release()
    await user.world.until(lambda: words in now(user, message).text, PATIENCE)
    await user.world.settle()
    return now(user, message)


async def test_one_message_shows_the_progress_and_then_the_figures_even_after_a_restart(world, alice):
    hint, message = await begin(alice.dm, f"{START} 31")
    assert ("Rolling out" in message.text, message.labels) == (True, ["Cancel"])
    assert "already under way" in (await alice.dm.press("Roll out", hint)).said
    await after_a_round(alice.dm, message, "50%")
    await world.restart()
    world.computer.rounds.release()
    message = await after_a_round(alice.dm, message, "Trials: 360 each")
    assert alice.dm.last is message
    assert "-0.100 ± 0.004 (-0.100 ± 0.004)" in message.text
    assert message.text.count("± 0.004") == 9
    assert "Rolling out" not in message.text

    await alice.dm.press("More trials", message)
    await after_a_round(alice.dm, alice.dm.last, "Trials: 1620 each")


async def test_cancel_keeps_the_figures_stops_the_work_and_is_the_askers_alone(world, alice, bob):
    _, message = await begin(alice, RACE)
    message = await after_a_round(alice, message, "No double: ")
    cancel = message.token("Cancel")
    await bob.press("Cancel", message)
    assert now(alice, message).labels == ["Cancel"]
    await alice.press("Cancel", message)
    world.computer.rounds.release()
    await world.until(lambda: not world.computer.running)
    message = now(alice, message)
    assert ("cancelled" in message.text, "Trials: 180 each" in message.text, message.labels) == (True, True, [])
    assert "already ended" in (await alice.press(message=message, token=cancel)).said


async def test_a_player_has_three_places_and_a_failure_is_told(world, alice):
    _, first = await begin(alice.dm, f"{RACE} 21")
    for dice in ("31", "41"):
        await begin(alice.dm, f"{RACE} {dice}")
    await alice.dm.say(f"/hint {RACE} 51")
    assert "3 rollouts waiting" in (await alice.dm.press("Roll out")).said
    await world.until(lambda: world.computer.running == 1)
    world.computer.failure = ComputerFailed("The computer could not think just now.")
    first = await after_a_round(alice.dm, first, "could not think")
    assert first.labels == ["Roll out"]


async def test_a_live_match_against_a_person_hides_a_rollout_of_its_position(world, alice, bob):
    hint, message = await begin(alice.dm, f"{START} 31")
    await start_match(alice, bob)
    message = await after_a_round(alice.dm, message, "The rollout has stopped. That position is in a match")
    assert "±" not in message.text
    for each in hint, message:
        assert "Try another" in (await alice.dm.press("Roll out", each)).said
    await world.set_position(RACE)
    await alice.dm.press("Roll out", message)
    assert "Rolling out" in alice.dm.last.text


async def test_against_the_computer_it_asks_first_and_unrates_a_win(world, alice):
    await alice.dm.say(f"/hint {START} 31")
    hint = alice.dm.last
    await alice.dm.say("/play hard")
    await alice.dm.press("Roll out", hint)
    assert ("unrated" in alice.dm.last.text, (await world.stored()).hinted) == (True, False)
    await alice.dm.press("Roll out")
    assert ("Rolling out" in alice.dm.last.text, (await world.stored()).hinted) == (True, True)
