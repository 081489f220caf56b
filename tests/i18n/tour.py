"""A tour of the whole bot. `python -m tests.i18n.tour ru` prints it, for reading a catalogue in its screens.

It presses buttons by their verbs, never by their labels, and takes in a new command or menu by itself.
"""

import asyncio
import re
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from random import Random
from unittest import mock

from bot.core.clocks import DAY, HOUR
from bot.core.people import Chat, Person
from bot.engine import VARIANTS
from bot.features.all import COMMANDS
from bot.i18n.language import Language, in_context
from bot.i18n.text import plain
from bot.messaging.screen import Screen
from tests.features.coach.helpers import MATCH, Coach, upload
from tests.world import Answer, MemoryPlatform, Message, User, World, tap_at_random

from .catalogue import forms, source_messages

# These end or change what the rest of the tour needs, or take a child process.
_LEFT_ALONE = {
    "upload-delete",
    "forget",
    "forget-warned",
    "concede-at",
    "cancel-shown",
    "t-act",
    "t-quit",
    "t-start",
    "t-leave",
    "animate",
    "speak",
    "begin",
    "rollout",
}
_PRESSES = {"rules": 150, "set": 12, "club-set": 8, "t-menu": 8, "t-choose": 8, "t-ask": 8, "menu": 8, "errors": 8}
_PRESSES |= {"hint-at": 1, "from": 1, "copy-id": 1, "ask-group": 1}  # Each leads to more hints, which are slow.
_USUAL_PRESSES = 4
_DRAWINGS = (
    "bot.features.match.screens.board.draw_board",
    "bot.features.home.commands.draw_rating_graph",
    "bot.features.coach.screens.review.draw_chances_graph",
    "bot.features.coach.screens.progress.draw_progress_graph",
    "renderer.brackets.draw_bracket",
    "renderer.standings.draw_standings",
)


def verb_of(button):
    return button.token.split(":")[1]


class Tour:
    def __init__(self, world, code):
        self.world, self.code = world, code
        self.shown = []
        """Each screen, note and toast, with what was done just before."""
        self._doing, self._pressed, self._counts = "", set(), Counter()

    def user(self, name, group="club", platform="discord"):
        person = Person(f"{platform}:{int(name, 36)}", name.capitalize(), name, self.code)
        return User(self.world, person, Chat(platform, group, group))

    def see(self, kind, screen):
        if screen.text:
            self.shown.append((self._doing, kind, screen))

    async def say(self, user, text, **more):
        self._doing = text
        await user.say(text, **more)

    async def press(self, user, verb, field=""):
        """The newest button with this verb."""
        message, button = next(
            (message, button)
            for message in reversed(user.messages)
            for button in message.buttons
            if verb_of(button) == verb and button.token.endswith(field)
        )
        self._doing = f"[{button.label}]"
        await user.press(message=message, token=button.token)

    async def explore(self, user, text=None, **more):
        """Send a command, and press what its answers offer, a few of each verb."""
        start = len(self.shown)
        if text:
            await self.say(user, text, **more)
        waiting = [user.last.screen] if user.messages and not text else []
        while waiting := waiting + [screen for _, _, screen in self.shown[start:] if not screen.turn]:
            start = len(self.shown)
            menu = Message("menu", user.chat, waiting.pop(0), [])
            for button in menu.buttons:
                verb = verb_of(button)
                if verb in _LEFT_ALONE or ":language:" in button.token or button.token in self._pressed:
                    continue
                if self._counts[verb] < _PRESSES.get(verb, _USUAL_PRESSES):
                    self._pressed.add(button.token)
                    self._counts[verb] += 1
                    self._doing = f"[{button.label}]"
                    user.platform.messages[menu.id] = menu  # as it was before the last press replaced it
                    await user.press(message=menu, token=button.token)

    async def play(self, users, taps=10_000):
        self._doing, random = "(play)", Random(7)
        for _ in range(taps):
            if not await tap_at_random(users, random):
                return

    async def wait(self, *stretches):
        self._doing = "(time passes)"
        for seconds in stretches:
            await self.world.wait(seconds)
            await self.world.wait(2)


async def _commands(tour):
    """With nothing played yet, and with words that mean nothing."""
    admin = tour.user("ann", "empty")
    admin.platform.admins.add(admin.id)
    for user in admin.dm, admin:
        for spec in COMMANDS:
            await tour.say(user, f"/{spec.name} zzz")
            await tour.explore(user, f"/{spec.name}")


async def _games(tour):
    for name in VARIANTS:
        users = ann, ben = tour.user("ann", name), tour.user("ben", name)
        await tour.say(ann, f"/play {name} single", other=ben)
        await tour.press(ben, "accept")
        await tour.play(users, taps=12)
        await tour.world.set_position("6:2 5:1 2:1 / 6:2 5:1 2:1" if name == "nard" else "8:1 5:2 / 6:9 5:6", (6, 5))
        await tour.play(users)
    await tour.press(ann, "rematch")


async def _match(tour):
    users = ann, ben = tour.user("ann"), tour.user("ben")
    await tour.say(ann, "/play backgammon 3 relaxed", other=ben)
    await tour.press(ben, "accept")
    await tour.world.set_position("bar:1 13:3 6:5 / 6:5 3:1 2:2", (3, 2))
    for text in "/move 13/8", "/move 6/off", "/move bar/23", "/hint", "/fair", "/games", "/move bar/22* 13/11":
        await tour.say(ann, text)
    await tour.press(ben, "double")
    await tour.press(ann, "stakes")
    await tour.press(ann, "take")
    await tour.explore(ann, "/resign")
    await tour.wait(DAY + HOUR, DAY)
    await tour.say(ben, "/resign")
    await tour.press(ben, "concede-at")
    await tour.say(ann, "/play money clock", other=ben)
    await tour.press(ben, "accept")
    await tour.play(users, taps=30)
    await tour.wait(HOUR)
    for text in "/stats", "/leaderboard", "/history", "/fair", "/export":
        await tour.explore(ann, text)
    await tour.say(ann, "/report 5-3", other=ben)
    await tour.press(ben, "report-yes")
    await tour.say(ann, "/report 5-0", other=ben)
    await tour.say(ben, "/report")
    await tour.press(ben, "report-no")
    await tour.explore(ann, "/block", other=ben)


async def _coach(tour):
    cat = tour.user("cat", platform="telegram").dm
    await tour.say(cat, "/hint 24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5 31")
    await tour.say(cat, "/hint 6:2 3:2 / 6:3 4:2")
    await tour.say(cat, "/review", upload=upload(MATCH % (2, 22)))
    await tour.world.until(lambda: any(verb_of(button) == "errors" for button in cat.last.buttons))
    await tour.explore(cat)
    await tour.explore(cat, "/progress")
    await tour.explore(cat, "/puzzle")
    await tour.say(cat, "/learn long")
    await tour.play([cat], taps=25)
    await tour.say(cat, "/play tavla easy")
    await tour.play([cat], taps=10)


async def _tournaments(tour):
    for words in (
        "knockout consolation 3",
        "swiss 2 rounds long",
        "round robin friday 20:00 weekly",
        "league 2 divisions",
    ):
        users = [tour.user(name, words.split()[0]) for name in ("dan", "eve", "fay", "gus", "hal")]
        await tour.say(users[0], f"/tournament {words}")
        if "20:00" in words:
            await tour.press(users[0], "td-post")
        for user in users:
            await tour.press(user, "t-join")
        await tour.press(users[0], "t-start")
        await tour.explore(users[0], "/tournament")
        await tour.wait(*[HOUR // 4] * 6)


async def take_tour(code, folder):
    """What was shown, and the templates that were used for it."""
    used, translated, receive = set(), Language._translated, MemoryPlatform._receive

    def translating(t, template):
        used.add(in_context(template))
        return translated(t, template)

    def receiving(platform, chat, screen):
        tour.see("message", screen)
        receive(platform, chat, screen)

    async def noting(answer, text):
        tour.see("note", Screen(text))

    async def confirming(answer, text, link=None):
        tour.see("toast", Screen(text))

    async def on_the_spot(call, arguments):
        return call(*arguments)

    with ExitStack() as patches:
        for owner, name, stand_in in (
            (Language, "_translated", translating),
            (MemoryPlatform, "_receive", receiving),
            (Answer, "note", noting),
            (Answer, "confirm", confirming),
        ):
            patches.enter_context(mock.patch.object(owner, name, stand_in))
        patches.enter_context(mock.patch("bot.core.child_jobs._in_child", on_the_spot))
        for drawing in _DRAWINGS:
            patches.enter_context(mock.patch(drawing, lambda *_: b""))
        world = World(folder / f"{code}.db", Coach())
        tour = Tour(world, code)
        async with world:
            for part in _games, _match, _coach, _tournaments, _commands:
                await part(tour)
    return tour.shown, used


def print_tour(shown, used):
    """Lines that differ from earlier ones only in their numbers are left out."""
    seen = set()

    def is_new(line):
        shape = re.sub(r"[0-9→/*(). ]+|Ann|Ben|[⚪⚫]", "", line)
        return shape not in seen and not seen.add(shape)

    for doing, kind, screen in shown:
        rows = [" ".join(f"[{button.label}]" for button in row) for row in screen.rows]
        scene = screen.picture and screen.picture.scene
        drawn = [
            f"(picture) {words!r}" for words in ((scene.title, scene.note, scene.banner) if scene else ()) if words
        ]
        if fresh := [line for line in (*plain(screen.text).splitlines(), *rows, *drawn) if is_new(line)]:
            print(f"\n> {doing}" + (f" ({kind})" if kind != "message" else ""), *fresh, sep="\n")
    unseen = [each for each in source_messages() if each.id and (each.context, forms(each.id)[0]) not in used]
    print(f"\nNot on the tour: {sum(not each.pluralizable for each in unseen)} messages. Read those in the catalogue.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_tour(*asyncio.run(take_tour(sys.argv[1], Path(scratch))))
