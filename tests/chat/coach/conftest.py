import pytest

from ..harness import World
from .helpers import Coach


@pytest.fixture
async def world(tmp_path, unpainted):
    async with World(tmp_path / "nardbot.db", Coach()) as running:
        running.dice.script = [(3, 1), (6, 5)]
        yield running


@pytest.fixture
def me(alice):
    return alice.dm
