import pytest

from bot.computer.engines import load_judge
from bot.engine import BACKGAMMON


@pytest.fixture(scope="session")
def sage():
    return load_judge(BACKGAMMON)
