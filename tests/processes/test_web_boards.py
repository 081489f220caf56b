"""Two players' web boards on two processes."""

import aiohttp
import pytest

from tests.adapters.web.site import Site
from tests.adapters.web.sockets import Socket

pytestmark = pytest.mark.postgres


async def until(page, holds):
    while not holds():
        await page.hear()


async def test_moves_presence_phrases_and_a_rematch_cross_from_one_process_to_another(tmp_path, unpainted):
    first, second = Site(tmp_path / "nardbot.db"), Site(tmp_path / "nardbot.db")
    second.platforms = first.platforms
    async with first, second, aiohttp.ClientSession(first.origin) as one, aiohttp.ClientSession(second.origin) as other:
        await first.start()
        tokens = []
        for user in first.ann, first.bob:
            async with other.post("/sign-in", json={"link": (await first.link(user)).partition("link=")[2]}) as answer:
                tokens.append((await answer.json())["token"])
        ann, bob = await Socket.open(one, tokens[0]), await Socket.open(other, tokens[1])
        await until(ann, lambda: ann.parts["present"] == [True, True])

        await ann.order("done", steps=[[8, 5], [6, 5]])
        await until(bob, lambda: "Roll" in bob.labels)
        await bob.order("say", phrase="nice")
        await until(ann, lambda: "phrases" in ann.parts)

        await bob.order("concede")
        await until(ann, lambda: "Rematch" in ann.labels)
        await ann.press("Rematch")
        await until(bob, lambda: "Accept the rematch" in bob.labels)
        await bob.press("Accept the rematch")
        await until(ann, lambda: "nextMatch" in ann.parts)
        assert ann.parts["nextMatch"] == bob.parts["nextMatch"]
