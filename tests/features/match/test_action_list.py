"""One entry in the list of actions is all that a new action needs in a chat."""

import pytest

from bot.features.match import action_list
from bot.features.match.action_list import Choice, Placement, Response, match_action
from bot.messaging import registry
from bot.messaging.registry import ButtonType
from tests.world import start_match


@pytest.fixture(autouse=True)
def waves():
    """List an action that asks first, and return who has used it."""
    waved, button = [], ButtonType("wave", "nn", owned=True)

    def offer(at):
        if at.is_to_act:
            yield Choice("Wave", (at.stored.match.turn,), question=at.t.text("Really wave?"))

    @match_action(button, Placement.SIDE, offer)
    async def wave(tap, turn):
        waved.append(tap.actor.id)
        return Response(tap.t.text("You waved."))

    yield waved
    action_list.MATCH_ACTIONS.remove(action_list.action_named("wave"))
    del registry.BUTTON_HANDLERS[button], registry.BUTTON_TYPES["wave"]


async def test_a_listed_action_is_shown_asks_first_and_is_done(waves, alice, bob):
    await start_match(alice, bob)
    assert "cannot do that now" in (await bob.press("Wave")).said
    await alice.press("Wave")
    assert (alice.last.text, alice.last.labels, waves) == ("Really wave?", ["Wave", "Cancel"], [])
    await alice.press("Wave", alice.last)
    assert (alice.last.text, waves) == ("You waved.", [alice.id])
