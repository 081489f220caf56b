import pytest

from .harness import World


@pytest.fixture
async def world(tmp_path, unpainted):
    async with World(tmp_path / "nardbot.db") as running:
        # Seat 0 wins the opening throw with 3-1, and the reply is 6-5.
        running.dice.script = [(3, 1), (6, 5)]
        yield running


@pytest.fixture
def alice(world):
    return world.user("alice")


@pytest.fixture
def bob(world):
    return world.user("bob")


@pytest.fixture
def carol(world):
    return world.user("carol")
