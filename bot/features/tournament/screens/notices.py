"""What a tournament says unasked: its calls, warnings and rulings."""

import json
from collections.abc import Sequence

from bot.core.clocks import MINUTE
from bot.features.match.model.stored import EndReason, Place, StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.phrases import ruling_text, seat_names, winner_text
from bot.features.tournament.model import changes, progress, season, swiss
from bot.features.tournament.model.options import timing_of
from bot.features.tournament.model.progress import verdict_of
from bot.features.tournament.model.stored import MatchOverview, Overview
from bot.features.tournament.model.tournament import Format, Pairing, Stage, State, Tournament
from bot.i18n.language import Language
from bot.i18n.text import Span, Text, bold, joined, lines, user_text
from bot.messaging.notices import Notice
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen, Tone
from bot.messaging.zones import moment_text

from .draft import options_text
from .outcome import outcome_text, place_text
from .phrases import mentions, name_of, round_of, span_text, title_of, versus
from .summary import CALL, CHECK_IN, JOIN, UNAVOIDABLE, director_of, join_again_button, show_button, standing_text

HERE = ButtonType("t-here", "n")
ADMIT = ButtonType("t-admit", "nn")
DECLINE = ButtonType("t-decline", "nn")
TAKE_REQUEST_BACK = ButtonType("t-unask", "nn")
"""Each names the tournament and an entrant."""


def asking_screen(overview: Overview, entrant: int, t: Language, *, is_open: bool) -> Screen:
    """Tell the director of someone who asks to be admitted, or say what became of that."""
    stored, name, title = overview.stored, name_of(overview, entrant, t), title_of(overview.stored, t)
    if not is_open and entrant in stored.tournament.active:
        return Screen(t.text("🔓 {name} is admitted to {title}.", name=name, title=title))
    if not is_open:
        return Screen(t.text("🔒 The request of {name} to join {title} is closed.", name=name, title=title))
    text = t.text(
        "🔒 {name} asks to join {title}. It is for {director} to admit them.",
        name=name,
        title=title,
        director=director_of(overview, t, called=True),
    )
    row = (
        Button(t("Admit"), ADMIT(stored.id, entrant), Tone.GOOD),
        Button(t("Decline"), DECLINE(stored.id, entrant)),
        Button(t("Withdraw"), TAKE_REQUEST_BACK(stored.id, entrant)),
    )
    return Screen(text, (row,))


def not_admitted_screen(overview: Overview, entrants: Sequence[int], t: Language) -> Screen:
    text = t.text("🔒 {title} has started, and you have not been admitted.", title=title_of(overview.stored, t))
    return Screen(lines(text, mentions(overview, entrants, t)))


def awaits_reports_screen(overview: Overview, entrants: Sequence[int], t: Language) -> Screen | None:
    """Call a league's director, and the players whose reports hold up its end."""
    if not season.reported(overview.stored.tournament):
        return None
    text = t.text(
        "⏳ The season of {title} is over, and waits for its reports. The opponent can confirm each, or {director} "
        "can for the table. /report shows them.",
        title=title_of(overview.stored, t),
        director=director_of(overview, t, called=True),
    )
    return Screen(lines(text, mentions(overview, entrants, t)))


def ban_over_screen(overview: Overview, entrant: int, t: Language) -> Screen | None:
    """Call an entrant whose ban has ended, if they can still come back."""
    if not changes.may_come_back(overview.stored.tournament, entrant):
        return None
    text = t.text(
        "{name}, your ban is over. You stay withdrawn from {title} until you press Join again.",
        name=name_of(overview, entrant, t, called=True),
        title=title_of(overview.stored, t),
    )
    return Screen(text, ((join_again_button(overview.stored, t, CALL),),))


def check_in_screen(overview: Overview, entrants: Sequence[int], t: Language) -> Screen | None:
    """Call those of these entrants who have yet to check in."""
    stored, tournament = overview.stored, overview.stored.tournament
    awaited = [each for each in entrants if each in tournament.active and not tournament.entrants[each].checked_in]
    if not (awaited and stored.schedule and tournament.is_signing_up):
        return None
    start = moment_text(stored.schedule.start, stored.schedule.zone, t)
    text = t.text("⏰ {title} starts on {time}. Check in by then to play.", title=title_of(stored, t), time=start)
    row = (Button(t("Check in"), CHECK_IN(stored.id, CALL), Tone.MAIN),)
    return Screen(lines(text, mentions(overview, awaited, t)), (row,))


def missed_check_in_screen(overview: Overview, entrants: Sequence[int], t: Language) -> Screen | None:
    tournament = overview.stored.tournament
    missed = [entrant for entrant in entrants if entrant not in tournament.active]
    if not missed:
        return None
    text = t.text(
        "{names}: you did not check in, so {title} has started without you.",
        names=mentions(overview, missed, t),
        title=title_of(overview.stored, t),
    )
    # A Swiss's first round is paired a moment after this is sent.
    is_only_round = tournament.format is Format.SWISS and tournament.rounds == 1
    may_be_added = not is_only_round and changes.may_be_added(tournament, missed[0])
    return Screen(joined(text, t("Its director can still add a latecomer.") if may_be_added else None))


def no_board_screen(overview: Overview, player: str, t: Language) -> Screen:
    """Tell an entrant why no board is coming to them."""
    why = standing_text(overview, overview.stored.number_of(player), None, t, lambda _: None)
    return Screen(joined(joined("🏆", title_of(overview.stored, t)), why, by=": "))


def set_aside_screen(overview: Overview, entrants: Sequence[int], t: Language) -> Screen:
    why = t.text(
        "{match} is stopped, because an earlier result that led to it has been changed.",
        match=versus(overview, entrants, t),
    )
    return Screen(joined(joined("📋", title_of(overview.stored, t)), why, by=": "))


def edited_screen(overview: Overview, entrants: Sequence[int], now: float, t: Language) -> Screen:
    stored = overview.stored
    said = t.text("📋 {title} has been changed. These are its terms now.", title=title_of(stored, t))
    return Screen(lines(said, options_text(stored.options, now, t), mentions(overview, entrants, t) or None))


def own_outcome_screen(overview: Overview, player: str, t: Language) -> Screen:
    """Tell one entrant how the tournament ended, and where they came."""
    stored, tournament = overview.stored, overview.stored.tournament
    text = lines(outcome_text(overview, t), place_text(tournament, stored.number_of(player), t))
    return Screen(text, ((show_button(stored, t),),) if tournament.rounds else ())


def call_screen(match: StoredMatch, found: MatchOverview | None, notice: Notice, t: Language) -> Screen:
    """Call both players to their match, with its round and deadline if it is a tournament's."""
    first, second = (_called(match, seat, notice, t) for seat in (0, 1))
    call = t.text("{first} – {second}: your match starts here.", first=first, second=second)
    if json.loads(notice.detail).get("moved"):
        call = t.text(
            "{first} – {second}: I can no longer post in your thread, so your match goes on here.",
            first=first,
            second=second,
        )
    if found is None:
        return Screen(call)
    stored = found.overview.stored
    lacks_private = stored.place is Place.PRIVATE and not notice.player
    return Screen(
        lines(
            joined(joined("🏆", title_of(stored, t)), bold(round_of(stored.tournament, found.pairing, t)), by=" · "),
            call,
            t("It is a replay, from the start.") if found.is_replay else None,
            t(UNAVOIDABLE) if found.pairing in swiss.repeats(stored.tournament) else None,
            t("It is shown here because I cannot write to one of you in private.") if lacks_private else None,
            t.text("Finish it by {time}.", time=moment_text(found.deadline, found.overview.zone, t)),
        )
    )


def absence_screen(match: StoredMatch, notice: Notice, t: Language) -> Screen | None:
    """Warn the notice's readers who have not come to their match."""
    missed = [seat for seat in match.absent if notice.player in (None, match.players[seat])]
    if not missed:
        return None
    text = t.text(
        "⏳ {names}: your tournament match is waiting. Play, or press the button, within {time}, or you forfeit it.",
        names=joined(*(_called(match, seat, notice, t) for seat in missed), by=t.comma),
        time=span_text(timing_of(Terms.of(match)).grace, t),
    )
    return Screen(text, ((Button(t("I'm here"), HERE(match.id), Tone.GOOD),),))


def last_call_screen(match: StoredMatch, notice: Notice, t: Language) -> Screen:
    """Warn both players of the deadline, and say how the match would be decided."""
    return Screen(
        t.text(
            "⏳ {first} – {second}: this match must end within {time}. Otherwise whoever has used clearly more time "
            "loses. If neither has, the leader in the score wins, or else in the race. The director can extend it.",
            first=_called(match, 0, notice, t),
            second=_called(match, 1, notice, t),
            time=span_text(timing_of(Terms.of(match)).last_call, t),
        )
    )


def slow_play_screen(match: StoredMatch, minutes: tuple[int, int], t: Language) -> Screen:
    """Say who has lost at the deadline for using more time."""
    most, least = (span_text(each * MINUTE, t) for each in sorted(minutes, reverse=True))
    return Screen(
        t.text(
            "⌛ The deadline has passed. {name} has used clearly more time, and loses: {most} against {least}.",
            name=user_text(seat_names(match, t)[minutes.index(max(minutes))]),
            most=most,
            least=least,
        )
    )


def ruling_screen(match: StoredMatch, found: MatchOverview | None, t: Language) -> Screen:
    """Say how a match that was not played out is decided, and whether a no-show can come back."""
    text = ruling_text(match, t)
    if match.end_reason is EndReason.OVERTIME or not found:
        return Screen(text)
    stored = found.overview.stored
    if stored.tournament.format in (Format.KNOCKOUT, Format.LEAGUE):
        return Screen(text)
    after = _after_ruling(found, match)
    if not any(_may_play_again(after, found.pairing.present[seat]) for seat in match.absent):
        return Screen(lines(text, t("Whoever did not come is withdrawn.")))
    text = lines(text, t("Whoever did not come is withdrawn, and can join again once."))
    if after.format is Format.ROUND_ROBIN:
        wait = span_text(stored.timing.arrival + stored.timing.grace, t)
        text = joined(text, t("Their other matches wait until the rest are over, and at least {time}.", time=wait))
    return Screen(text, ((Button(t("Join again"), JOIN(stored.id, CALL)),),))


def overruled_text(overview: Overview, pairing: Pairing | None, match_id: int, t: Language) -> Text:
    """Say what has taken the place of an ended match's result, or that its tournament was cancelled."""
    if overview.stored.tournament.stage is Stage.CANCELLED:
        return outcome_text(overview, t)
    if pairing is None:
        return t.text("This match no longer counts in the tournament.")
    if pairing.awarded and pairing.winner is not None:
        return t.text("It is awarded to {name}.", name=name_of(overview, pairing.winner, t))
    if pairing.match_id == match_id:
        return ()
    if pairing.is_settled:
        return t.text("This match no longer counts in the tournament.")
    return t.text("It is to be played again, from the start.")


def reported_instead_text(reported: StoredMatch, t: Language) -> Text:
    """Give the reported result that has taken the place of a match."""
    return t.text("In the tournament: {result}", result=winner_text(reported.match, seat_names(reported, t), t))


def _after_ruling(found: MatchOverview, match: StoredMatch) -> Tournament:
    """Return the tournament with this match's result, which it may not have read yet."""
    tournament, pairing = found.overview.stored.tournament, found.pairing
    if pairing.state is not State.PLAYING:
        return tournament
    return progress.advanced(progress.with_verdict(tournament, pairing, verdict_of(match)))


def _may_play_again(tournament: Tournament, entrant: int) -> bool:
    """Whether a no-show could come back in time. A Swiss round that is due is paired before they can press."""
    is_too_late = swiss.field_to_pair(tournament) and swiss.rounds_left(tournament) == 1
    return changes.may_come_back(tournament, entrant) and not is_too_late


def _called(stored: StoredMatch, seat: int, notice: Notice, t: Language) -> Span:
    """Return a seat's name as a mention, except in private, where the message notifies by itself."""
    return user_text(seat_names(stored, t)[seat], None if notice.player else stored.players[seat])
