"""The monkey at the home: two players who may queue, invite, play, read and analyse, from the same links as anyone."""

import itertools
import re
from typing import ClassVar

from bot.features.match.actions import queries

from .runner import DEVICES, Scene, Tab

_LOOK_MS = 3200
_EDITS = "tapAnalysis", "tapAnalysis", "dragAnalysis", "dragAnalysis", "chooseTool", "chooseOption"


class HomeTab(Tab):
    script = "home_page.js"
    gestures: ClassVar = Tab.gestures | {"pressAnything": 25, "followLink": 8, "goBack": 6}

    def __init__(self, monkey, user):
        super().__init__(monkey, user.person.name)
        self.user = user

    async def check(self):
        site = self.monkey.site
        await site.settle()
        await self.call("act", names=["nothing"], afterMs=_LOOK_MS, news=True, chance=1)
        shown = await self.call("settle", news=False)
        assert shown["hasWayOut"], f"{self.name} cannot get home from {self.page.url}"
        assert not shown["overflows"], f"{self.page.url} is wider than {self.name}'s window"
        if analysis := shown["analysis"]:
            self.monkey.tally["analyses checked"] += 1
            kept = [[side["counts"] for side in setup["sides"]] for setup in analysis["kept"]]
            assert analysis["counts"] in kept, f"a reload would not bring back {self.name}'s checkers: {analysis}"
            assert analysis["verdict"], f"{self.name} is told nothing of the position"
        if shown["cards"] is not None and not shown["isHidden"]:
            self.monkey.tally["homes checked"] += 1
            found = await queries.open_of(site.app.store.reader, self.user.id)
            expected = {f"match {stored.id}": stored.awaits(stored.seat_of(self.user.id)) for stored in found}
            assert dict(shown["cards"]) == expected, f"{self.name}'s home is out of date"
            awaited = [is_awaited for _, is_awaited in shown["cards"]]
            assert awaited == sorted(awaited, reverse=True), "a match that waits for its player is not first"


class HomeScene(Scene):
    async def begin(self):
        site, number = self.site, self.monkey.tally["steps"]
        site.dice.script, site.dice.seed = [], str(self.chance.random())
        for user in (site.user(f"{name}{number}") for name in ("ann", "bob")):
            link = re.search(r"http\S+", (await user.say("/home")).said)[0]
            self.tabs.append(
                await HomeTab(self.monkey, user).open(self.chance.choice(DEVICES), reduced_motion="reduce")
            )
            await self.tabs[-1].go(link)

    def events(self):
        tab = self.chance.choice(self.tabs)
        return super().events() | {
            "chat": (4, self._use_the_chat),
            "reload": (2, tab.go),
            "analyse": (10, lambda: tab.act(*self.chance.choices(_EDITS, k=self.chance.choice((1, 2, 4))))),
        }

    async def _use_the_chat(self):
        await self.chance.choice(self.tabs).user.dm.say(self.chance.choice(("/join", "/join nard", "/play easy")))
        await self.monkey.after_change()


def home_scenes(chance):
    return itertools.repeat(HomeScene)
