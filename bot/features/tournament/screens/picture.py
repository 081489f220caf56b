"""The bracket or the standings as a picture, page by page."""

from typing import NamedTuple

from bot.core.tasks import in_thread
from bot.features.match.screens.phrases import length_text
from bot.features.match.screens.scenes import plate_name
from bot.features.tournament.model import knockout, next_event, round_robin, swiss
from bot.features.tournament.model.standings import division_tables, standings
from bot.features.tournament.model.stored import Overview
from bot.features.tournament.model.tournament import Format, Pairing, Stage, State
from bot.i18n.language import Language
from bot.i18n.text import plain
from bot.messaging.appearance import Appearance
from bot.messaging.screen import Picture
from renderer import brackets
from renderer import standings as tables
from renderer.posters import Captions, Entrant

from .phrases import division_name, name_of, present_round, round_name, title_of, versus

_LONGEST_ALT = 1000


class Page(NamedTuple):
    """One picture of a bracket or of standings, which may take several."""

    picture: Picture
    number: int
    """From 0."""
    of: int


async def draw_page(
    overview: Overview, appearance: Appearance, page: int | None = None, around: int | None = None
) -> Page:
    """Draw a page: by default that of the entrant `around`, who is lit, or else the one that matters most now."""
    draw = {Format.KNOCKOUT: _bracket_page, Format.LEAGUE: _division_page}
    return await in_thread(
        draw.get(overview.stored.tournament.format, _standings_page), overview, appearance, page, around
    )


def _bracket_page(overview: Overview, appearance: Appearance, page: int | None, around: int | None) -> Page:
    t, tournament = appearance.t, overview.stored.tournament
    source = knockout.Bracket(tournament)
    drawn = [_bracket(overview, source, side, t) for side in (False, True) if source.rounds(side)]
    pages = [(bracket, number) for bracket in drawn for number in range(brackets.bracket_pages(bracket))]
    if page is None:
        final = source.final()
        if around is None:
            in_consolation = tournament.is_running and final is not None and final.is_settled
        else:
            in_consolation = any(each.consolation for each in tournament.pairings_of(around))
        page = brackets.bracket_pages(drawn[0]) * in_consolation + brackets.bracket_page(drawn[in_consolation], around)
    bracket, number = pages[page % len(pages)]
    playing = t.comma.join(plain(versus(overview, each.present, t)) for each in tournament.playing)
    alt = t("The bracket. Playing now: {matches}", matches=playing) if playing else t("The bracket.")
    picture = Picture(brackets.draw_bracket(bracket, appearance.theme, number, around), alt[:_LONGEST_ALT])
    return Page(picture, page % len(pages), len(pages))


def _bracket(overview: Overview, source: knockout.Bracket, consolation: bool, t: Language) -> brackets.Bracket:
    def drawn(at: knockout.Slot) -> brackets.Pairing:
        pairing = source.pairings.get(at)
        first, second = (
            _entrant(overview, each, t) if isinstance(each, int) else None
            for each in (pairing.entrants if pairing else source.arrivals(at))
        )
        if pairing is None:
            return brackets.Pairing((first, second))
        winner = None if pairing.winner is None else pairing.entrants.index(pairing.winner)
        marks = _reported_marks(pairing) if _is_reported(overview, pairing) else _marks(pairing, t)
        return brackets.Pairing((first, second), pairing.state.value, winner, pairing.score, marks)

    tournament = overview.stored.tournament
    rounds = tuple(
        brackets.Round(
            round_name(tournament, number, t, consolation=consolation),
            tuple(map(drawn, source.slots(consolation, number))),
        )
        for number in range(1, source.rounds(consolation) + 1)
    )
    captions = _captions(overview, t("Consolation") if consolation else None, t)
    return brackets.Bracket(captions, rounds, t("bye"), t("w/o"), t("Winner") if consolation else t("Champion"))


def _marks(pairing: Pairing, t: Language) -> tuple[str, str] | None:
    """Return what a bracket shows in place of a score that would misreport the result."""
    first_won = pairing.winner == pairing.entrants[0]
    if pairing.awarded:
        return (t("bracket|award"), "–") if first_won else ("–", t("bracket|award"))
    if not pairing.cut_short:
        return None
    how = t("bracket|time") if pairing.cut_short.timed_out else t("bracket|conc.")
    first, second = map(str, pairing.cut_short.score or ("", ""))
    return (first, f"{how} {second}".strip()) if first_won else (f"{how} {first}".strip(), second)


def _is_reported(overview: Overview, pairing: Pairing) -> bool:
    return pairing.state is State.PLAYED and pairing.match_id in overview.reported


def _reported_marks(pairing: Pairing) -> tuple[str, str]:
    first, second = pairing.score or (0, 0)
    return f"{first}*", f"{second}*"


def _points_text(overview: Overview, entrant: int, points: int) -> str:
    """Return an entrant's points, with a star if any of their results that count was reported."""
    theirs = overview.stored.tournament.pairings_of(entrant) if overview.reported else ()
    struck = round_robin.struck(overview.stored.tournament) if theirs else set()
    return str(points) + "*" * any(_is_reported(overview, each) and struck.isdisjoint(each.present) for each in theirs)


def _standings_page(overview: Overview, appearance: Appearance, page: int | None, around: int | None) -> Page:
    t, tournament = appearance.t, overview.stored.tournament
    present: dict[int, Pairing] = {}
    bye = swiss.bye_holder(tournament) if tournament.is_running else None
    for pairing in (*tournament.playing, *tournament.unsettled) if tournament.is_running else ():
        for entrant in pairing.present:
            present.setdefault(entrant, pairing)

    struck = round_robin.struck(tournament)

    def opponent(entrant: int) -> str:
        if entrant in struck:
            return t("not counted")
        if tournament.entrants[entrant].out:
            return t("withdrawn")
        other = present[entrant].opponent_of(entrant) if entrant in present else None
        if other is None:
            return t("bye") if entrant == bye else ""
        return _entrant(overview, other, t).name

    placings = tuple(
        tables.Placing(
            rank,
            _entrant(overview, entrant, t),
            _points_text(overview, entrant, points),
            (str(first), str(second), f"{margin:+}".replace("-", "−") if margin else "0"),
            opponent(entrant),
            playing=entrant in present and present[entrant].state is State.PLAYING,
            withdrawn=tournament.entrants[entrant].out is not None,
            champion=entrant == tournament.champion,
        )
        for rank, (entrant, points, (first, second, margin), *_) in enumerate(standings(tournament), 1)
    )
    heads = (t("Buch.") if tournament.format is Format.SWISS else t("H2H"), t("SB"), "+/−")
    captions = _captions(overview, present_round(tournament, t) if tournament.is_running else None, t)
    table = tables.Standings(captions, placings, t("table head|Player"), t("Pts"), heads, t("table head|Opponent"))
    count = tables.standings_pages(table)
    page = tables.standings_page(table, around) if page is None else page % count
    listed = t.comma.join(f"{each.rank}. {each.entrant.name} {each.points}" for each in placings[page * tables.PAGE :])
    alt = t("The standings, with points: {list}", list=listed)
    return Page(Picture(tables.draw_standings(table, appearance.theme, page, around), alt[:_LONGEST_ALT]), page, count)


def _division_page(overview: Overview, appearance: Appearance, page: int | None, around: int | None) -> Page:
    """Draw one division of a league, with an arrow beside those who would go up or down as things stand."""
    t, tournament = appearance.t, overview.stored.tournament
    divisions, moved = division_tables(tournament), next_event.moves(tournament)
    if page is None:
        page = 0 if around is None else max(tournament.entrants[around].division - 1, 0)
    page %= len(divisions)
    marks = {each: "↑" if division <= page else "↓" for each, division in moved.items()}
    placings = tuple(
        tables.Placing(
            rank,
            _entrant(overview, each.entrant, t),
            _points_text(overview, each.entrant, each.points),
            tuple(map(str, (each.played, each.won, each.lost, each.walkovers))),
            withdrawn=tournament.entrants[each.entrant].out is not None,
            champion=each.entrant == tournament.champion,
            mark=marks.get(each.entrant, ""),
        )
        for rank, each in enumerate(divisions[page], 1)
    )
    heads = (t("matches played|P"), t("matches won|W"), t("matches lost|L"), t("matches won unplayed|w/o"))
    captions = _captions(overview, f"{present_round(tournament, t)} · {division_name(page + 1, t)}", t)
    table = tables.Standings(captions, placings, t("table head|Player"), t("Pts"), heads)
    listed = t.comma.join(
        f"{each.rank}. {each.entrant.name} {each.points} ({'/'.join(each.tie_breaks[:3])})" for each in placings
    )
    alt = t("Division {number}, with points and played/won/lost: {list}", number=page + 1, list=listed)
    picture = Picture(tables.draw_standings(table, appearance.theme, 0, around), alt[:_LONGEST_ALT])
    return Page(picture, page, len(divisions))


def _captions(overview: Overview, lead: str | None, t: Language) -> Captions:
    stored = overview.stored
    lead = t("Cancelled") if stored.tournament.stage is Stage.CANCELLED else lead or t(stored.terms.variant.title)
    said = [lead, length_text(stored.terms.length, t)]
    if any(_is_reported(overview, each) for each in stored.tournament.pairings):
        said.append(f"* {t('reported')}")
    return Captions(title_of(stored, t).text, " · ".join(said), t("playing"), t.right_to_left)


def _entrant(overview: Overview, number: int, t: Language) -> Entrant:
    name = plate_name(name_of(overview, number, t).text, overview.profile(number))
    return Entrant(number, name, overview.stored.tournament.entrants[number].seed)
