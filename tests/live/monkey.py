"""Several users on both platforms who send every command and press any button, in an order that a seed decides."""

import random
import re
from collections import Counter, deque
from dataclasses import dataclass, replace

from bot.computer import Computer
from bot.engine import VARIANTS, Phase, format_play
from bot.features.all import COMMANDS
from tests.formats.samples import MATCH

from .aftermath import boards_of, check_all, open_matches, see_everything_end
from .stage import Stage

USERS = {
    "ann": {"admin": True},
    "boris": {"locale": "ru", "display": "Борис"},
    "cat": {"display": "<b>**@everyone**</b> /play 🎲🎲🎲🎲🎲🎲🎲🎲🎲🎲🎲"},
    "dov": {"display": "דב \u202eb"},
}
GROUPS = ("club", "annex")
_JUNK = ("", "x", "0", "-1", "99999999999", "@nobody", "<i>*_`", "'; DROP TABLE matches; --", "ж" * 300, "{name} %s")
_WORDS = {
    "length": ("1", "2", "3", "money", "single"),
    "dice": ("31", "6-6"),
    "position": ("6:5 5:5 / 6:5 5:5", "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"),
    "word": ("luck",),
    "name": ("Cup",),
    "start": ("20:00", "friday 20:00"),
    "zone": ("Europe/Moscow", "UTC+3"),
}
_OPENERS = (
    ("play", {}),
    ("play", {"pace": "live", "length": "3"}),
    ("play", {"length": "money"}),
    ("play", {"pace": "blitz"}),
    ("play", {"level": "easy", "length": "money"}),
    ("invite", {"opponent": "cat"}),
    ("join", {}),
    ("tournament", {"format": "knockout", "length": "single"}),
    ("tournament", {"format": "swiss", "pace": "live"}),
)
"""Commands that start something, which random options seldom do."""
_FILES = (("match.mat", MATCH.encode()), ("empty.txt", b""), ("noise.mat", bytes(range(256))))
_WAITS = (5, 61, 61, 61, 250, 250, 1800, 3600, 3600, 40 * 3600, 15 * 24 * 3600)
_ACTS = {
    "play_on": 25, "command": 20, "explore": 25, "press_new": 12, "press_old": 8, "challenge": 5, "rush": 4,
    "double_tap": 3, "flock": 4, "redeliver": 1, "wait": 2,
}  # fmt: skip


class LastingComputer(Computer):
    """Outlives the bot's restarts, and loads an engine only when it is needed."""

    async def start(self):
        pass

    async def close(self):
        pass

    async def stop(self):
        await super().close()


@dataclass(frozen=True)
class Sight:
    """A message with buttons as it once stood."""

    rig: object
    message: object
    asker: str | None
    """Who had last acted in its chat."""


class Monkey:
    def __init__(self, stage, seed, mishaps=False):
        """With `mishaps`, users also delete the bot's messages, shut it out and let it back, and requests fail."""
        self.stage, self.chance = stage, random.Random(seed)
        self.acts = _ACTS | ({"mishap": 2} if mishaps else {})
        self.done, self.story, self._answers = Counter(), deque(maxlen=25), []
        self._sights, self._codes, self._last_user, self._untried = deque(maxlen=400), ["NOSUCHCODE"], {}, []
        self._sent, self._repeatable, self.forgotten = 0, set(), set()
        stage.world.dice.script, stage.world.dice.seed = [], None
        stage.discord.chat("annex", thread_of="club")
        stage.telegram.chat("annex", "group")
        for rig in stage.rigs:
            rig.watchers.append(lambda message, rig=rig: self._see(rig, message))
            for name, settings in USERS.items():
                rig.user(name, **settings)
                self._send(rig.command, name, f"dm:{name}", "start")
        self.settle()

    def run(self, steps, checked_every=25, restarted_every=90):
        """Raises AssertionError, with the last things that were done, at the first sign of trouble."""
        try:
            for step in range(1, steps + 1):
                getattr(self, self.chance.choices(list(self.acts), self.acts.values())[0])()
                self.settle()
                check_all(self, thoroughly=step % checked_every == 0)
                if step % restarted_every == 0:
                    self.restart()
            while any(f"/{spec.name}" not in self.done for spec in COMMANDS):
                self.command()
                self.settle()
            see_everything_end(self)
        except (AssertionError, TimeoutError) as error:
            raise AssertionError("\n".join([*self.story, f"{type(error).__name__}: {error}"])) from error

    def settle(self):
        """Every request is handled, and every press and interaction is answered."""
        wait_for = self.stage.discord.wait_for
        wait_for(lambda: self.stage.world.handled >= self._sent, 120)
        wait_for(lambda: all(answer.acknowledged for answer in self._answers))
        self._answers.clear()
        self.stage.settle_in_haste()

    def command(self):
        """Each comes up once before any comes again."""
        self._untried = self._untried or self.chance.sample(COMMANDS, len(COMMANDS))
        spec, rig, (user, chat) = self._untried.pop(), self._rig(), self._someone()
        wanted = self.chance.sample(spec.options, self.chance.randint(0, min(3, len(spec.options))))
        wanted += [option for option in spec.options[:1] if option.required or self.chance.random() < 0.4]
        options = {option.name: self._value(option, rig) for option in wanted}
        self._command(rig, user, chat, spec.name, **options)

    def challenge(self):
        rig, (user, chat) = self._rig(), self._someone()
        name, options = self.chance.choice(_OPENERS)
        self._command(rig, user, chat, name, **options)

    def play_on(self):
        """What a sensible player would do, so that matches get somewhere."""
        boards = [(stored, *board) for stored in open_matches(self.stage) for board in boards_of(self.stage, stored)]
        if not (boards := [board for board in boards if _pressable(board[2])]):
            return self.challenge()
        stored, rig, message = self.chance.choice(boards)
        game = stored.match.game
        player = stored.players[game.to_act] if stored.is_live else stored.invited
        users = [name for name in USERS if player == f"{rig.name}:{rig.user(name).id}"]
        user = self._viewer(message, self.chance.choice(users or list(USERS)))
        if stored.is_live and game.phase is Phase.MOVE and self.chance.random() < 0.6:
            play = format_play(self.chance.choice(stored.match.tree.plays).steps)
            return self._command(rig, user, message.chat, "move", play=play)
        buttons = _pressable(message)
        onward = [button for button in buttons if button.style in (1, 3, "primary", "success")]
        return self._press(rig, user, message, self.chance.choice(onward or buttons))

    def explore(self):
        """Press the kind of button that has been pressed least, among the latest."""
        offered = [(sight, button) for sight in list(self._sights)[-12:] for button in _pressable(sight.message)]
        if offered:
            sight, button = min(reversed(offered), key=lambda it: self.done[_kind(it[1])] * self.chance.uniform(1, 3))
            self._press_one([sight], button=button)

    def press_new(self, times=1):
        self._press_one(list(self._sights)[-4:], times)

    def press_old(self):
        self._press_one(self._sights)

    def double_tap(self):
        self.press_new(times=2)

    def flock(self):
        """Everyone presses the same button in a group."""
        if sights := [sight for sight in list(self._sights)[-6:] if sight.message.chat in GROUPS]:
            sight = self.chance.choice(sights)
            for user in USERS:
                self._press_one([replace(sight, asker=user)], button=_pressable(sight.message)[0])

    def rush(self):
        for _ in range(5):
            self.chance.choice([self.play_on, self.play_on, self.press_new, self.command])()

    def redeliver(self):
        if (rig := self._rig()) in self._repeatable:
            self.story.append(f"{rig.name} delivers its last event again")
            rig.repeat()

    def wait(self, seconds=None):
        seconds = seconds or self.chance.choice(_WAITS)
        self.story.append(f"{seconds} s pass")
        for rig in self.stage.rigs:
            rig.advance(seconds)
        self.stage.world.now += seconds
        self.stage.run(self.stage.world.app.store.jobs.sweep())

    def restart(self):
        self.story.append("restart")
        self.done["restarts"] += 1
        self._repeatable.clear()
        self.stage.restart(self.chance.choice([60, 3600]))

    def mishap(self):
        rig, (user, chat), kind = self._rig(), self._someone(), self.chance.randrange(4)
        self.story.append(f"mishap {kind} in {rig.name} {chat}")
        self.done["mishaps"] += 1
        if kind == 0 and (messages := rig.messages(chat)):
            rig.delete(self.chance.choice(messages[-3:]))
        elif kind == 1:
            rig.inject("(send|edit)[A-Z]|(POST|PATCH) /(channels|webhooks)", 503, times=self.chance.randint(1, 3))
        elif kind == 2 and rig.name == "telegram" and rig.chat(chat).kind == "group":
            rig.migrate(chat)
        elif rig.name == "discord" and chat not in GROUPS:
            rig.user(user, dms_open=not rig.user(user).dms_open)
        elif rig.name == "discord":
            rig.chat(chat, deny=frozenset() if rig.chat(chat).deny else frozenset({"view"}))
        elif rig.chat(chat).kicked:
            rig.chat(chat, kicked=False)
        else:
            rig.remove_bot(user, chat)

    def _press_one(self, sights, times=1, button=None):
        if not sights:
            return
        sight = self.chance.choice(sights)
        rig, message = sight.rig, sight.message
        user = self._viewer(message, (self.chance.random() < 0.7 and sight.asker) or self.chance.choice(list(USERS)))
        if message.id in [shown.id for shown in rig.messages(message.chat, user)]:
            button = button or self.chance.choice(_pressable(message))
            for _ in range(times):
                self._press(rig, user, message, button)

    def _press(self, rig, user, message, button):
        self.story.append(f"{rig.name} {user} in {message.chat}: [{button.label}] {button.data} of #{message.id}")
        self.done[_kind(button)] += 1
        self.forgotten |= {(rig, user)} if _kind(button) == "[forget]" else set()
        self._last_user[rig, message.chat] = user
        self._answers.append(self._send(rig.press, user, message, button))

    def _command(self, rig, user, chat, name, /, **options):
        self.story.append(f"{rig.name} {user} in {chat}: /{name} {str(options)[:200]}")
        self.done[f"/{name}"] += 1
        self._last_user[rig, chat] = user
        result = self._send(rig.command, user, chat, name, **options)
        self._answers += [result] if rig.name == "discord" else []

    def _send(self, action, /, *arguments, **options):
        self._sent += 1
        self._repeatable.add(action.__self__)
        return action(*arguments, wait=False, **options)

    def _value(self, option, rig):
        chance = self.chance
        if option.choices:
            return chance.choice(list(option.choices))
        match option.kind:
            case "person":
                return chance.choice([*USERS, *USERS, "rigbot" if rig.name == "discord" else "rig_bot"])
            case "file":
                return chance.choice(_FILES)
            case "number":
                return chance.choice([-1, 0, 1, 2, 3, 4, 8, 1000])
            case "flag":
                return chance.random() < 0.5
        usual = self._codes[-3:] if option.name == "code" else _WORDS.get(option.name)
        return chance.choice(usual if usual and chance.random() < 0.8 else _JUNK)

    def _see(self, rig, message):
        self._codes += re.findall(r"/join (\w{12})", message.text)
        if _pressable(message):
            self._sights.append(Sight(rig, message, self._last_user.get((rig, message.chat))))

    def _rig(self):
        return self.chance.choice(self.stage.rigs)

    def _someone(self):
        user = self.chance.choice(list(USERS))
        return user, self.chance.choice([*GROUPS, GROUPS[0], f"dm:{user}", f"dm:{user}"])

    def _viewer(self, message, user):
        return message.only_for or (message.chat[3:] if message.chat.startswith("dm:") else user)


def _pressable(message):
    return [button for button in message.buttons if not button.disabled and "://" not in button.data]


def _kind(button):
    return f"[{button.data.split(':')[1]}]"


def let_loose(folder, seed, steps, *, mishaps=False, rationed=False, web=False):
    """Returns how often each command was sent and each kind of button pressed."""
    computer = LastingComputer()
    settings = {"web_url": "https://nard.example/", "web_listen": "127.0.0.1:0"} if web else {}
    with Stage(folder, computer, rationed, **settings) as stage:
        try:
            # The first loading may have to compile, which is not the stuck match that is looked for.
            stage.thread.run(computer.status(VARIANTS["nard"], 600), timeout=None)
            monkey = Monkey(stage, seed, mishaps)
            monkey.run(steps)
        finally:
            stage.run(computer.stop())
            stage.world.errors.clear()
            stage.stop()
            for rig in stage.rigs:
                stage.excuse(rig)
    return monkey.done
