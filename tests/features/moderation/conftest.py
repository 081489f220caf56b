import pytest

from .helpers import admin


@pytest.fixture
def root(world, quick_posters):
    return admin(world.user("root"))
