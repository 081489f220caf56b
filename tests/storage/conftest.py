import pytest


@pytest.fixture
def unflushed():
    """Here commits reach the disk, as they do for a host."""
