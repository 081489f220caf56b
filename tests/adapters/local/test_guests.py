"""A host with no token plays a guest: the local page on one port, and the public address on another."""

import asyncio
import re

import aiohttp

from bot.config import Settings
from bot.core import profiles
from bot.features.match.actions import sign_ins
from tests.adapters.web.sockets import Socket, said
from tests.adapters.web.test_guests import Guest, bear_off
from tests.patience import PATIENCE
from tests.ports import free_port

from .site import Site
from .test_server import Page


class SiteWithAddress(Site):
    def __init__(self, database):
        super().__init__(database)
        listen, settings = f"127.0.0.1:{free_port()}", self.world.settings
        self.public = f"http://{listen}"
        self.world.platforms = {}
        self.world.settings = Settings(
            database=settings.database, secret_file=settings.secret_file, web_url=self.public, web_listen=listen
        )

    async def __aenter__(self):
        await super().__aenter__()
        (self.web,) = self.world.app.platform_adapters()
        self._serving = asyncio.create_task(self.web.run())
        await asyncio.wait_for(self.web.listening.wait(), PATIENCE)
        return self

    async def __aexit__(self, *error):
        await self.web.close()
        await self._serving
        await super().__aexit__(*error)


async def test_a_guest_plays_a_host_with_no_token_and_cannot_reach_their_page(tmp_path, unpainted):
    async def with_key(request, send):
        request.url = request.url.update_query(key=site.key)
        return await send(request)

    async def hosts_board(match):
        board = Socket(await own.ws_connect("/rooms/solo/board", headers=page.ours), "")
        await board.socket.send_json({"match": match})
        await board.hear()
        return board

    async with (
        SiteWithAddress(tmp_path / "nardbot.db") as site,
        aiohttp.ClientSession(site.origin, middlewares=[with_key]) as own,
        aiohttp.ClientSession(site.public) as public,
    ):
        page, world = Page(site, own), site.world
        await page.act("solo/say", text="/play")
        await page.press("solo", "Invite a friend")
        assert "Press Guest link" in await page.last_words("solo")
        await page.press("solo", "Guest link")
        gus = Guest(public, re.search(rf"{site.public}/#guest=(\w+)", await page.last_words("solo"))[1])
        await gus.sit()
        host = await hosts_board(1)
        assert host.state["seats"] == [0]
        assert not await host.order("done", steps=[[8, 5], [6, 5]])
        assert await host.order("roll", seat=1)

        await site.restart()
        await page.act("solo/greet")
        guest = await gus.board()
        await bear_off(world, guest, 1)
        assert said(guest.state["result"]["headline"]) == "You win!"
        assert not await (await hosts_board(1)).press("Rematch")
        assert not await guest.press("Accept the rematch")
        assert (await hosts_board(2)).state["seats"] == [0]

        for path in "/rooms/solo", "/rooms/solo/board", "/rooms/solo/words", "/page/main.js":
            async with public.get(path, params={"key": site.key}) as response:
                assert response.status == 404
        store = world.app.store
        link = await sign_ins.new_link(store, await profiles.stored_profile(store, "local:solo"), 2)
        for token in site.key, (await sign_ins.trade_link(store, link))[0]:
            assert "not signed in" in (await Socket.open(public, token, 2)).close_reason
