"""A seeded monkey in a real Chromium: any gesture on any page at any moment, and a check after each step.

It knows no page. To let it loose on a new kind, subclass `Tab` with that page's script, gestures and check, and write a
`Scene` that opens such tabs; `boards.py` does both for matches.
"""

import asyncio
from collections import Counter, deque
from pathlib import Path
from random import Random
from typing import ClassVar

from playwright.async_api import Error as BrowserError

from tests.adapters.web.hands import DESKTOP, ON_ITS_SIDE, PHONE, SMALL_PHONE

DEVICES = DESKTOP, PHONE, SMALL_PHONE, ON_ITS_SIDE
KEYS = "Tab", "Shift+Tab", "Enter", "Space", "Escape", "ArrowLeft", "ArrowDown"
PAUSES_MS = 0, 0, 60, 200, 500, 900, 2500
"""Of the page's own time before a gesture, so that it lands inside guards and animations as well as after them."""


class Tab:
    """One person's page, in a browser of their own."""

    script = ""
    """A file beside this one, which adds to `any_page.js`."""
    gestures: ClassVar = {"tapAnywhere": 4, "dragAnywhere": 3, "lift": 1, "pressAnything": 10, "hideOrShow": 1}
    """The names in `monkey.gestures`, with their weights."""

    def __init__(self, monkey, name):
        self.monkey, self.name = monkey, name
        self.is_behind = True
        """Whether the server may have news for it."""
        self.is_touched = True
        """Whether anything has happened in it since it was last checked."""

    async def open(self, device, **options):
        self.device = device
        self.context = await self.monkey.browser.new_context(**device, **options)
        self.page = await self.context.new_page()
        self.page.on("pageerror", lambda error: self.monkey.faults.append(f"{self.name}: {error.stack or error}"))
        for script in "any_page.js", self.script:
            await self.page.add_init_script(path=Path(__file__).with_name(script))
        return self

    async def go(self, address=None):
        """Open an address, or reload."""
        await (self.page.goto(address) if address else self.page.reload())
        self.is_behind = self.is_touched = True
        await self.call("settle", news=False)

    async def call(self, method, **arguments):
        try:
            report = await self.page.evaluate(f"(arguments_) => monkey.{method}(arguments_)", arguments)
        except BrowserError as error:
            raise AssertionError(f"{self.name} at {self.page.url}, in {method} {arguments}: {error}") from error
        self.monkey.story.extend(f"{self.name}: {doing}" for doing in report["doings"])
        self.monkey.faults += [f"{self.name}: {fault}" for fault in report["faults"]]
        for sent in report["sent"]:
            self.monkey.story.append(f"{self.name} sends {sent['order']}")
            self.monkey.tally[f"order {sent['order']['do']}"] += 1
            self.note_order(sent)
        # A page whose clock is paused looks every second, for as long as the bot's time stands still.
        if any(method != "settle" or sent["order"]["do"] != "look" for sent in report["sent"]):
            await self.monkey.after_change()
        return report.get("shown")

    async def act(self, *names):
        """Make these gestures in one breath."""
        chance, news = self.monkey.chance, self.is_behind
        self.is_behind, self.is_touched = False, True
        pause, seed = chance.choice(PAUSES_MS), chance.randrange(1, 2**31 - 1)
        await self.call("act", names=names, afterMs=pause, news=news, chance=seed)

    async def act_at_random(self):
        chance = self.monkey.chance
        await self.act(*chance.choices([*self.gestures], [*self.gestures.values()], k=chance.choice((1, 1, 1, 2, 3))))

    async def use_real_input(self):
        """The browser's own key, touch or mouse, which costs a frame or more. The others are dispatched in the page."""
        chance, size, way = self.monkey.chance, self.device["viewport"], self.monkey.chance.random()
        start, end = ((chance.uniform(0, size["width"]), chance.uniform(0, size["height"])) for _ in range(2))
        await self.act("lift")
        if way < 0.6:
            self.monkey.story.append(f"{self.name}: key {(key := chance.choice(KEYS))}")
            await self.page.keyboard.press(key)
        elif self.device.get("has_touch"):
            self.monkey.story.append(f"{self.name}: touch {start}")
            await self.page.touchscreen.tap(*start)
        else:
            self.monkey.story.append(f"{self.name}: mouse {start} to {end}")
            await self.page.mouse.move(*start)
            await self.page.mouse.down()
            await self.page.mouse.move(*end)
            await self.page.mouse.up()
        await self.act("nothing")

    async def settle(self):
        news, self.is_behind, self.is_touched = self.is_behind, False, False
        self.shown = await self.call("settle", news=news)

    def note_order(self, sent):
        """Hears of each order that the page sends, with what it showed at that moment."""

    async def check(self):
        """Raises AssertionError unless `shown` agrees with the server, and lets its user do what is theirs to do."""
        raise NotImplementedError


class Scene:
    """Some people at some pages, for a while."""

    def __init__(self, monkey):
        self.monkey, self.site, self.chance = monkey, monkey.site, monkey.chance
        self.tabs = []

    async def begin(self):
        """Set the bot up, and open `tabs`."""
        raise NotImplementedError

    async def after_change(self):
        """Called whenever the server may have changed, once it has finished."""

    async def is_over(self):
        return False

    def events(self):
        """What may happen next, each with its weight."""
        tab = self.chance.choice(self.tabs)
        return {
            "gesture": (40, tab.act_at_random),
            "real input": (3, tab.use_real_input),
            "cut": (1, lambda: tab.act("cut")),
            "reload": (0.5, tab.go),
            "restart": (0.15, self.restart),
        }

    async def restart(self):
        for tab in self.tabs:
            await tab.page.evaluate("monkey.expectReconnect()")
        await self.site.restart(down_for=self.chance.choice((1, 100)))
        await self.monkey.after_change()


class Monkey:
    def __init__(self, browser, site, seed):
        self.browser, self.site, self.chance = browser, site, Random(seed)
        self.story, self.faults, self.tally = deque(maxlen=40), [], Counter()
        self.findings = {}
        """Each kind of fault, with the way to it. The run goes on after one that leaves the pages usable."""
        self.scene = None

    async def run(self, scenes, steps, scene_steps):
        """Go through the scenes in turn. Raises AssertionError with each fault, and the things done before it."""
        try:
            while self.tally["steps"] < steps:
                await self._play(next(scenes)(self), min(scene_steps, steps - self.tally["steps"]))
        except AssertionError as error:
            self.find(str(error))
        assert not self.findings, "\n\n".join(self.findings.values())
        return self.tally

    def find(self, fault):
        self.findings.setdefault(fault, "\n".join([*self.story, f"Step {self.tally['steps']}: {fault}"]))

    async def _play(self, scene, steps):
        self.scene = scene
        try:
            await scene.begin()
            for _ in range(steps):
                await self._step()
                if await scene.is_over():
                    break
        finally:
            for tab in scene.tabs:
                await tab.context.close()

    async def _step(self):
        """One to three events, with no wait for any page to come to rest, and then the check."""
        self.tally["steps"] += 1
        for _ in range(self.chance.choice((1, 1, 2, 3))):
            events = self.scene.events()
            (name,) = self.chance.choices([*events], [weight for weight, _ in events.values()])
            self.story.append(f"[{name}]")
            self.tally[name] += 1
            await events[name][1]()
        await self.check()

    async def after_change(self):
        await self.site.settle()
        await self.scene.after_change()
        for tab in self.scene.tabs:
            tab.is_behind = True

    async def check(self):
        changed = set()
        # A page that comes to rest may send something, which is news to the others.
        while not self.faults and (tabs := [tab for tab in self.scene.tabs if tab.is_behind or tab.is_touched]):
            changed.update(tabs)
            await asyncio.gather(*(tab.settle() for tab in tabs))
        assert not self.faults + self.site.errors, "\n".join(dict.fromkeys(self.faults + self.site.errors))
        for tab in self.scene.tabs:
            if tab in changed:
                await tab.check()
