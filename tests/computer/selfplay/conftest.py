import pytest

from bot.engine import VARIANTS


@pytest.fixture(params=VARIANTS)
def variant(request):
    return VARIANTS[request.param]
