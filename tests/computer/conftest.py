from functools import cache

import pytest

from bot.computer import Engine
from bot.computer.engines import load_judge
from bot.engine import BACKGAMMON


@pytest.fixture(scope="session")
def sage():
    return load_judge(BACKGAMMON, Engine.SAGE)


@pytest.fixture(scope="session")
def judge_of():
    """Our own network's judge of a variant."""
    return cache(lambda variant: load_judge(variant, Engine.OWN))


@pytest.fixture(scope="session", params=Engine)
def judge(request, judge_of):
    """Each engine's judge of backgammon."""
    return request.getfixturevalue("sage") if request.param is Engine.SAGE else judge_of(BACKGAMMON)
