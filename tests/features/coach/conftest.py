import pytest

from tests.world import World

from .helpers import Coach


@pytest.fixture
async def world(tmp_path, unpainted):
    async with World(tmp_path / "nardbot.db", Coach()) as running:
        running.dice.script = [(3, 1), (6, 5)]
        yield running


@pytest.fixture
def me(alice):
    return alice.dm


@pytest.fixture(autouse=True)
def jobs_in_this_process(monkeypatch):
    """Starting a child for each file would double the cost. The live tests start real ones."""

    async def run(call, arguments):
        return call(*arguments)

    monkeypatch.setattr("bot.core.child_jobs._in_child", run)
