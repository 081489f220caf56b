"""What one feature owes another."""

import pytest

from .harness import win

pytestmark = pytest.mark.usefixtures("quick_posters")


@pytest.fixture
def root(world):
    user = world.user("root")
    user.platform.admins.add(user.id)
    return user


async def test_a_rating_is_provisional_again_in_a_new_season(world, root, alice):
    for name in ("p1", "p2", "p3"):
        await win(alice, world.user(name))
    await root.say("/club")
    await root.press("New season")
    await root.press("Start the new season")
    await win(alice, world.user("p1"))
    await alice.say("/stats")
    assert "provisional" in alice.last.text
