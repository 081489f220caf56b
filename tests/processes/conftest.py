import pytest

from tests.world import World


@pytest.fixture
async def worlds(tmp_path, unpainted):
    """Three bots on one database, which send to the same platforms."""
    first, *others = bots = [World(tmp_path / "nardbot.db") for _ in range(3)]
    first.dice.script = [(3, 1), (6, 5)]
    for other in others:
        other.platforms, other.dice = first.platforms, first.dice
    async with bots[0], bots[1], bots[2]:
        yield bots
