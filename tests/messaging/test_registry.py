"""A feature is one file."""

import pytest

from bot.core.store import Store
from bot.messaging import registry
from tests.world import World


def test_every_verb_has_a_handler():
    assert set(registry.BUTTON_HANDLERS) == set(registry.BUTTON_TYPES.values())


async def test_a_command_is_one_function_that_gets_what_it_names(tmp_path, monkeypatch):
    for table in ("SPECS", "COMMAND_HANDLERS"):
        monkeypatch.setattr(registry, table, dict(getattr(registry, table)))

    @registry.command("now", "The time", order=1, help="/now tells the time.")
    async def now(ctx, command, *, store: Store):
        await ctx.note(ctx.t.text("It is {time}.", time=store.uptime.now()))

    async with World(tmp_path / "nardbot.db") as world:
        ann = world.user("ann")
        assert (await ann.say("/now")).said == f"It is {world.now}."
        await ann.say("/help")
        await ann.press("All commands")
        assert "/now tells the time." in ann.last.text


def test_a_need_that_nothing_meets_is_found_at_start_up():
    async def handler(ctx, *, weather: complex): ...

    with pytest.raises(KeyError):
        registry.with_services(handler, {})
