"""The words of a tournament's one lasting message, from its sign-up to its end."""

from collections.abc import Callable

from bot.engine.errors import N_
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, bold, joined, lines, user_text
from bot.play.matches.stored import Place
from bot.play.people import Chat
from bot.play.tournaments import acts, knockout, progress, round_robin, swiss
from bot.play.tournaments.finding import Overview
from bot.play.tournaments.tournament import Entrant, Format, Out, Pairing, Stage, State

from ..phrases import PACE_LABELS, terms_text
from .outcome import outcome_text, struck_text
from .phrases import (
    FORMATS,
    THREADS_NEED,
    fitted,
    moment_text,
    name_of,
    present_round,
    round_of,
    span_text,
    title_of,
    versus,
)

UNAVOIDABLE = N_("No pairing of this round could avoid a rematch or a second bye.")

Addresses = Callable[[Chat], str | None]

_LONGEST_TEXT, _LONGEST_CAPTION = 1700, 950


def poster_text(
    overview: Overview, t: Language, address_of: Addresses, mine: Text | None = None, *, lacks_threads: bool = False
) -> Text:
    """`mine` is what comes next for its one reader."""
    tournament = overview.stored.tournament
    if tournament.is_signing_up:
        return _sign_up(overview, t, lacks_threads)
    if tournament.has_ended:
        return lines(outcome_text(overview, t), mine)
    head = (
        *_heading(overview, t),
        _tie_breaks(overview, t),
        struck_text(tournament, t),
        mine,
        "",
        bold(present_round(tournament, t)),
        t(UNAVOIDABLE) if tournament.unsettled and swiss.repeats(tournament) else None,
        t("Matches are kept open for no-shows who may join again.") if round_robin.awaited(tournament) else None,
    )
    if progress.is_held_up(tournament):
        return lines(*head)
    playing = [match_line(overview, pairing, t, address_of) for pairing in tournament.playing]
    return fitted(lambda items: lines(*head, *items), playing or [t.text("Pairing…")], _LONGEST_CAPTION, t)


def match_line(overview: Overview, pairing: Pairing, t: Language, address_of: Addresses) -> Text:
    """With its round, if that has run ahead of the present one."""
    tournament, room = overview.stored.tournament, overview.rooms.get(pairing.match_id or 0)
    own_round = round_of(tournament, pairing, t)
    return joined(
        versus(overview, pairing.present, t),
        own_round if own_round != present_round(tournament, t) else None,
        _link(room, address_of),
        by=" · ",
    )


def _link(room: Chat | None, address_of: Addresses) -> Span | None:
    address = address_of(room) if room else None
    return Span(address, Style.LINK) if address else None


def standing_text(
    overview: Overview, entrant: int | None, board: Chat | None, t: Language, address_of: Addresses
) -> Text:
    """What comes next for one reader. `board` is the chat that shows them their match."""
    tournament = overview.stored.tournament
    if entrant is not None and tournament.entrants[entrant] == Entrant(out=Out.ABSENT):
        return t.text("You did not check in, so this tournament started without you.")
    if entrant is None or not tournament.entrants[entrant].seed:
        return t.text("You are not in this tournament.")
    if acts.may_come_back(tournament, entrant):
        return t.text("You are withdrawn from this tournament, but can come back once with Join again.")
    if tournament.entrants[entrant].out:
        return t.text("You are withdrawn from this tournament.")
    if entrant == swiss.bye_holder(tournament):
        return t.text("You have this round's bye, which counts as a win.")
    if not progress.has_more_to_play(tournament, entrant):
        return t.text("You have no matches left in this tournament.")
    pairing = tournament.next_pairing(entrant)
    if pairing and (other := pairing.opponent_of(entrant)) is not None:
        values = {"round": round_of(tournament, pairing, t), "name": name_of(overview, other, t)}
        if pairing.state is State.WAITING:
            return t.text("{round}: you meet {name} as soon as you are both free.", **values)
        where = _whereabouts(overview, board, t, address_of)
        return joined(t.text("{round}: you are playing {name}.", **values), where)
    if tournament.format is Format.KNOCKOUT and (other_half := _decider(overview, entrant)):
        return t.text("Your next opponent comes from {match}.", match=versus(overview, other_half.present, t))
    return t.text("Your next opponent is not known yet. I will call you when your match starts.")


def _whereabouts(overview: Overview, board: Chat | None, t: Language, address_of: Addresses) -> Text | Span:
    if board and board.private:
        return t.text("The board is in our private chat.")
    if board and overview.stored.place is Place.PRIVATE:
        return t.text("The board is in the group. Open a private chat with me to have it there.")
    thread = board if board and not board.is_same(overview.stored.chat) else None
    return _link(thread, address_of) or t.text("/board brings up the board.")


def _decider(overview: Overview, entrant: int) -> Pairing | None:
    """The match whose winner this entrant is waiting for."""
    bracket = knockout.Bracket(overview.stored.tournament)
    at = bracket.awaits(entrant)
    if at is None or at.round == 1:
        return None
    half = 1 - bracket.arrivals(at).index(entrant)
    return bracket.pairings.get(at._replace(round=at.round - 1, slot=2 * at.slot + half))


def _heading(overview: Overview, t: Language) -> tuple[Text, Text]:
    stored, tournament = overview.stored, overview.stored.tournament
    kind = t("Knockout with a consolation") if tournament.consolation else t(FORMATS[tournament.format])
    return joined("🏆", title_of(stored, t)), joined(bold(kind), terms_text(stored.terms, t), by=" · ")


def _tie_breaks(overview: Overview, t: Language) -> str | None:
    return {
        Format.SWISS: t(
            "Ties: fewer forfeits, opponents' points (Buch.), beaten opponents' points (SB), score difference, seed."
        ),
        Format.ROUND_ROBIN: t(
            "Ties: fewer forfeits, wins among the tied (H2H), beaten opponents' points (SB), score difference, seed."
        ),
    }.get(overview.stored.tournament.format)


def _sign_up(overview: Overview, t: Language, lacks_threads: bool) -> Text:
    stored, tournament = overview.stored, overview.stored.tournament
    limit = t("up to {time} a match", time=span_text(stored.timing.match, t))
    rounds = t.plural("{n} round", "{n} rounds", tournament.rounds_asked) if tournament.rounds_asked else None
    where = f"⚠️ {t(THREADS_NEED)}" if lacks_threads else t("Each match gets a thread of its own.")
    if stored.place is Place.PRIVATE:
        where = t("Matches are played in private chats with me.")
    head = (*_heading(overview, t), joined(t(PACE_LABELS[stored.terms.pace]), limit, rounds, by=" · "), where)
    names = [
        joined(name_of(overview, number, t), "✓" * tournament.entrants[number].checked_in)
        for number in tournament.active
    ]
    count = bold(t.plural("{n} player", "{n} players", len(names))) if names else t("Nobody has joined yet.")
    return fitted(
        lambda items: lines(
            *head, _tie_breaks(overview, t), "", _start(overview, t), "", count, joined(*items, by=t.comma) or None
        ),
        names,
        _LONGEST_TEXT,
        t,
    )


def _start(overview: Overview, t: Language) -> Text:
    stored, schedule = overview.stored, overview.stored.schedule
    director = user_text(overview.director.name) if overview.director else Span(t("an admin"))
    if schedule is None:
        return t.text("It starts when {director} says so.", director=director)
    check_in = t.text("Check-in opens {time} before.", time=span_text(stored.timing.check_in, t))
    if stored.tournament.stage is Stage.CHECK_IN:
        check_in = t.text("Check-in is open: only those with a ✓ will play.")
    return lines(
        t.text("It starts on {time}.", time=moment_text(schedule.start, schedule.zone, t)),
        joined(check_in, t("It repeats every week.") if schedule.weekly and stored.director else None),
        t.text("Director: {director}", director=director),
    )
