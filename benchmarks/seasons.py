"""Two seasons of a league beside a weekly knockout, played from outside on each platform while the bot is killed.

Each division and each weekly event is a script: a generator that yields whenever it has to wait. The database tells a
script when a step has taken effect. The tables are checked against the scripts' own record of who won.
"""

import signal
import time
from collections import Counter
from itertools import combinations, pairwise

from bot.features.report.screens import CONFIRM
from bot.features.tournament.model.stored import _loads
from tests.features.tournament.seasons import check_tables, lines_of
from tests.live.tournament_trial import CHAT, Field
from tests.postgres import database_for, query

_WAYS = {"reported": 50, "conceded": 46, "played whole": 4}
_AGAIN_SECONDS, _PATIENCE = 20, 600
_STEPS_A_MATCH = 2.7
"""A little less than the mean, so that every kill falls within the trial."""


class SeasonsTrial:
    """Any check that fails raises AssertionError."""

    def __init__(self, bot, database, players, divisions, kills, chance, only=None):
        self.bot, self.database, self.chance = bot, database_for(database), chance
        self.clubs = [Club(self, rig, players, divisions) for rig in bot.rigs if only in (None, rig.name)]
        matches = 2 * len(self.clubs) * divisions * len([*combinations(range(players // divisions), 2)])
        self._kill_at = set(chance.sample(range(int(_STEPS_A_MATCH * matches)), kills))
        self._steps, self._seen, self.found = 0, {}, Counter()

    def run(self):
        for _ in together(club.script() for club in self.clubs):
            time.sleep(0.1)
            self._seen.clear()
        assert self.bot.stop() == 0
        self._check_ratings()
        assert " ERROR " not in self.bot.log, self.bot.log

    def rows(self, sql, *values):
        return self.once((sql, values), lambda: [tuple(row) for row in query(self.database, sql, *values)])

    def once(self, key, read):
        """Read something at most once for each round of the scripts."""
        if key not in self._seen:
            self._seen[key] = read()
        return self._seen[key]

    def until(self, holds):
        end = time.monotonic() + _PATIENCE
        while not (value := holds()):
            assert time.monotonic() < end, self.bot.log[-2000:]
            yield
        return value

    def step(self, act, is_done):
        """Do something, and perhaps kill the bot while it is in hand. Only a kill is a reason to do it again."""
        while True:
            kills, began = self.found["kills"], time.monotonic()
            act()
            self._steps += 1
            if self._steps - 1 in self._kill_at:
                time.sleep(self.chance.uniform(0, 0.1))
                self.bot.restart(signal.SIGKILL)
                self.found["kills"] += 1

            def is_lost(kills=kills, began=began):
                return self.found["kills"] > kills and time.monotonic() - began > _AGAIN_SECONDS

            yield from self.until(lambda: is_done() or is_lost())
            if value := is_done():
                return value
            self.found["steps repeated after a kill"] += 1

    def _check_ratings(self):
        finished = [match for (match,) in self.rows("SELECT id FROM matches WHERE status = 'finished'")]
        rated = Counter(match for (match,) in self.rows("SELECT match_id FROM results"))
        assert rated == dict.fromkeys(finished, 2), "a match was not rated exactly once"
        summed = dict(self.rows("SELECT player, 1500 + sum(change) FROM results GROUP BY player"))
        stored = dict(self.rows("SELECT player, score FROM standings WHERE period = ''"))
        assert stored.keys() == summed.keys()
        assert all(abs(stored[player] - summed[player]) < 1e-6 for player in stored), "a rating is not its results' sum"
        self.found["rated matches"] = len(finished)


def together(scripts):
    """Take each script a step further in turn, until all have ended."""
    left = list(scripts)
    while left := [script for script in left if next(script, "ended") != "ended"]:
        yield


class Club:
    """One chat's league and weekly knockout. The first player of each directs it."""

    def __init__(self, trial, rig, players, divisions):
        self.trial, self.rig, self.divisions, self.chance = trial, rig, divisions, trial.chance
        self.players = [f"member{number:02}" for number in range(players)]
        self.regulars = [f"regular{number}" for number in range(4)]

    def script(self):
        for player in (*self.players, *self.regulars) if self.rig.name == "telegram" else ():
            self.rig.command(player, f"dm:{player}", "start")
        self._open(self.players[0], "League", f"league {self.divisions} divisions", divisions=self.divisions)
        self._open(self.regulars[0], "Weekly", "knockout weekly in 3d", start="in 3d", weekly=True)
        yield from self._press(self.regulars[0], ("Weekly", "Post"), lambda: self._events("Weekly"))
        expected = None
        for number in (1, 2):
            yield from together([self._season(number, expected), self._week(number)])
            expected = promoted(self.tables)
            if number == 1:
                shown = ("seeded by the last season", "Post")
                yield from self._press(
                    self.players[0], ("Next season",), lambda s=shown: self._find(self.players[0], s)
                )
                yield from self._press(self.players[0], shown, lambda: len(self._events("League")) > 1)
        refused = [call for call in self.rig.errors if not _is_a_kills(call)]
        assert not refused, refused
        assert len(self.rig.errors) <= 2 * (self.divisions + 1) * self.trial.found["kills"], self.rig.errors
        self.trial.found["answers and edits refused after a kill"] += len(self.rig.errors)

    def _open(self, director, name, words, **named):
        if self.rig.name == "telegram":
            self.rig.say(director, CHAT, f'/tournament {words} "{name}"')
        else:
            self.rig.command(director, CHAT, "tournament", format=words.split()[0], name=name, **named)

    def _events(self, name):
        """Each one's id and value, the oldest first."""
        sql = "SELECT id, state FROM tournaments WHERE name = ? AND chat LIKE ? ORDER BY id"
        rows = self.trial.rows(sql, name, f"{self.rig.name}:%")
        return self.trial.once((self.rig.name, name), lambda: [(number, _loads(state)) for number, state in rows])

    def _names(self, event):
        sql = "SELECT name FROM entrants JOIN players ON id = player WHERE tournament_id = ? ORDER BY number"
        return [name for (name,) in self.trial.rows(sql, event)]

    def _find(self, player, words, chat=CHAT, where=lambda message: True):
        shown = self.trial.once((self.rig.name, chat, player), lambda: self.rig.messages(chat, player))
        return next((each for each in reversed(shown) if each.shows(*words) and where(each)), None)

    def _press(self, player, words, is_done, chat=CHAT, where=lambda message: True):
        """Press the last of these words on the newest message that shows them all."""

        def has_it(message):
            return message.button(words[-1]) and where(message)

        message = yield from self.trial.until(lambda: self._find(player, words, chat, has_it))
        return (yield from self.trial.step(lambda: self.rig.press(player, message, words[-1], wait=False), is_done))

    def _sign_up(self, name, number, players):
        """Have everyone join who is not in, and return the event's id and a function that reads it."""
        yield from self.trial.until(lambda: len(self._events(name)) >= number)
        event = self._events(name)[number - 1][0]

        def held():
            return self._events(name)[number - 1][1]

        for player in players:

            def is_in(player=player):
                return player in self._names(event) and self._names(event).index(player) in held().active

            if not is_in():
                yield from self._press(player, (f"1:t-join:{event}:poster",), is_in)
        return event, held

    def _week(self, number):
        director = self.regulars[0]
        event, held = yield from self._sign_up("Weekly", number, self.regulars)

        def asks(message):
            return message.button("Start now").data.endswith(f":{event}")

        yield from self._press(
            director, (f"1:t-start:{event}:poster",), lambda: self._find(director, ["Start now"], where=asks)
        )
        yield from self._press(director, ("Start now",), lambda: held().is_running, where=asks)
        while (yield from self.trial.until(lambda: held().playing or held().has_ended)) is not True:
            pairing = held().playing[0]
            yield from self._concede(*(self._names(event)[each] for each in pairing.present), pairing.match_id)
            yield from self.trial.until(lambda pairing=pairing: held().pairing(pairing.number).is_settled)
        assert held().champion is not None
        self.trial.found["weekly events"] += 1

    def _season(self, number, expected):
        event, held = yield from self._sign_up("League", number, self.players)
        yield from self._press(self.players[0], (f"1:t-start:{event}:poster",), lambda: held().is_running)
        names = self._names(event)
        divisions = [[names[each] for each in table] for table in lines_of(held())]
        assert expected in (None, [*map(set, divisions)]), "somebody was not promoted or relegated"
        leaver = divisions[-1][-1] if number == 1 and len(divisions) > 1 and len(divisions[-1]) > 2 else None
        results = []
        yield from together(self._division(event, held, members, leaver, results) for members in divisions)
        if leaver:
            yield from self._end_season(event, held)

        yield from self.trial.until(lambda: held().has_ended)
        self.tables = [{names[each]: line for each, line in table.items()} for table in lines_of(held())]
        check_tables(self.tables, results, withdrawn={leaver}, struck={leaver})
        assert names[held().champion] == next(iter(self.tables[0]))
        yield from self.trial.until(lambda: self._find(None, ["is the champion", f"1:tl-next:{event}"]))
        sql = "SELECT count(*), count(DISTINCT pairing) FROM tournament_matches WHERE tournament_id = ?"
        assert self.trial.rows(sql, event) == [(sum(each[3] for each in results),) * 2], "a pair met twice"
        self.trial.found["seasons that a recount confirms"] += 1

    def _end_season(self, event, held):
        """Stop waiting for the leaver. The director may, being in another division."""
        director, sure = self.players[0], ("End the season now?", "Confirm")
        offered = ("You are directing League", "End the season")
        yield from self._press(director, (f"1:t-direct:{event}",), lambda: self._find(director, offered))
        yield from self._press(director, offered, lambda: self._find(director, sure))
        yield from self._press(director, sure, lambda: held().has_ended)

    def _division(self, event, held, members, leaver, results):
        """Play its matches in a random order. The leaver withdraws after their first."""
        pairs, has_left = [self.chance.sample(pair, 2) for pair in combinations(members, 2)], False
        for winner, loser in self.chance.sample(pairs, len(pairs)):
            if has_left and leaver in (winner, loser):
                results.append((winner, loser, None, False))
                continue
            results.append((winner, loser, (yield from self._match(event, held, winner, loser)), True))
            if has_left := has_left or leaver in (winner, loser):
                yield from self._leave(event, held, leaver)

    def _leave(self, event, held, player):
        number, sure = self._names(event).index(player), ("Leave League?", "Leave the tournament")
        if number in held().active:
            yield from self._press(player, (f"1:t-leave:{event}:poster",), lambda: self._find(player, sure))
            yield from self._press(player, sure, lambda: number not in held().active)
            self.trial.found["withdrawals"] += 1

    def _match(self, event, held, winner, loser):
        """Returns who won, which is the dice's to say in a match that is played whole."""
        first, second = map(self._names(event).index, (winner, loser))
        (number,) = [each.number for each in held().pairings_of(first) if second in each.present]
        (way,) = self.chance.choices([*_WAYS], _WAYS.values())
        self.trial.found[f"league matches {way}"] += 1

        def pairing():
            return held().pairing(number)

        def is_called(message):
            return loser in message.pinged and winner in message.text

        if way == "reported":  # The two may have had the same score in the season before, which was today.
            sql = "SELECT max(id) FROM reports WHERE tournament_id = ? AND pairing = ?"
            report = yield from self.trial.step(
                lambda: self.rig.command(winner, CHAT, "report", wait=False, opponent=loser, score="1-0 again"),
                lambda: self.trial.rows(sql, event, number)[0][0],
            )
            yield from self._press(loser, (CONFIRM(report, event),), lambda: pairing().is_settled)
            return winner
        # The reminder in private has a button for each opponent.
        yield from self._press(
            winner,
            (loser,),
            lambda: pairing().offer,
            f"dm:{winner}",
            lambda message: message.button(loser).data.endswith(f":{event}:{second}"),
        )
        match = yield from self._press(
            loser, (f"1:tl-answer:{event}:{first}",), lambda: pairing().match_id, where=is_called
        )
        if way == "conceded":
            yield from self._concede(winner, loser, match)
        else:
            winner = yield from self._play(winner, loser, match)
        yield from self.trial.until(lambda: pairing().is_settled)
        return winner

    def _rooms(self, players, match):
        """Wait until the match has its boards, and return the chat in which each player has theirs."""
        sql = "SELECT chat FROM views WHERE match_id = ? AND message IS NOT NULL"
        wanted = 2 if self.rig.name == "telegram" else 1
        yield from self.trial.until(lambda: len(self.trial.rows(sql, match)) >= wanted)
        if self.rig.name == "telegram":
            return [f"dm:{player}" for player in players]
        return [self.rig.chats_by_id[self.trial.rows(sql, match)[0][0].partition(":")[2]].name] * 2

    def _has_ended(self, match):
        return (match,) not in self.trial.rows("SELECT id FROM matches WHERE ended_at IS NULL")

    def _concede(self, winner, loser, match):
        _, room = yield from self._rooms((winner, loser), match)

        def asks(message):
            return str(match) in message.find("Concede").data.split(":")

        yield from self.trial.step(
            lambda: self.rig.command(loser, room, "resign", wait=False),
            lambda: self._find(loser, ["Concede"], room, lambda message: message.button("Concede") and asks(message)),
        )
        yield from self._press(loser, ("Concede",), lambda: self._has_ended(match), room, asks)

    def _play(self, first, second, match):
        field = OneMatch(self.rig, {*(yield from self._rooms((first, second), match))}, self.chance)
        yield from self.trial.until(lambda: self._has_ended(match) or field.tap())
        self.trial.found["taps in whole matches"] += field.taps
        sql = "SELECT name FROM results JOIN players ON players.id = player WHERE match_id = ? AND won"
        return (yield from self.trial.until(lambda: self.trial.rows(sql, match)))[0][0]


class OneMatch(Field):
    """Two players who play their game out."""

    rooms = ()

    def __init__(self, rig, rooms, chance):
        super().__init__(rig, "league", 0, None, chance)
        self.rooms = rooms


def promoted(tables):
    """The next season's divisions, worked out from the order of this one's tables."""
    divisions = [set(table) for table in tables]
    for place, (upper, lower) in enumerate(pairwise(map(list, tables))):
        count = 2 if min(len(upper), len(lower)) >= 6 else 1
        changing = {*upper[-count:], *lower[:count]}
        divisions[place] ^= changing
        divisions[place + 1] ^= changing
    return divisions


def _is_a_kills(call):
    """No bot can know whether an answer or an edit that a kill cut off had arrived."""
    return "not modified" in call.error or "callback_query_id" in (call.params or {})
