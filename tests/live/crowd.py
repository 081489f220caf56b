"""Many pairs of players on a stand-in, who play random moves and then a rematch, for as long as they are let."""

import asyncio
import random
import time
from dataclasses import dataclass

from tests.chatrig.seen import Button, Message, Result

from .reading import next_button, seat_to_act


@dataclass(eq=False)
class Pair:
    chat: str
    players: tuple[str, ...]
    """One player alone faces the computer."""
    board: Message | None = None
    tap: "Tap | None" = None
    """The tap whose board has not come yet."""


@dataclass
class Tap:
    label: str
    result: Result
    board_seconds: float | None = None


class Crowd:
    """Its coroutines run on the stand-in's own loop: call them with `rig.run` or `rig.start`."""

    def __init__(self, rig, seed=1, doubling=0.0, passing=0.5, name="table"):
        """`doubling` is the share of chances to double that are used, and `passing` that of doubles that are passed."""
        self.rig, self.name, self.chance = rig, name, random.Random(seed)
        self.doubling, self.passing = doubling, passing
        self.pairs, self.taps = {}, []
        self.before_tap = lambda pair, button: None
        self.on_board = lambda message: None
        self._ready, self._woken = {}, asyncio.Event()
        rig.watchers.append(self._see)

    async def seat(self, count, per_second=50, **options):
        """Start this many matches, each in a chat of its own. With a `level` they are against the computer."""
        new = []
        for number in range(len(self.pairs), len(self.pairs) + count):
            chat = f"{self.name}{number}"
            players = (f"{chat}w", f"{chat}b")
            pair = Pair(f"dm:{players[0]}", players[:1]) if "level" in options else Pair(chat, players)
            self.pairs[pair.chat] = pair
            new.append(pair)
            self.rig.command(players[0], pair.chat, "play", wait=False, **options)
            await asyncio.sleep(1 / per_second)
        for pair in new:
            await self._until(lambda pair=pair: pair.chat in self._ready)
            if pair.board.button("Accept"):
                self.tap(pair)
                await asyncio.sleep(1 / per_second)
        await self._until(lambda: all(pair.chat in self._ready for pair in new))

    async def play(self, count, at_once=1):
        """Make this many taps, each as soon as fewer than `at_once` are waiting for their boards."""
        for _ in range(count):
            await self._until(lambda: len(self._ready) > max(0, len(self.pairs) - at_once))
            self.tap(self._longest_ready())
        await self.settle()

    async def play_at(self, per_second, seconds, impatient=False):
        """Tap at random moments at this mean rate, however the bot keeps up. Returns how many found no board ready.

        If `impatient`, those are made all the same, on a board that is behind.
        """
        due = time.monotonic()
        end, missed = due + seconds, 0
        while (due := due + self.chance.expovariate(per_second)) < end:
            await asyncio.sleep(due - time.monotonic())
            if self._ready:
                self.tap(self._longest_ready())
            else:
                missed += 1
                if impatient and (behind := [pair for pair in self.pairs.values() if pair.tap]):
                    self.tap(self.chance.choice(behind))
        return missed

    async def finish(self):
        """Play each match to its end."""
        for pair in self.pairs.values():
            while not pair.board.button("Rematch"):
                self.tap(pair)
                await self._until(lambda pair=pair: pair.chat in self._ready)

    async def settle(self, timeout=60):
        await self._until(lambda: len(self._ready) == len(self.pairs), timeout)

    async def look_again(self):
        """Give up on unanswered taps, as players do after a crash, and go on from the boards in the chats."""
        for pair in self.pairs.values():
            pair.tap = None
            self._see(pair.board)

    def tap(self, pair):
        self._ready.pop(pair.chat, None)
        seat, button = self._choice(pair.board)
        self.before_tap(pair, button)
        self.taps.append(Tap(button.label, self.rig.press(pair.players[seat], pair.board, button, wait=False)))
        pair.tap = pair.tap or self.taps[-1]

    def _choice(self, board) -> tuple[int, Button]:
        if button := board.button("Accept"):
            return 1, button
        if button := board.button("Rematch"):
            return 0, button
        for label, share in (("Double", self.doubling), ("Pass (", self.passing)):
            if board.button(label) and self.chance.random() < share:
                return seat_to_act(board), board.button(label)
        return seat_to_act(board), next_button(board, self.chance)

    def _longest_ready(self):
        return next(iter(self._ready.values()))

    def _see(self, message):
        pair = self.pairs.get(message.chat)
        is_board = message.image or message.button("Accept")
        if pair is None or not is_board or message.only_for or (pair.board and message.id < pair.board.id):
            return
        pair.board = message
        self.on_board(message)
        if pair.tap:
            pair.tap.board_seconds, pair.tap = time.monotonic() - pair.tap.result.started, None
        if seat_to_act(message) is not None or message.button("Accept") or message.button("Rematch"):
            self._ready[pair.chat] = pair
        else:
            self._ready.pop(pair.chat, None)
        self._woken.set()

    async def _until(self, condition, timeout=60):
        try:
            async with asyncio.timeout(timeout):
                while not condition():
                    self._woken.clear()
                    await self._woken.wait()
        except TimeoutError:
            stuck = [f"{pair.tap}\n{pair.board}" for pair in self.pairs.values() if pair.chat not in self._ready]
            raise TimeoutError(f"{len(stuck)} boards did not come, among them:\n" + "\n\n".join(stuck[:3])) from None
