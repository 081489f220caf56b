"""The questions before a ban and a void, the list of bans, and the log."""

from dataclasses import replace
from datetime import datetime

from babel.dates import format_date

from bot.core.clocks import DAY, HOUR
from bot.core.people import Profile
from bot.engine.errors import N_
from bot.features.club.actions import ban_end
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import result_line, seat_names
from bot.features.tournament.screens.phrases import STAYS, ending_text, give_up_button, give_up_text
from bot.i18n.language import Language
from bot.i18n.text import Span, Text, bold, joined, lines, user_text
from bot.messaging.menus import DISMISS, page_turns
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Keyboard, Screen, Tone, in_rows
from bot.messaging.zones import zone_of

from .actions import bans, voids
from .actions.bans import Ban
from .actions.log import AdminAct, Line
from .model import Effect

TERM = ButtonType("ban-term", "wn", owned=True)
"""Names the user and the term in hours, of which 0 is for good."""
BAN = ButtonType("ban", "wnnw", owned=True)
"""Like `TERM`, then the ban that it replaces or 0, and the digest of its consequences."""
BANS_PAGE = ButtonType("bans", "n", owned=True)
LIFT_ASK = ButtonType("lift-ask", "n", owned=True)
LIFT = ButtonType("lift", "n", owned=True)
VOID_ASK = ButtonType("void-ask", "n", owned=True)
VOID = ButtonType("void", "nw", owned=True)
"""Names the match, and the digest of the consequences."""
OPEN_LOG = ButtonType("mod-log")
LOG_PAGE = ButtonType("mod-log-page", "n", owned=True)

BANS_ON_A_PAGE = 8
_DAY = int(DAY // HOUR)
_TERMS = (_DAY, 7 * _DAY, 30 * _DAY, 0)
_EFFECTS = {
    Effect.REOPENS: N_(
        "Its tournament has the match played again. A player who has withdrawn or is banned forfeits it."
    ),
    Effect.TO_ARRANGE: N_(
        "Its league waits for this match again. If a player has withdrawn or is banned, their results leave the table."
    ),
    Effect.UNPLAYED: N_("Its season is over, so the match counts as not played, unless a director extends the season."),
    Effect.FORFEITED: N_("In its table the match goes to the opponent of the former player."),
    Effect.ENDED: STAYS,
    Effect.BUILT_ON: N_("A later match has been played on this result, so the bracket stays as it is."),
}


def ban_question(player: Profile, hours: int, preview: bans.Preview, zone: str, me: str, t: Language) -> Screen:
    """The question before a ban, with what it will change and the other terms to choose."""
    present, user = preview.present, player.id.partition(":")[2]
    text = lines(
        t.text("Ban {name} from this community's games?", name=_told_apart(player)),
        t.text("Term: {term}", term=bold(_term_text(hours, t))),
        present and t.text("This replaces their present ban ({term}).", term=_end_text(present.until, zone, t)),
        joined(
            t("Their matches in progress here are played to the end: {count}.", count=count),
            t("/games can cancel one that is neither yours nor a tournament's.") if preview.may_cancel else None,
        )
        if (count := preview.live_matches)
        else None,
        t("They are withdrawn from their tournaments here: {count}.", count=count)
        if (count := preview.tournaments)
        else None,
        t("Their results leave the table of a league or round robin that they have not finished.")
        if preview.leaves_a_table
        else None,
        *(ending_text(each, t) for each in preview.ended),
        *(give_up_text(each, t) for each in preview.own_places),
        t("Members will see who did this."),
    )
    terms = tuple(Button("✓ " * (each == hours) + _term_text(each, t), TERM(me, user, each)) for each in _TERMS)
    token = BAN(me, user, hours, present.id if present else 0, preview.digest)
    rows: Keyboard = (terms, *_confirm_rows(token, me, t, gives_up=bool(preview.own_places)))
    if present:
        rows += ((Button(t("Lift the ban"), LIFT_ASK(me, present.id)),),)
    return Screen(text, rows, private=True)


def bans_screen(
    shown: list[tuple[Ban, Profile | None]], page: int, zone: str, me: str, t: Language, *, has_more: bool
) -> Screen:
    """A page of the bans in force, for an admin to lift."""
    numbered = list(enumerate(shown, page * BANS_ON_A_PAGE + 1))
    listed = [
        joined(f"{number}.", joined(_name(player, t), _end_text(ban.until, zone, t), by=" · "))
        for number, (ban, player) in numbered
    ]
    lifts = [Button(t("Lift {number}", number=number), LIFT_ASK(me, ban.id)) for number, (ban, _) in numbered]
    turns = [Button(arrow, BANS_PAGE(me, to)) for arrow, to in page_turns(page, has_more)]
    text = lines(
        bold(t("Banned from this community's games")),
        *(listed or [t.text("Nobody is banned.")]),
        "",
        t.text("To ban a member, send /ban with their @name, or in reply to them. To void a result, see /history."),
    )
    return Screen(text, (*in_rows(lifts, 4), (*turns, Button(t("Admins' log"), LOG_PAGE(me, 0)))), private=True)


def lift_question(ban: Ban, player: Profile | None, zone: str, me: str, t: Language) -> Screen:
    text = lines(
        t.text("Lift the ban on {name} ({term})?", name=_name(player, t), term=_end_text(ban.until, zone, t)),
        t("Members will see who did this."),
    )
    return Screen(text, _confirm_rows(LIFT(me, ban.id), me, t), private=True)


def void_question(preview: voids.Preview, me: str, t: Language) -> Screen:
    """The question before a void, with what it will do to ratings and to a tournament."""
    stored, names = preview.match, seat_names(preview.match, t)
    changes = [joined(user_text(names[seat]), f"{change:+.1f}") for seat, change in preview.changes.items()]
    text = lines(
        t("Void this result? This cannot be undone."),
        result_line(stored, t),
        t.text("Ratings will change: {changes}", changes=joined(*changes, by=t.comma))
        if changes
        else t("No rating will change."),
        t("That is in an earlier season's table. This season's ratings stay.") if preview.is_of_past_season else None,
        t(_EFFECTS[preview.effect]) if preview.effect in _EFFECTS else None,
        *(t.text("{match} stops, unrated.", match=_versus(each, t)) for each in preview.stopped),
        *(ending_text(each, t) for each in preview.ended),
        *(give_up_text(each, t) for each in preview.own_places),
        t("Members will see who did this."),
    )
    token = VOID(me, stored.id, preview.digest)
    return Screen(text, _confirm_rows(token, me, t, gives_up=bool(preview.own_places)), private=True)


def announcement(line: Line, zone: str, t: Language, *, called: bool) -> Screen:
    """An entry of the log as a post. It notifies its player if they are `called`."""
    return Screen(_act_text(line, zone, t, called=called), ((Button(t("Admins' log"), OPEN_LOG()),),))


def log_screen(shown: list[Line], page: int, zone: str, me: str, t: Language, *, has_more: bool) -> Screen:
    """A page of the log, which any member may read."""

    def dated(line: Line) -> Text:
        day = format_date(datetime.fromtimestamp(line.entry.at, zone_of(zone)), t("d MMM y"), t.code)
        return joined(day, _act_text(line, zone, t), by=" · ")

    listed = [*map(dated, shown)] or [t.text("No admin has banned anyone or voided a result here.")]
    turns = tuple(Button(arrow, LOG_PAGE(me, to)) for arrow, to in page_turns(page, has_more))
    return Screen(lines(bold(t("Admins' log")), *listed), (turns,) if turns else (), private=True)


def _act_text(line: Line, zone: str, t: Language, *, called: bool = False) -> Text:
    by, name = _name(line.admin, t), _name(line.player, t, called=called)
    match AdminAct(line.entry.act):
        case AdminAct.BAN:
            term = _end_text(line.entry.until, zone, t)
            return t.text("🚫 {by} banned {name} from this community's games ({term}).", by=by, name=name, term=term)
        case AdminAct.LIFT:
            return t.text("✅ {by} lifted the ban on {name}.", by=by, name=name)
        case AdminAct.VOID:
            match = result_line(replace(line.match, taken_back=False), t) if line.match else None
            return joined(t.text("↩️ {by} voided a result", by=by), match, by=": ")


def _confirm_rows(token: str, me: str, t: Language, *, gives_up: bool = False) -> Keyboard:
    cancel = Button(t("Cancel"), DISMISS(me))
    if gives_up:
        return (give_up_button(token, t),), (cancel,)
    return ((Button(t("Confirm"), token, Tone.GRAVE), cancel),)


def _name(player: Profile | None, t: Language, *, called: bool = False) -> Span:
    return user_text(player.name, player.id if called else None) if player else Span(t("A former player"))


def _told_apart(player: Profile) -> Span:
    """Return a name with its username, since two members may share a name."""
    username = player.username or player.handle
    return user_text(f"{player.name} (@{username})" if username else player.name)


def _versus(stored: StoredMatch, t: Language) -> Text:
    return joined(*map(user_text, seat_names(stored, t)), by=" – ")


def _term_text(hours: int, t: Language) -> str:
    if hours % _DAY:
        return t.plural("{n} hour", "{n} hours", hours)
    return t.plural("{n} day", "{n} days", hours // _DAY) if hours else t("for good")


def _end_text(until: float | None, zone: str, t: Language) -> Text:
    return t.text("until {time}", time=ban_end(until, zone)) if until else t.text("for good")
