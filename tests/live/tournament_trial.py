"""A 16-player Swiss on Discord and a 9-player knockout on Telegram, played from outside while the bot is killed."""

import random
import re
import signal
import time
from collections import Counter, defaultdict
from itertools import pairwise

from tests.postgres import database_for, query

from .reading import next_button

CHAT = "club"
_TAP_AGAIN_SECONDS = 10


class Field:
    """One tournament's players, who tap whatever board waits for them."""

    def __init__(self, rig, format, size, turns, chance, chat=CHAT):
        """After `turns` a player doubles and the other passes. With None, games are played out."""
        self.rig, self.format, self.turns, self.chance = rig, format, turns, chance
        self.chat, self.players = chat, [f"{format}{number}" for number in range(size)]
        self.taps, self._tapped = 0, {}
        self.cut_off, self._latest = set(), {}
        """Each room's last press before a kill."""

    def start(self):
        rig, director = self.rig, self.players[0]
        for player in self.players if rig.name == "telegram" else ():
            rig.command(player, f"dm:{player}", "start")
        name = '"Trial"' if rig.name == "telegram" else "Trial"
        rig.command(director, self.chat, "tournament", format=self.format, name=name)
        sign_up = rig.see(self.chat, "Trial", "Join")
        for player in self.players:
            rig.press(player, sign_up, "Join")
        rig.press(director, sign_up, "Start")

    @property
    def rooms(self):
        if self.rig.name == "discord":
            return [thread.name for thread in self.rig.threads(self.chat)]
        return [f"dm:{player}" for player in self.players]

    @property
    def announcement(self):
        """The poster also names the champion, once it has been edited for the last time."""
        found = [each for each in self.rig.messages(self.chat) if "champion" in each.text and not each.edits]
        return found[0] if found else None

    def tap(self):
        for room in self.rooms:
            board = next((each for each in reversed(self.rig.messages(room)) if each.image), None)
            shown = board and (board.id, board.edits)
            last, at = self._tapped.get(room, (None, 0))
            if (
                board
                and (last != shown or time.monotonic() - at > _TAP_AGAIN_SECONDS)
                and (button := self._choice(board))
            ):
                self._tapped[room] = shown, time.monotonic()
                self._latest[room] = self.rig.press(self._player(room, board), board, button, wait=False).event
                self.taps += 1

    def tap_again(self):
        """As players do after a crash."""
        self._tapped.clear()
        self.cut_off |= set(self._latest.values())

    def _choice(self, board):
        if not (board.button("Done") or board.button("Roll") or board.button("Take")):
            return None
        double = board.button("Double")
        if double and self.turns is not None and int(double.data.split(":")[3]) > self.turns:
            return double
        return board.button("Pass (") or next_button(board, self.chance)

    def _player(self, room, board):
        if room.startswith("dm:"):
            return room[3:]
        named = re.search(r"▶ [⚪⚫] (?:<@(\d+)>|@?(\w+))", board.text)
        return self.rig.users_by_id[named[1]].name if named[1] else named[2]


class TournamentTrial:
    """Any check that fails raises AssertionError."""

    def __init__(self, bot, database, seed=1, turns=1):
        self.bot, self.database, self.chance = bot, database_for(database), random.Random(seed)
        discord, telegram = bot.rigs
        self.fields = [
            Field(discord, "swiss", 16, turns, self.chance),
            Field(telegram, "knockout", 9, turns, self.chance),
        ]
        self.found = Counter()

    def run(self, kill_after, seconds=300):
        """Kill the bot as soon as the Swiss has each of these numbers of finished matches. A round has 8."""
        kills, until = sorted(kill_after), time.monotonic() + seconds
        for field in reversed(self.fields):
            field.start()
        while not all(field.announcement for field in self.fields):
            assert time.monotonic() < until, self.bot.log[-2000:]
            ((finished,),) = self._query("SELECT count(ended_at) FROM matches WHERE chat LIKE 'discord:%'")
            if kills and finished >= kills[0]:
                kills.pop(0)
                self._kill()
            for field in self.fields:
                field.tap()
            time.sleep(0.03)
        assert self.bot.stop() == 0
        self._check()

    def _kill(self):
        self.bot.stop(signal.SIGKILL)
        self.found["kills"] += 1
        live = dict(
            self._query("SELECT chat LIKE 'discord:%', count(*) FROM matches WHERE ended_at IS NULL GROUP BY 1")
        )
        self.found["kills within a Swiss round" if live.get(1) else "kills between Swiss rounds"] += 1
        self.found["kills during a knockout match"] += bool(live.get(0))
        self.bot.start()
        for field in self.fields:
            field.tap_again()

    def _check(self):
        for field, expected in zip(self.fields, (32, 8), strict=True):
            rows = self._query(
                "SELECT name0, name1, created_at, ended_at, status FROM matches WHERE chat LIKE ? ORDER BY id",
                f"{field.rig.name}:%",
            )
            assert len(rows) == len({frozenset(row[:2]) for row in rows}) == expected, "someone was paired twice"
            assert {row[4] for row in rows} == {"finished"}, "a match was stopped"
            spells = defaultdict(list)
            for first, second, began, ended, *_ in rows:
                for player in (first, second):
                    spells[player].append((began, ended))
            assert all(a[1] <= b[0] for each in spells.values() for a, b in pairwise(each)), "two matches at once"
            ((champion, player),) = self._query(
                "SELECT players.name, player FROM tournaments JOIN entrants ON tournament_id = tournaments.id"
                " JOIN players ON players.id = player WHERE number = champion AND chat LIKE ?",
                f"{field.rig.name}:%",
            )
            called = (champion, f"<@{player.partition(':')[2]}>")
            assert any(f"{name} is the champion" in field.announcement.text for name in called), field.announcement.text
            # Telegram delivers such a press again, and no bot can know that it has been answered or has lapsed.
            refused = [
                call for call in field.rig.errors if (call.params or {}).get("callback_query_id") not in field.cut_off
            ]
            # Nor can it know whether an edit that a kill cut off had arrived.
            repeats = [call for call in refused if "not modified" in call.error][: self.found["kills"]]
            assert refused == repeats, refused
            self.found["edits repeated after a kill"] += len(repeats)
            self.found["answers refused to presses that a kill cut off"] += len(field.rig.errors) - len(repeats)
            self.found[f"{field.format}: matches"] = len(rows)
            self.found[f"{field.format}: taps"] = field.taps
            self.found[f"{field.format}: messages in the club's chat"] = len(field.rig.messages(CHAT))
        assert " ERROR " not in self.bot.log, self.bot.log

    def _query(self, sql, *values):
        return [tuple(row) for row in query(self.database, sql, *values)]
