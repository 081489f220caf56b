from functools import cache

import pytest

from bot.computer.selfplay import load_judge
from bot.engine import LONG_NARDY, NARD, NARDSHIR


@pytest.fixture(params=[LONG_NARDY, NARD, NARDSHIR], ids=lambda variant: variant.name)
def variant(request):
    return request.param


@pytest.fixture(scope="session")
def judge_of():
    return cache(load_judge)
