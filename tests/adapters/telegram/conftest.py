import pytest

from bot.adapters.telegram import TelegramAdapter
from tests.adapters.scripted import serving
from tests.chatrig import TelegramRig


@pytest.fixture
def telegram():
    with TelegramRig() as rig:
        yield rig


@pytest.fixture
def bot(telegram):
    with serving(telegram, lambda listener: TelegramAdapter(listener, telegram.token, 20, 60)) as listener:
        yield listener
