"""Passing a league's time at random, and counting its tables again without the product's code."""

from collections import Counter
from itertools import combinations

from bot.core.clocks import DAY, HOUR
from bot.features.tournament.model import divisions, next_event, season
from bot.features.tournament.model.standings import division_tables
from bot.features.tournament.model.tournament import State


def lines_of(tournament):
    """What the product shows: each division's points, played, won and lost, by entrant and in order."""
    tables = division_tables(tournament)
    return [{each.entrant: (each.points, each.played, each.won, each.lost) for each in table} for table in tables]


def check_tables(tables, results, withdrawn, struck):
    """`results` has two players, the winner or None, and whether it was played, for every pair of every division."""
    pairs = sorted(sorted(pair) for table in tables for pair in combinations(table, 2))
    assert sorted(sorted(result[:2]) for result in results) == pairs, "not everyone meets once"
    counted = [result for result in results if struck.isdisjoint(result[:2])]
    for table in tables:
        merits = []
        for player, line in table.items():
            theirs = Counter((winner == player, played) for *pair, winner, played in counted if player in pair)
            won, lost, walkovers = theirs[True, True], theirs[False, True], theirs[True, False]
            assert line == (2 * (won + walkovers) + lost, won + lost, won, lost), player
            level = [other for other in table if table[other][0] == line[0]]
            among = sum(winner == player and {*pair} <= {*level} for *pair, winner, _ in counted)
            merit = (line[0], won + walkovers, -theirs[False, False], among)
            merits.append((player not in struck, player not in withdrawn, *merit))
        assert merits == sorted(merits, reverse=True)


class Calendar:
    """A league's time, with its own record of how long each player has kept each other waiting."""

    def __init__(self):
        self.now, self.waiting, self.waited, self.answers = 0, set(), Counter(), set()

    def anything(self, tournament, chance):
        entrant = chance.randrange(len(tournament.entrants))
        match chance.choices(["ready", "answer", "wait", "move", "not now"], [10, 10, 6, 1, 1])[0]:
            case "ready":
                return self._ready(tournament, entrant, chance.randrange(len(tournament.entrants)))
            case "answer" if self.waiting:
                return self._ready(tournament, *chance.choice(sorted(self.waiting))[::-1])
            case "move":
                moved = divisions.move(tournament, entrant, chance.randint(0, 3))
                self._forget(lambda pair: entrant in pair)
                return moved
            case "not now":
                standing = season.left_to(tournament, entrant).items()
                taken_back = season.not_ready(tournament, entrant, self.now, self.now)
                offers = {(entrant, n) for n, each in standing if season.who_is_ready(each, self.now) == entrant}
                self.waiting = self.waiting - offers | {pair[::-1] for pair in offers & self.answers}
                return taken_back
        if tournament.season.closed_at is not None:
            return tournament
        hours = chance.choice([0, 0, 1, 20]) * HOUR
        self.now += hours
        self.waited.update(dict.fromkeys(self.waiting, hours))
        return season.at_the_end(tournament, self.now, self.now) if self.now > tournament.season.ends_at else tournament

    def _ready(self, tournament, entrant, other):
        after = season.ready(tournament, entrant, [other], "live", self.now, self.now)
        if (other, entrant) in self.waiting:
            self.answers.add((entrant, other))
        elif season.who_is_ready(season.left_to(tournament, entrant)[other], self.now) != entrant:
            self.answers.discard((entrant, other))
        self.waiting = self.waiting - {(other, entrant)} | {(entrant, other)}
        return after

    def follow(self, tournament):
        """A match that has begun, or has been awarded, starts its players' waiting afresh."""
        begun = [{*each.present} for each in tournament.pairings if each.match_id or each.awarded]
        self._forget(lambda pair: {*pair} in begun)

    def _forget(self, is_over):
        self.waiting = {pair for pair in self.waiting if not is_over(pair)}
        self.waited = Counter({pair: time for pair, time in self.waited.items() if not is_over(pair)})


def check_season(tournament, calendar):
    """Every unplayed match went as the waiting says, and the tables are those of a recount."""
    results, left = [], set()
    for each in tournament.pairings:
        first, second = each.present
        if not (each.match_id or each.awarded):
            left |= {first, second} - {*tournament.active}
            lead = calendar.waited[first, second] - calendar.waited[second, first]
            earned = abs(lead) >= 2 * DAY and {first, second} <= {*tournament.active}
            assert each.winner == ((first if lead > 0 else second) if earned else None)
        results.append((first, second, each.winner, each.state is State.PLAYED))
    tables = division_tables(tournament)
    check_tables(lines_of(tournament), results, withdrawn={*tournament.seeded} - {*tournament.active}, struck=left)
    moves = next_event.moves(tournament)
    after = Counter(moves.get(each.entrant, each.division) for table in tables for each in table)
    assert [after[number] for number in range(1, len(tables) + 1)] == [*map(len, tables)]
    assert all(each.points for table in tables for each in table if moves.get(each.entrant, 99) < each.division)
