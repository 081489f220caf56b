"""A short run of the browser monkey. The long one is benchmarks/web_monkey.py."""

import pytest

from bot.adapters.web.open_board import OpenBoard
from bot.engine import VARIANTS
from tests.adapters.web.browser import browser  # noqa: F401

from . import let_loose
from .home import home_scenes

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_no_gesture_wedges_a_board_in_any_game(browser, tmp_path):  # noqa: F811
    done = await let_loose(browser, tmp_path, seed=3, steps=140, scene_steps=20)
    assert {what.partition(":")[0] for what in done if ":" in what} == set(VARIANTS)
    assert all(done[what] for what in ("order done", "order why", "chat", "cut", "real input", "countdowns"))


async def test_no_gesture_wedges_the_home_or_leaves_it_out_of_date(browser, tmp_path):  # noqa: F811
    done = await let_loose(browser, tmp_path, seed=1, steps=40, scene_steps=40, scenes=home_scenes)
    assert all(done[what] for what in ("homes checked", "analyses checked", "order hello", "chat", "reload"))


async def test_the_monkey_finds_an_order_that_is_never_answered(browser, tmp_path, monkeypatch):  # noqa: F811
    handle = OpenBoard.handle

    async def hang_up_on_why(board, order):
        if order.do == "why":
            raise ConnectionError
        await handle(board, order)

    monkeypatch.setattr(OpenBoard, "handle", hang_up_on_why)
    with pytest.raises(AssertionError, match="The page is frozen"):
        await let_loose(browser, tmp_path, seed=2, steps=500)
