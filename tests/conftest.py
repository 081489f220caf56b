"""What tests may need from outside the project. A missing one skips, and under CI=true any skip fails."""

import gc
import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from bot.config import Settings

from .order import place_of
from .postgres import VARIABLE
from .postgres_server import PostgresServer
from .world import World

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep the databases on a PostgreSQL server, started here")


def pytest_configure(config):
    # The cores are all taken, so NumPy's own threads would only spin as they wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for field in Settings.model_fields.values():  # A developer's own tokens and database must not reach a test.
        os.environ.pop(field.alias, None)
    for name in ("HTTPS_PROXY", "https_proxy"):
        os.environ.pop(name, None)
    no_settings = tempfile.TemporaryDirectory()
    config.add_cleanup(no_settings.cleanup)
    os.environ["XDG_CONFIG_HOME"] = no_settings.name
    if config.getoption("postgres") and VARIABLE not in os.environ:  # A worker inherits its parent's server.
        stack = ExitStack()
        config.add_cleanup(stack.close)
        os.environ[VARIABLE] = stack.enter_context(PostgresServer()).url


def pytest_collection_modifyitems(config, items):
    other = "sqlite" if config.getoption("postgres") else "postgres"
    left_out = [item for item in items if item.get_closest_marker(other)]
    config.hook.pytest_deselected(items=left_out)
    items[:] = sorted((item for item in items if not item.get_closest_marker(other)), key=place_of)


def pytest_collection_finish():
    # What has been imported lasts, and searching it for garbage would stall whatever test is on.
    gc.freeze()
    gc.set_threshold(50_000)


def program(*names):
    # Debian keeps gnubg in the games folder, which root's PATH lacks.
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
    for name in names:
        if found := shutil.which(name, path=path):
            return Path(found)
    pytest.skip(f"{names[0]} is not installed")


@pytest.fixture(scope="session")
def gnubg():
    return program("gnubg")


@pytest.fixture(scope="session")
def chromium():
    """The headless shell is the same engine without the windows, and much the cheaper to run."""
    return program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "matches").is_dir():
        pytest.skip("the reference material in ../shared is absent")
    return folder


@pytest.fixture(autouse=True)
def unflushed(monkeypatch):
    """SQLite does not wait for the disk, which only a power cut would show. Real processes and tests/storage do."""
    monkeypatch.setattr("storage.backends.sqlite._DURABLE", ("synchronous = OFF", "wal_autocheckpoint = 1000"))


@pytest.fixture
def unpainted(monkeypatch):
    """Boards keep their scenes but are not drawn, for tests that show thousands."""
    monkeypatch.setattr("bot.features.match.screens.board.draw_board", lambda scene: b"")


@pytest.fixture
def quick_posters(monkeypatch):
    """A tournament's pictures are not drawn, and a Swiss is paired without a child process."""
    monkeypatch.setattr("renderer.brackets.draw_bracket", lambda *_: b"")
    monkeypatch.setattr("renderer.standings.draw_standings", lambda *_: b"")

    async def on_the_spot(call, arguments):
        return call(*arguments)

    monkeypatch.setattr("bot.core.child_jobs._in_child", on_the_spot)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"a skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture
async def world(tmp_path, unpainted):
    async with World(tmp_path / "nardbot.db") as running:
        # Seat 0 wins the opening throw with 3-1, and the reply is 6-5.
        running.dice.script = [(3, 1), (6, 5)]
        yield running


@pytest.fixture
def alice(world):
    return world.user("alice")


@pytest.fixture
def bob(world):
    return world.user("bob")


@pytest.fixture
def carol(world):
    return world.user("carol")
