"""The monkey at a guest's match: from the link's form, through rematches, to a new link for the seat."""

import re
from functools import partial
from types import SimpleNamespace

from bot.engine import VARIANTS

from .boards import ENDINGS, BoardTab, MatchScene
from .runner import DEVICES

NAMES = "Gus", "<img src=x>", "نیلوفر", "/resign @ann", "🎲" * 20


class GuestScene(MatchScene):
    """An inviter in their private chat and on their board, and a guest on theirs."""

    async def begin(self):
        site, chance = self.site, self.chance
        self.monkey.story.append(f"[a guest at {self.game} {self.terms}]")
        site.dice.script, site.dice.seed = [], str(chance.random())
        inviter = site.user(f"ann{self.monkey.tally['steps']}", chance.choice(("discord", "telegram"))).dm
        self.players = [inviter]
        await inviter.say(f"/invite {self.game} {self.terms}")
        guest = SimpleNamespace(id=None, person=SimpleNamespace(name="Guest"))
        self.guest_tab = await BoardTab(self.monkey, guest).open(chance.choice(DEVICES))
        await self._take_seat(chance.choice(NAMES))
        guest.id = (await site.stored()).players[1]
        link = await site.link(inviter)
        await site.set_position(chance.choice(ENDINGS), (2, 1))
        self.tabs = [await BoardTab(self.monkey, inviter).open(chance.choice(DEVICES)), self.guest_tab]
        await self.monkey.after_change()
        await self.tabs[0].go(link)
        await self.guest_tab.go()

    async def _take_seat(self, name=None):
        """Open a new link, perhaps reload it, and send its form once or twice."""
        page, inviter = self.guest_tab.page, self.players[0]
        await inviter.press("Guest link")
        self.link = re.search(r"http\S+", inviter.last.text)[0]
        await page.goto("about:blank")
        await page.goto(self.link)
        if self.chance.random() < 0.5:
            await page.reload()
        if name:
            await page.get_by_label("Your name").fill(name)
        await page.locator(".welcome button").click(click_count=self.chance.choice((1, 2)))
        await page.wait_for_url(re.compile("board="))
        await self.site.settle()

    async def _move_seat(self):
        if any("Guest link" in message.labels for message in self.players[0].messages):
            await self._take_seat()
            await self.guest_tab.go()

    async def _reopen_link(self):
        await self.guest_tab.page.goto("about:blank")
        await self.guest_tab.go(self.link)

    def events(self):
        return super().events() | {
            "chat": (8, partial(self._use_the_chat, self.players[0])),
            "reopen the link": (4, self._reopen_link),
            "new link": (4, self._move_seat),
        }

    async def after_change(self):
        await super().after_change()
        assert self.stored.friendly, "a guest's match is rated"


def guest_scenes(chance):
    """For ever, in any game."""
    while True:
        yield partial(GuestScene, game=chance.choice([*VARIANTS]), terms=chance.choice(("", "", "5", "3 blitz")))
