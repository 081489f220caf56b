import pytest

from bot.adapters.discord import DiscordAdapter
from tests.adapters.scripted import serving
from tests.chatrig import DiscordRig
from tests.patience import PATIENCE


@pytest.fixture
def discord():
    with DiscordRig() as rig:
        yield rig


@pytest.fixture
def bot(discord):
    with serving(discord, lambda listener: DiscordAdapter(listener, discord.token)) as listener:
        yield listener


@pytest.fixture
def patient(monkeypatch):
    """For tests of the quick path, which a busy machine must not turn into the slow one."""
    monkeypatch.setattr("bot.adapters.discord.reply.PATIENCE", PATIENCE)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("bot.adapters.discord.reply.PATIENCE", 0.01)
