"""Killing the bot in the middle of live play, and checking what it kept."""

import asyncio
import json
import random
import re
import signal
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path

from bot.engine import CHECKERS, OFF, Match, Opened, Phase, Record, Rolled, format_play
from bot.engine.codec import load_event
from bot.features.match.model import fair_dice
from bot.features.match.model.snapshot import Snapshot
from tests.postgres import database_for, query, was_seen

from .crowd import Crowd
from .reading import seat_to_act

MOMENTS = ("any", "computer", "last move")
_DICE_SHOWN = re.compile(r"▶.* to play \**(\d)-(\d)")


class History:
    """Checks a database against what players have seen."""

    def __init__(self, database, seed):
        self.database, self.chance = database_for(database), random.Random(seed)
        self.found = Counter()
        """What was interrupted, and what was checked."""
        self._rolls_shown = defaultdict(set)

    def note_roll(self, board):
        if (dice := _DICE_SHOWN.search(board.text)) and (turn := _turn_of(board)):
            self._rolls_shown[turn[0]].add((turn[1], tuple(sorted(map(int, dice.groups())))))

    def check_rolls_and_ratings(self):
        """Every stored roll follows from its seed and is the one that players saw, and each result counted once."""
        for match in self._query("SELECT * FROM matches WHERE rolls > 0"):
            self._check_match(match)
        rated = self._query("SELECT id FROM matches WHERE status = 'finished' AND remark = ''")
        assert {row["match_id"] for row in self._query("SELECT match_id FROM results")} == {row["id"] for row in rated}
        by_results = (
            "SELECT player, count(*), round(1e6 * (1500 + sum(change))) FROM results"
            " GROUP BY 1, community ORDER BY 1, community"
        )
        by_standings = (
            "SELECT player, wins + losses, round(1e6 * score) FROM standings WHERE period = '' ORDER BY 1, community"
        )
        assert [*map(tuple, self._query(by_results))] == [*map(tuple, self._query(by_standings))]
        self.found["rated matches"] = len(rated)

    def _check_match(self, row):
        stored = Snapshot.loads(row["state"]).match
        rows = self._query("SELECT event FROM events WHERE match_id = ? ORDER BY number", row["id"])
        events = tuple(load_event(json.loads(event)) for (event,) in rows)
        rolls = fair_dice.rolls_in(events)
        assert rolls == tuple(fair_dice.roll(row["seed"], ("", ""), index) for index in range(len(rolls)))
        rolled = {}
        for _, event, match in Record(("", ""), Match.new(stored.variant, stored.length), events).walk():
            if isinstance(event, Opened | Rolled):
                rolled[match.turn] = tuple(sorted(event.dice))
        assert (match.game.position, match.score) == (stored.game.position, stored.score), (dict(row), events)
        for turn, dice in self._rolls_shown[row["id"]]:
            assert rolled.get(turn) == dice, f"match {row['id']} showed {dice} at turn {turn}"
            self.found["rolls seen and kept"] += 1

    def _query(self, sql, *values):
        return query(self.database, sql, *values)


class CrashTrial(History):
    """Three pairs and a player against the computer on each stand-in. Any check that fails raises AssertionError."""

    def __init__(self, bot, database, seed=1, doubling=0.03):
        super().__init__(database, seed)
        self.bot = bot
        self.crowds = [Crowd(rig, seed, doubling) for rig in bot.rigs]
        self._aim, self._on_target = None, threading.Event()
        for crowd in self.crowds:
            crowd.on_board, crowd.before_tap = self.note_roll, self._watch
            crowd.rig.run(crowd.seat(3))
            crowd.rig.run(crowd.seat(1, level="medium"))

    def kill_once(self, moment):
        """Play until such a moment, kill -9, start again, and wait for every board to catch up unasked."""
        self._on_target.clear()
        playing = [crowd.rig.start(crowd.play_at(40, 600)) for crowd in self.crowds]
        time.sleep(self.chance.uniform(0, 0.4))
        if moment != "any":
            self._aim = moment
            self._on_target.wait(30)
            self._aim = None
            time.sleep(self.chance.uniform(0, 0.04))
        self.bot.stop(signal.SIGKILL)
        for play in playing:
            play.cancel()
        self._check_what_was_kept()
        self.bot.start()
        self._wait_for_boards()
        for crowd in self.crowds:
            crowd.rig.run(crowd.look_again())
        self.found["kills"] += 1

    def check_history(self):
        # Stopped first, or a press that Telegram delivers again could change a match between two reads.
        assert self.bot.stop() == 0
        self.check_rolls_and_ratings()

    def _check_what_was_kept(self):
        if isinstance(self.database, Path):
            assert [*map(tuple, self._query("PRAGMA integrity_check"))] == [("ok",)]
            assert not self._query("PRAGMA foreign_key_check")
        seen = was_seen(self.database)
        for crowd in self.crowds:
            taps, crowd.taps = crowd.taps, []
            for tap in taps:
                if tap.result.acknowledged and not is_refusal(tap.result):
                    assert seen(f"{crowd.rig.name}:{tap.result.event}"), f"{tap} was lost"
                    self.found["acknowledged taps kept"] += 1
        behind = self._query("SELECT m.* FROM views v JOIN matches m ON m.id = match_id WHERE shown < steps_version")
        self.found["kills that left a board behind"] += bool(behind)
        self.found["kills between a last move and its board"] += any(row["ended_at"] for row in behind)
        self.found["kills in a computer's turn"] += bool(self._query("SELECT 1 FROM matches WHERE due = 'computer'"))

    def _wait_for_boards(self):
        for crowd in self.crowds:
            for pair in crowd.pairs.values():
                chat = f"{crowd.rig.name}:{crowd.rig.chat(pair.chat).id}"
                try:
                    crowd.rig.wait_for(lambda pair=pair, chat=chat: self._shows_its_match(pair.board, chat), 60)
                except TimeoutError:
                    raise AssertionError(f"a board did not catch up:\n{pair.board}\n{self.bot.log[-2000:]}") from None

    def _shows_its_match(self, board, chat):
        (row,) = self._query("SELECT * FROM matches WHERE chat = ? ORDER BY id DESC LIMIT 1", chat)
        if row["status"] != "live":
            label = "Accept" if row["status"] == "waiting" else "Rematch"
            return bool(board.button(label)) and board.button(label).data.split(":")[2] == str(row["id"])
        match = Snapshot.loads(row["state"]).match
        if seat_to_act(board) != match.game.to_act or _turn_of(board) != (row["id"], match.turn):
            return False
        if match.game.phase is not Phase.MOVE:
            return bool(board.button("Roll" if match.game.phase is Phase.ROLL else "Take"))
        task = board.text.partition("▶")[2].replace("\\", "")
        return format_play(match.game.steps) in task if match.game.steps else board.button("Done") and "/" not in task

    def _watch(self, pair, button):
        if self._aim == "computer":
            on_target = len(pair.players) == 1 and button.label == "Done"
        elif self._aim == "last move" and button.label == "Done" and "/off" in pair.board.text:
            ((state,),) = self._query("SELECT state FROM matches WHERE id = ?", _turn_of(pair.board)[0])
            game = Snapshot.loads(state).match.game
            on_target = game.position.mover[OFF] + sum(step.target == OFF for step in game.steps) >= CHECKERS - 1
        else:
            on_target = self._aim == "last move" and button.label.startswith("Pass (")
        if on_target:
            asyncio.get_running_loop().call_soon(self._on_target.set)


def _turn_of(board):
    """The match and the turn that a board's buttons were made for."""
    button = board.button("Done") or board.button("Roll") or board.button("Take")
    return button and tuple(map(int, button.data.split(":")[2:4]))


def is_refusal(result):
    """On Discord a refusal is an ephemeral message. On Telegram it is any toast but those that confirm a tap."""
    if result.callback_type or not result.toast:
        return bool(result.toast)
    return not re.search(r"to play\.|press Done\.$|is played|^You (double|take|pass)|match is on|choose", result.toast)
