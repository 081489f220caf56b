"""The rows of each exported table. A score is two columns, since a spreadsheet would read 5-3 as a date."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime

from bot.engine import VARIANTS, Ending
from bot.engine.errors import N_
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import EndReason, Origin, Status, StoredMatch, leader
from bot.features.match.screens.phrases import seat_names, taken_back_text
from bot.features.rating.actions.queries import is_provisional
from bot.features.rating.screens import table_name
from bot.features.tournament.model import round_robin
from bot.features.tournament.model.standings import Placing, division_tables, standings
from bot.features.tournament.model.stored import Overview
from bot.features.tournament.model.tournament import Format, Pairing, State, Tournament
from bot.features.tournament.screens.phrases import name_of, round_of
from bot.i18n.language import Language
from bot.i18n.text import plain
from bot.messaging.zones import zone_of
from storage.exports import RankedStanding
from storage.matches import MatchRow

from .spreadsheet import Row, write_csv

_ENDINGS = {Ending.CONCEDED: N_("outcome|conceded"), Ending.TIMED_OUT: N_("outcome|on time")}


def csv_of(table: Callable[..., Iterator[Row]], t: Language, *arguments: object) -> bytes:
    """One of the tables below as a file. This is slow for a large one."""
    return write_csv(table(t, *arguments), t)


def tournament_standings(t: Language, overview: Overview) -> Iterator[Row]:
    tournament = overview.stored.tournament
    is_knockout = tournament.format is Format.KNOCKOUT
    tables = (enumerate(table, 1) for table in division_tables(tournament))
    for place, each in _knockout_places(tournament) if is_knockout else (line for table in tables for line in table):
        entrant = tournament.entrants[each.entrant]
        yield {
            **_division(tournament, each.entrant, t),
            t("column|Place"): place,
            t("Player"): name_of(overview, each.entrant, t).text,
            t("column|Played"): each.played,
            t("column|Won"): each.won,
            t("column|Lost"): each.lost,
            t("column|Walkovers"): each.walkovers,
            t("column|Forfeits"): each.forfeits,
            **({} if is_knockout else _points(tournament, each, t)),
            t("column|Seed"): entrant.seed,
            t("column|Withdrawn"): _flag(entrant.out, t),
        }


def _knockout_places(tournament: Tournament) -> list[tuple[int, Placing]]:
    """Each entrant's place by how far they came in the main bracket. Those who came equally far share one."""
    reached = {
        entrant: max(
            (each.round + (each.winner == entrant) for each in tournament.pairings_of(entrant) if not each.consolation),
            default=0,
        )
        for entrant in tournament.seeded
    }
    placed = sorted(standings(tournament), key=lambda each: -reached[each.entrant])
    return [(1 + sum(far > reached[each.entrant] for far in reached.values()), each) for each in placed]


def _points(tournament: Tournament, placing: Placing, t: Language) -> Row:
    first = t("Buch.") if tournament.format is Format.SWISS else t("H2H")
    tie_breaks = zip((first, t("SB"), t("column|Score difference")), placing.tie_breaks, strict=True)
    return {t("column|Points"): placing.points, **dict(tie_breaks)}


def tournament_results(
    t: Language, overview: Overview, rows: Sequence[MatchRow], paired: Mapping[int, int], zone: str
) -> Iterator[Row]:
    """A row for each pairing, as the standings count it, and then for each earlier result that was taken back.

    `rows` are the tournament's matches, and `paired` has the number of each one's pairing.
    """
    tournament, matches = overview.stored.tournament, {stored.id: stored for stored in readable(rows)}
    struck = round_robin.struck(tournament)

    def place(pairing: Pairing) -> tuple[int, ...]:
        return tournament.entrants[pairing.present[0]].division, pairing.consolation, pairing.round, pairing.slot

    for pairing in sorted((each for each in tournament.pairings if each.present), key=place):
        stored = matches.pop(pairing.match_id or 0, None)
        names = {entrant: name_of(overview, entrant, t).text for entrant in pairing.present}
        yield {
            **_stage(tournament, pairing, t),
            **_sides([*names.values(), ""], pairing.score, t),
            t("Winner"): "" if pairing.winner is None else names[pairing.winner],
            t("column|Outcome"): _pairing_outcome(pairing, t)
            if struck.isdisjoint(pairing.present)
            else t("not counted"),
            **_match_facts(stored, zone, t),
        }
    for earlier in (each for each in matches.values() if each.taken_back):
        was_for = tournament.pairing(paired[earlier.id])
        present_names = [name_of(overview, each, t).text for each in was_for.present] if was_for else None
        yield {
            **_stage(tournament, was_for, t),
            **_sides(present_names or seat_names(earlier, t), earlier.match.shown_score, t),
            t("Winner"): "",
            t("column|Outcome"): t("not counted"),
            **_match_facts(earlier, zone, t),
        }


def _stage(tournament: Tournament, pairing: Pairing | None, t: Language) -> Row:
    """A pairing's division or round. One that has been set aside has neither."""
    if tournament.format is Format.LEAGUE:
        return {t("column|Division"): tournament.entrants[pairing.present[0]].division if pairing else None}
    return {t("column|Round"): round_of(tournament, pairing, t) if pairing else None}


def _pairing_outcome(pairing: Pairing, t: Language) -> str:
    if pairing.awarded:
        return t("outcome|awarded")
    if pairing.state is State.WALKOVER and pairing.winner is None:
        return t("outcome|not played")
    if pairing.cut_short:
        return t("outcome|on time") if pairing.cut_short.timed_out else t("outcome|conceded")
    return {
        State.WAITING: t("outcome|to be played"),
        State.PLAYING: t("playing"),
        State.PLAYED: t("outcome|played"),
        State.BYE: t("bye"),
        State.WALKOVER: t("by forfeit"),
    }[pairing.state]


def club_results(
    t: Language, rows: Sequence[MatchRow], changes: Mapping[tuple[int, int], float], zone: str
) -> Iterator[Row]:
    """A row for each match. `changes` are what each match and seat did to a rating."""
    for stored in readable(rows):
        names, (winner, outcome) = seat_names(stored, t), _match_outcome(stored, t)
        yield {
            t("column|Game"): t(stored.match.variant.title),
            t("column|Length"): stored.match.length or None,
            **_sides(names, stored.match.shown_score, t),
            t("Winner"): "" if winner is None or stored.taken_back else names[winner],
            t("column|Outcome"): outcome,
            **{t("column|Rating change {seat}", seat=seat + 1): changes.get((stored.id, seat)) for seat in (0, 1)},
            t("column|Tournament"): _flag(stored.origin is Origin.ARRANGED, t),
            **_match_facts(stored, zone, t),
        }


def _match_outcome(stored: StoredMatch, t: Language) -> tuple[int | None, str]:
    """The seat that won, if any did, and how."""
    if stored.status is not Status.CANCELLED:
        result = stored.match.game.result
        return stored.match.winner, t(_ENDINGS[result.ending]) if result and result.ending in _ENDINGS else t(
            "outcome|played"
        )
    if stored.end_reason is EndReason.NO_SHOW and len(stored.absent) == 1:
        return 1 - stored.absent[0], t("by forfeit")
    if stored.end_reason is EndReason.OVERTIME:
        return leader(stored), t("ahead at the deadline")
    return None, t("not played out")


def club_ratings(t: Language, lines: Sequence[RankedStanding], season: int) -> Iterator[Row]:
    """A row for each player in each table of each season. `season` is the current one."""
    for place, name, standing in lines:
        yield {
            t("column|Season"): int(standing.period.rpartition("-")[2] or season),
            t("column|Game"): t(VARIANTS[standing.variant].title),
            t("column|Table"): table_name(standing.level, standing.community, t),
            t("column|Place"): place,
            t("Player"): name or t("A former player"),
            t("column|Rating"): round(standing.score),
            t("column|Provisional"): _flag(is_provisional(standing), t),
            t("column|Won"): standing.wins,
            t("column|Lost"): standing.losses,
            t("column|Points"): standing.points,
        }


def _division(tournament: Tournament, entrant: int, t: Language) -> Row:
    return {t("column|Division"): tournament.entrants[entrant].division} if tournament.format is Format.LEAGUE else {}


def _sides(names: Sequence[str], score: tuple[int, int] | None, t: Language) -> Row:
    players = {t("column|Player {seat}", seat=seat + 1): names[seat] for seat in (0, 1)}
    return {**players, **{t("column|Score {seat}", seat=seat + 1): score[seat] if score else None for seat in (0, 1)}}


def _match_facts(stored: StoredMatch | None, zone: str, t: Language) -> Row:
    ended = stored.ended_at if stored else None
    return {
        t("column|Reported"): _flag(stored and stored.reported, t),
        t("column|Taken back"): plain(taken_back_text(stored, t)) if stored and stored.taken_back else "",
        t("column|Ended ({zone})", zone=zone): datetime.fromtimestamp(ended, zone_of(zone)) if ended else None,
        t("column|Match"): stored.id if stored else None,
    }


def _flag(is_so: object, t: Language) -> str:
    return t("in a table|yes") if is_so else ""
