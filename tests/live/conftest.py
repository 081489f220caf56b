import pytest

from .stage import Stage


@pytest.fixture
def stage(tmp_path):
    with Stage(tmp_path) as running:
        yield running


@pytest.fixture(params=["discord", "telegram"])
def rig(request, stage):
    """Runs a test on each platform."""
    return getattr(stage, request.param)


@pytest.fixture
def alice(stage, rig):
    return stage.player(rig, "alice")


@pytest.fixture
def bob(stage, rig):
    return stage.player(rig, "bob")


@pytest.fixture
def carol(stage, rig):
    return stage.player(rig, "carol")
