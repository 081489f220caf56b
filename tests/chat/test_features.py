"""A feature is one file, and what a release posted keeps its meaning."""

import pytest

from bot.chat import registry, tokens
from bot.play.store import Store

from .harness import World

# Each verb's fields, with "*" first for a menu that carries its owner.
RELEASED_VERBS = """
    roll:nn double:nn take:nn pass:nn stakes:n pick:nnn step:nnnn whole:nnw undo:nnn done:nn answer:nnnn claim:nn
    retry:n private:n rematch:n review:n accept:nwnw terms:nwnw decline:n withdraw:n open:w menu:*wnw begin:*wnww
    resign:*nnnn concede:*n dismiss:* switch:*n cancel-ask:*n cancel:*n ladder:*wwnnw stats:*www rules:*wnw set:*nww
    forget:* page:*nnw animate:*n
"""


def test_every_released_verb_keeps_its_fields_and_every_verb_has_a_handler():
    present = {f"{verb.code}:{'*' * verb.owned}{verb.fields}" for verb in tokens.VERBS.values()}
    assert present >= set(RELEASED_VERBS.split())
    assert set(registry.BUTTON_HANDLERS) == set(tokens.VERBS.values())


async def test_a_command_is_one_function_that_gets_what_it_names(tmp_path, monkeypatch):
    for table in ("SPECS", "COMMAND_HANDLERS"):
        monkeypatch.setattr(registry, table, dict(getattr(registry, table)))

    @registry.command("now", "The time", order=1, help="/now tells the time.")
    async def now(exchange, command, *, store: Store):
        await exchange.note(exchange.t.text("It is {time}.", time=store.uptime.now()))

    async with World(tmp_path / "nardbot.db") as world:
        ann = world.user("ann")
        assert (await ann.say("/now")).said == f"It is {world.now}."
        await ann.say("/help")
        assert "/now tells the time." in ann.last.text


def test_a_need_that_nothing_meets_is_found_at_start_up():
    async def handler(exchange, *, weather: complex): ...

    with pytest.raises(KeyError):
        registry.supplied(handler, {})
