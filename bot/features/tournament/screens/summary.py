"""A tournament's main message, from its sign-up to its end, and one reader's copy of it."""

from collections.abc import Callable

from bot.core.people import Chat
from bot.engine.errors import N_
from bot.features.club.screens import THREADS_NEED, lacks_threads
from bot.features.match.model.stored import Place
from bot.features.match.screens.phrases import PACE_LABELS, terms_text
from bot.features.tournament.model import changes, knockout, progress, round_robin, season, swiss
from bot.features.tournament.model.stored import Overview, StoredTournament
from bot.features.tournament.model.tournament import Entrant, Format, Out, Pairing, Stage, State
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, bold, joined, lines, user_text
from bot.messaging.appearance import Appearance
from bot.messaging.platform import Platform
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Keyboard, Screen, Tone
from bot.messaging.zones import moment_text

from . import league
from .draft import format_text, rounds_text, season_text
from .outcome import outcome_text, place_text, struck_text
from .phrases import (
    LONGEST_CAPTION,
    LONGEST_TEXT,
    fitted,
    name_of,
    present_round,
    round_of,
    span_text,
    title_of,
    versus,
)
from .picture import draw_page

UNAVOIDABLE = N_("No pairing of this round could avoid a rematch or a second bye.")

Addresses = Callable[[Chat], str | None]

_DIVISION_HEADING = 18


# Each names the tournament. A word after that says which message the button is under.
JOIN = ButtonType("t-join", "nw")
CHECK_IN = ButtonType("t-check-in", "nw")
LEAVE = ButtonType("t-leave", "nw")
START = ButtonType("t-start", "nw")
WITHDRAW = ButtonType("t-withdraw", "n", owned=True)
WITHDRAW_AS_SHOWN = ButtonType("t-quit", "nw", owned=True)
"""Its word is the digest of the consequences."""
START_EARLY = ButtonType("t-start-early", "n", owned=True)
MINE = ButtonType("t-mine", "n")
WATCH = ButtonType("t-watch", "n")
DIRECT = ButtonType("t-direct", "n")
SHOW = ButtonType("t-show", "n")
EXPORT_TOURNAMENT = ButtonType("t-export", "n")
PAGE = ButtonType("t-page", "nnw", owned=True)

MAIN, COPY, CALL = "poster", "copy", "call"
"""Only the main message is kept up to date. A copy is one reader's."""


def main_text(
    overview: Overview, t: Language, address_of: Addresses, mine: Text | None = None, *, lacks_threads: bool = False
) -> Text:
    """Return the main message's text. `mine` says what comes next for the reader of a copy."""
    tournament = overview.stored.tournament
    if tournament.is_signing_up:
        return _sign_up(overview, t, lacks_threads)
    if tournament.has_ended:
        return lines(outcome_text(overview, t), mine)
    is_league = tournament.format is Format.LEAGUE
    head = (
        *_heading(overview, t),
        None if is_league else _tie_breaks(overview, t),
        struck_text(tournament, t),
        mine,
        "",
        bold(present_round(tournament, t)),
        joined(league.end_text(overview, t), t("My matches shows whom you have left.")) if is_league else None,
        t("Only the matches of withdrawn players are left. The season waits for them, unless a director ends it.")
        if season.awaited_back(tournament)
        else None,
        t(UNAVOIDABLE) if tournament.unsettled and swiss.repeats(tournament) else None,
        t("Matches are kept open for no-shows who may join again.") if round_robin.awaited(tournament) else None,
    )
    if progress.is_held_up(tournament):
        return lines(*head)
    playing = [match_line(overview, pairing, t, address_of) for pairing in tournament.playing]
    listed = playing if playing or is_league else [t.text("Pairing…")]
    return fitted(lambda items: lines(*head, *items), listed, LONGEST_CAPTION, t)


def match_line(overview: Overview, pairing: Pairing, t: Language, address_of: Addresses) -> Text:
    """Name a match and link to its thread, with its round if that is ahead of the present one."""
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
    """Say what comes next for one reader. `board` is the chat that shows them their match."""
    tournament = overview.stored.tournament
    if entrant is not None and tournament.entrants[entrant] == Entrant(out=Out.ABSENT):
        return t.text("You did not check in, so this tournament started without you.")
    if entrant in tournament.asking:
        return t.text("You have asked already. The director has yet to admit you.")
    if entrant is None or not tournament.entrants[entrant].seed:
        return t.text("You are not in this tournament.")
    if changes.may_come_back(tournament, entrant):
        return t.text("You are withdrawn from this tournament, but can come back once with Join again.")
    if tournament.entrants[entrant].out:
        return t.text("You are withdrawn from this tournament.")
    if entrant == swiss.bye_holder(tournament):
        return t.text("You have this round's bye, which counts as a win.")
    if tournament.format is Format.LEAGUE:
        left = len(season.left_to(tournament, entrant))
        return joined(t.plural("You have {n} match left to start.", "You have {n} matches left to start.", left))
    if not progress.has_more_to_play(tournament, entrant):
        return t.text("You have no matches left in this tournament.")
    pairing = tournament.next_pairing(entrant)
    if pairing and len(pairing.present) == 2:
        return playing_text(overview, pairing, entrant, board, t, address_of)
    if tournament.format is Format.KNOCKOUT and (other_half := _decider(overview, entrant)):
        return t.text("Your next opponent comes from {match}.", match=versus(overview, other_half.present, t))
    return t.text("Your next opponent is not known yet. I will call you when your match starts.")


def playing_text(
    overview: Overview, pairing: Pairing, entrant: int, board: Chat | None, t: Language, address_of: Addresses
) -> Text:
    """Say whom an entrant is playing and where, or is about to play."""
    other = name_of(overview, sum(pairing.present) - entrant, t)
    values = {"round": round_of(overview.stored.tournament, pairing, t), "name": other}
    if pairing.state is State.WAITING and overview.stored.tournament.format is Format.LEAGUE:
        return t.text("{round}: you and {name} are both ready, so your match starts now.", **values)
    if pairing.state is State.WAITING:
        return t.text("{round}: you meet {name} as soon as you are both free.", **values)
    return joined(t.text("{round}: you are playing {name}.", **values), _whereabouts(overview, board, t, address_of))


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
    stored, kind = overview.stored, format_text(overview.stored.tournament, t)
    title = title_of(stored, t)
    return joined("🏆", title), joined(
        None if kind == title.text else bold(kind), terms_text(stored.terms, t), by=" · "
    )


def _tie_breaks(overview: Overview, t: Language) -> str | None:
    return {
        Format.SWISS: t(
            "Ties: fewer forfeits, opponents' points (Buch.), beaten opponents' points (SB), score difference, seed."
        ),
        Format.ROUND_ROBIN: t(
            "Ties: fewer forfeits, wins among the tied (H2H), beaten opponents' points (SB), score difference, seed."
        ),
        Format.LEAGUE: league.scoring_text(t),
    }.get(overview.stored.tournament.format)


def _sign_up(overview: Overview, t: Language, lacks_threads: bool) -> Text:
    stored, tournament = overview.stored, overview.stored.tournament
    limit = t("up to {time} a match", time=span_text(stored.timing.match, t))
    rounds = rounds_text(tournament, t) if tournament.rounds_asked else None
    where = f"⚠️ {t(THREADS_NEED)}" if lacks_threads else t("Each match gets a thread of its own.")
    if stored.place is Place.PRIVATE:
        where = t("Matches are played in private chats with me.")
    head = (*_heading(overview, t), joined(t(PACE_LABELS[stored.terms.pace]), limit, rounds, by=" · "), where)
    about = (season_text(tournament, t) if tournament.format is Format.LEAGUE else None, _tie_breaks(overview, t))
    order = [number for division in overview.divisions for number in division] or tournament.active
    names = [joined(name_of(overview, number, t), "✓" * tournament.entrants[number].checked_in) for number in order]
    count = bold(t.plural("{n} player", "{n} players", len(names))) if names else t("Nobody has joined yet.")
    closed = t("Closed: the director admits each player.") if tournament.closed else None

    def whole(items: list[Text]) -> Text:
        listed = league.divisions_text(overview, items, t) if overview.divisions else joined(*items, by=t.comma)
        return lines(*head, *about, "", _start(overview, t), closed, "", count, listed or None)

    return fitted(whole, names, LONGEST_TEXT - _DIVISION_HEADING * len(overview.divisions), t)


def director_of(overview: Overview, t: Language, *, called: bool = False) -> Span:
    director = overview.director
    return user_text(director.name, director.id if called else None) if director else Span(t("an admin"))


def _start(overview: Overview, t: Language) -> Text:
    stored, schedule = overview.stored, overview.stored.schedule
    director = director_of(overview, t)
    if schedule is None:
        return t.text("It starts when {director} says so.", director=director)
    check_in = t.text("Check-in opens {time} before.", time=span_text(stored.timing.check_in, t))
    if stored.tournament.stage is Stage.CHECK_IN:
        check_in = t.text("Check-in is open: only those with a ✓ will play.")
    repeats = t("It repeats every week.") if schedule.weekly and stored.director else None
    return lines(
        t.text("It starts on {time}.", time=moment_text(schedule.start, schedule.zone, t)),
        joined(check_in, repeats) if stored.check_in else None,
        t.text("Director: {director}", director=director),
    )


async def main_screen(overview: Overview, appearance: Appearance, platform: Platform) -> Screen:
    """Return the message that everyone sees: the sign-up, and then the bracket or standings."""
    t, stored = appearance.t, overview.stored
    text = main_text(overview, t, platform.address_of, lacks_threads=lacks_threads(platform, stored.chat))
    if not stored.tournament.rounds:
        return Screen(text, _sign_up_buttons(stored, t, MAIN))
    page = await draw_page(overview, appearance)
    more = ((show_button(stored, t),),) if page.of > 1 else ()
    export = _export_row(stored, t) if stored.tournament.has_ended else ()
    return Screen(text, (*_running_buttons(stored, t), *more, *export), page.picture)


async def own_screen(
    overview: Overview,
    me: str,
    board: Chat | None,
    appearance: Appearance,
    platform: Platform,
    page: int | None,
    *,
    may_direct: bool,
) -> Screen:
    """Return one reader's copy of the main message: at their own page, and with their next opponent named."""
    t, stored = appearance.t, overview.stored
    tournament, entrant = stored.tournament, stored.number_of(me)
    if not tournament.rounds:
        sign_up = await main_screen(overview, appearance, platform)
        return Screen(sign_up.text, _sign_up_buttons(stored, t, COPY, may_direct=may_direct), private=True)
    drawn = await draw_page(overview, appearance, page, entrant)
    if tournament.is_running:
        mine = standing_text(overview, entrant, board, t, platform.address_of)
    else:
        mine = joined(place_text(tournament, entrant, t))
    is_out = entrant is not None and entrant not in tournament.active and progress.has_more_to_play(tournament, entrant)
    rows = _running_buttons(stored, t, is_out=is_out, may_direct=may_direct) + _export_row(stored, t)
    if drawn.of > 1:
        turns = (("◀", -1, "back"), ("▶", 1, "next"))
        rows += (tuple(Button(a, PAGE(me, stored.id, (drawn.number + by) % drawn.of, w)) for a, by, w in turns),)
    return Screen(main_text(overview, t, platform.address_of, mine or None), rows, drawn.picture, private=True)


def _export_row(stored: StoredTournament, t: Language) -> Keyboard:
    return ((Button(t("Export"), EXPORT_TOURNAMENT(stored.id)),),)


def show_button(stored: StoredTournament, t: Language) -> Button:
    label = t("Whole bracket") if stored.tournament.format is Format.KNOCKOUT else t("All standings")
    return Button(label, SHOW(stored.id))


def _sign_up_buttons(stored: StoredTournament, t: Language, under: str, *, may_direct: bool = True) -> Keyboard:
    if stored.tournament.has_ended:
        return ()
    join, leave = Button(t("Join"), JOIN(stored.id, under), Tone.GOOD), Button(t("Leave"), LEAVE(stored.id, under))
    check_in = Button(t("Check in"), CHECK_IN(stored.id, under), Tone.MAIN)
    entering = (join, check_in, leave) if stored.tournament.stage is Stage.CHECK_IN else (join, leave)
    directing = Button(t("Start"), START(stored.id, under)), Button(t("act as director|Direct"), DIRECT(stored.id))
    return (entering, directing) if may_direct else (entering,)


def join_again_button(stored: StoredTournament, t: Language, under: str) -> Button:
    return Button(t("Join again"), JOIN(stored.id, under), Tone.GOOD)


def mine_button(stored: StoredTournament, t: Language) -> Button:
    label = t("My matches") if stored.tournament.format is Format.LEAGUE else t("My match")
    return Button(label, MINE(stored.id), Tone.MAIN)


def _running_buttons(
    stored: StoredTournament, t: Language, *, is_out: bool = False, may_direct: bool = True
) -> Keyboard:
    if not stored.tournament.is_running:
        return league.next_season_rows(stored, t)
    join_or_leave = join_again_button(stored, t, COPY) if is_out else Button(t("Leave"), LEAVE(stored.id, MAIN))
    return (
        (mine_button(stored, t), Button(t("Watch"), WATCH(stored.id))),
        (join_or_leave, *[Button(t("act as director|Direct"), DIRECT(stored.id))] * may_direct),
    )
