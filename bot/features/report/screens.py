"""A report's message in each of its states, and the list of a player's open reports."""

from bot.core.people import Profile
from bot.features.match.screens.outcome import rating_lines, unrated_lines
from bot.features.match.screens.phrases import duration_text, seat_names, terms_text, winner_text
from bot.features.tournament.model.stored import Overview as TournamentOverview
from bot.features.tournament.model.tournament import Format
from bot.features.tournament.screens.phrases import title_of
from bot.features.tournament.screens.summary import director_of, mine_button
from bot.i18n.language import Language
from bot.i18n.text import Span, Text, bold, joined, lines, user_text
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Keyboard, Screen, Tone

from .model import CONFIRM_WITHIN, OPEN, Overview, State, keys_of, match_of, terms_of

CONFIRM = ButtonType("report-yes", "nn")
"""Names the report, and the tournament that its message showed it to be for."""
DISPUTE = ButtonType("report-no", "n")
WITHDRAW = ButtonType("report-withdraw", "n")
ELSEWHERE = ButtonType("report-elsewhere", "n")

LISTED = 5


def report_screen(overview: Overview | None, t: Language) -> Screen:
    """The message of a report. It notifies the opponent when it is first posted."""
    if overview is None:
        return Screen(t.text("That report is no longer open."))
    report = overview.report
    head = t.text("📝 {name} reports a result from over the board.", name=user_text(report.name0))
    text = lines(head, _summary(overview, t), "", _status(overview, t))
    if report.state not in OPEN:
        return Screen(text)
    answers = (
        Button(t("Confirm"), CONFIRM(report.id, report.tournament_id), Tone.GOOD),
        Button(t("Dispute"), DISPUTE(report.id)),
    )
    if report.state == State.RULED:
        return Screen(text, (answers,))
    rows: Keyboard = (answers, (Button(t("Withdraw"), WITHDRAW(report.id)),))
    if overview.elsewhere:
        rows += ((Button(t("Count it in {title}", title=title_of(overview.elsewhere, t).text), ELSEWHERE(report.id)),),)
    elif overview.tournament:
        rows += ((Button(t("Count it as an ordinary match"), ELSEWHERE(report.id)),),)
    return Screen(text, rows)


def unconfirmed_screen(overview: Overview, league: TournamentOverview | None, t: Language) -> Screen:
    """The message that tells a reporter why their report came to nothing, and a `league`'s director too."""
    report = overview.report
    called = user_text(report.name0, report.reporter)
    text = lines(t.text("{name}, about your report:", name=called), _summary(overview, t), _status(overview, t))
    if league is None:
        return Screen(text)
    advice = t.text(
        "The league has this match as unplayed, and a report does not count as waiting. To start waiting, press My "
        "matches and then {name}, which says that you are ready.",
        name=user_text(report.name1),
    )
    call = t.text(
        "{director}: a director or admin who is not in the match can award it.",
        director=director_of(league, t, called=True),
    )
    return Screen(lines(text, advice, call), ((mine_button(league.stored, t),),))


def list_screen(found: list[Overview], me: Profile, t: Language) -> Screen:
    """How to report, and the open reports that the reader may act on."""
    usage = t.text(
        "To enter a match played over the board, send /report with your opponent and the score, your points first: "
        "5-3. You may add the game, the length, or friendly."
    )
    listed: list[Text] = []
    rows: Keyboard = ()
    for number, overview in enumerate(found, 1):
        report = overview.report
        listed.append(joined(f"{number}.", _summary(overview, t)))
        confirm = Button(f"{t('Confirm')} {number}", CONFIRM(report.id, report.tournament_id), Tone.GOOD)
        if report.reporter == me.id:
            rows += ((Button(f"{t('Withdraw')} {number}", WITHDRAW(report.id)),),)
        elif report.opponent in keys_of(me):
            rows += ((confirm, Button(f"{t('Dispute')} {number}", DISPUTE(report.id))),)
        else:
            rows += ((confirm,),)
    waiting = lines("", bold(t("Waiting for confirmation")), *listed) if listed else None
    return Screen(lines(usage, waiting), rows, private=True)


def _summary(overview: Overview, t: Language) -> Text:
    """Who beat whom, on what terms, and in which tournament."""
    report, tournament = overview.report, overview.tournament
    return joined(
        winner_text(match_of(report), (report.name0, report.name1), t),
        terms_text(terms_of(report), t),
        joined("🏆", title_of(tournament, t)) if tournament else None,
        by=" · ",
    )


def _status(overview: Overview, t: Language) -> Text:
    """What a report waits for, or what became of it."""
    report = overview.report
    name, time = user_text(report.name1), duration_text(CONFIRM_WITHIN, t)
    left = t.text("It stays in the table, unrated.") if report.match_id else t.text("Nothing has changed.")
    match State(report.state):
        case State.PENDING:
            called = user_text(report.name1, report.opponent)
            asked = t.text(
                "{name}, is that right? It counts once you confirm it, within {time}.", name=called, time=time
            )
            return lines(asked, _tournament_note(overview, t))
        case State.RULED:
            director = user_text(overview.director.name) if overview.director else Span(t("an admin"))
            ruled = t.text("Confirmed for the table by {director}.", director=director)
            return lines(ruled, None if report.friendly else t.text("It is rated only if {name} agrees.", name=name))
        case State.AGREED:
            return lines(t.text("✅ {name} has confirmed it.", name=name), _rating(overview, t))
        case State.DISPUTED:
            return joined(t.text("{name} disputes it.", name=name), left)
        case State.LAPSED:
            return joined(t.text("{name} did not confirm it in time.", name=name), left)
        case State.OVERTAKEN:
            return joined(t("The tournament no longer waits for this match."), left)
        case State.WITHDRAWN:
            return joined(t("The report was withdrawn."), left)
        case State.TAKEN_BACK:
            return t.text("This result has been taken back.")


def _tournament_note(overview: Overview, t: Language) -> Text | None:
    """What a waiting report means for the two players' tournament, if they have one."""
    if late := overview.too_late_for:
        return t.text("The season of {title} is over, so this is an ordinary match.", title=title_of(late, t))
    if overview.tournament is None:
        return None
    tournament = overview.tournament.tournament
    is_timed = tournament.format is not Format.LEAGUE or overview.report.pairing in (
        p.number for p in tournament.playing
    )
    return joined(
        t("The tournament's time limits run until then.") if is_timed else None,
        t("A director who is not in the match can confirm it for the table, unrated."),
    )


def _rating(overview: Overview, t: Language) -> Text | None:
    """What a confirmed result has done to the ratings, or why nothing."""
    if (result := overview.result) is None:
        return None
    names = [joined(user_text(name)) for name in seat_names(result, t)]
    said = unrated_lines(result, t) or rating_lines(overview.changes, names, t)
    return lines(*said) if said else None
