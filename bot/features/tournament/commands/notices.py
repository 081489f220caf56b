"""What a tournament says unasked: its poster, calls, warnings, log and champion."""

import json

from bot.core.store import Store
from bot.features.club.screens import THREADS_NEED
from bot.features.match.actions import rooms
from bot.features.match.actions.saving import NoSuchMatch, get_match
from bot.features.match.model.stored import EndReason, Origin, Place, StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.phrases import ruling_text, seat_names
from bot.features.tournament.actions import deadlines, directing, queries, running, saving
from bot.features.tournament.actions.queries import MatchOverview, Overview, match_overview_of
from bot.features.tournament.model import changes, progress, swiss
from bot.features.tournament.model.options import timing_of
from bot.features.tournament.model.progress import verdict_of
from bot.features.tournament.model.tournament import Format, Stage, State, Tournament
from bot.features.tournament.screens.director import log_text
from bot.features.tournament.screens.phrases import name_of, round_of, span_text, title_of
from bot.features.tournament.screens.picture import draw_page
from bot.features.tournament.screens.summary import (
    CALL,
    CHECK_IN,
    JOIN,
    SHOW,
    UNAVOIDABLE,
    main_screen,
    outcome_text,
    place_text,
)
from bot.i18n.language import Language
from bot.i18n.text import Span, bold, joined, lines, user_text
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.notices import Notice
from bot.messaging.platform import Platforms
from bot.messaging.registry import ButtonType, button, notice
from bot.messaging.screen import Button, Screen, Tone
from bot.messaging.zones import moment_text

HERE = ButtonType("t-here", "n")


@notice(saving.MAIN_MESSAGE)
async def main_message(notice: Notice, appearance: Appearance, *, store: Store, platforms: Platforms) -> Screen:
    overview = await _overview(store, notice)
    return await main_screen(overview, appearance, platforms[overview.stored.chat.platform])


@notice(saving.OUTCOME)
async def outcome(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    overview = await _overview(store, notice)
    picture = (
        (await draw_page(overview, appearance)).picture if overview.stored.tournament.stage is Stage.FINISHED else None
    )
    at_home = notice.chat == overview.stored.chat.key
    return Screen(outcome_text(overview, appearance.t, called=at_home), picture=picture)


@notice(saving.OWN_OUTCOME)
async def own_outcome(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    t, overview = appearance.t, await _overview(store, notice)
    stored, tournament = overview.stored, overview.stored.tournament
    text = lines(outcome_text(overview, t), place_text(tournament, stored.number_of(notice.player or ""), t))
    whole = t("Whole bracket") if tournament.format is Format.KNOCKOUT else t("All standings")
    return Screen(text, ((Button(whole, SHOW(stored.id)),),) if tournament.rounds else ())


@notice(directing.LOG)
async def log(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    return Screen(log_text(await _overview(store, notice), json.loads(notice.detail), appearance.t))


@notice(running.CHECK_IN)
async def check_in(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    t, overview = appearance.t, await _overview(store, notice)
    stored, tournament = overview.stored, overview.stored.tournament
    awaited = [
        name_of(overview, entrant, t, called=True)
        for entrant in json.loads(notice.detail)["entrants"]
        if entrant in tournament.active and not tournament.entrants[entrant].checked_in
    ]
    if not (awaited and stored.schedule and tournament.is_signing_up):
        return None
    start = moment_text(stored.schedule.start, stored.schedule.zone, t)
    text = t.text("⏰ {title} starts on {time}. Check in by then to play.", title=title_of(stored, t), time=start)
    row = (Button(t("Check in"), CHECK_IN(stored.id, CALL), Tone.MAIN),)
    return Screen(lines(text, joined(*awaited, by=t.comma)), (row,))


@notice(running.MISSED_CHECK_IN)
async def missed_check_in(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    t, overview = appearance.t, await _overview(store, notice)
    tournament = overview.stored.tournament
    missed = [entrant for entrant in json.loads(notice.detail)["entrants"] if entrant not in tournament.active]
    if not missed:
        return None
    text = t.text(
        "{names}: you did not check in, so {title} has started without you.",
        names=joined(*(name_of(overview, entrant, t, called=True) for entrant in missed), by=t.comma),
        title=title_of(overview.stored, t),
    )
    may_be_added = changes.may_be_added(tournament, missed[0])
    return Screen(joined(text, t("Its director can still add a latecomer.") if may_be_added else None))


@notice(rooms.CALL, urgent=True)
async def call(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    t, stored = appearance.t, await _live(store, notice)
    if stored is None:
        return None
    first, second = (_called(stored, seat, notice, t) for seat in (0, 1))
    summons = t.text("{first} – {second}: your match starts here.", first=first, second=second)
    if json.loads(notice.detail).get("moved"):
        summons = t.text(
            "{first} – {second}: I can no longer post in your thread, so your match goes on here.",
            first=first,
            second=second,
        )
    if stored.origin is not Origin.ARRANGED:
        return Screen(summons)
    found = await queries.match_overview_of(store, stored.id)
    if found is None:
        return None
    held, deadline = found.overview.stored, moment_text(found.deadline, found.zone, t)
    lacks_private = held.place is Place.PRIVATE and not notice.player
    return Screen(
        lines(
            joined(joined("🏆", title_of(held, t)), bold(round_of(held.tournament, found.pairing, t)), by=" · "),
            summons,
            t("It is a replay, from the start.") if found.is_replay else None,
            t(UNAVOIDABLE) if found.pairing in swiss.repeats(held.tournament) else None,
            t("It is shown here because I cannot write to one of you in private.") if lacks_private else None,
            t.text("Finish it by {time}.", time=deadline),
        )
    )


@notice(deadlines.ABSENCE)
async def absence(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    t, stored = appearance.t, await _live(store, notice)
    missed = [seat for seat in stored.absent if notice.player in (None, stored.players[seat])] if stored else []
    if not (stored and missed):
        return None
    text = t.text(
        "⏳ {names}: your tournament match is waiting. Play, or press the button, within {time}, or you forfeit it.",
        names=joined(*(_called(stored, seat, notice, t) for seat in missed), by=t.comma),
        time=span_text(timing_of(Terms.of(stored)).grace, t),
    )
    return Screen(text, ((Button(t("I'm here"), HERE(stored.id), Tone.GOOD),),))


@button(HERE)
async def arrive(ctx: Context, match_id: int, *, store: Store) -> None:
    await deadlines.arrive(store, ctx.actor, match_id)
    await ctx.note(ctx.t.text("Noted: you are here. Play when it is your turn."))


@notice(deadlines.LAST_CALL)
async def last_call(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    t, stored = appearance.t, await _live(store, notice)
    if stored is None:
        return None
    return Screen(
        t.text(
            "⏳ {first} – {second}: this match must end within {time}. Otherwise it is won by whoever leads in "
            "the score, or else in the race. The director can extend it.",
            first=_called(stored, 0, notice, t),
            second=_called(stored, 1, notice, t),
            time=span_text(timing_of(Terms.of(stored)).last_call, t),
        )
    )


@notice(deadlines.RULING)
async def ruling(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    t, stored = appearance.t, await get_match(store, notice.subject)
    text = ruling_text(stored, t)
    if stored.end_reason is EndReason.OVERTIME:
        return Screen(text)
    found = await queries.match_overview_of(store, stored.id)
    if not found or (held := found.overview.stored).tournament.format is Format.KNOCKOUT:
        return Screen(text)
    after = _after_ruling(found, stored)
    if not any(_may_play_again(after, found.pairing.present[seat]) for seat in stored.absent):
        return Screen(lines(text, t("Whoever did not come is withdrawn.")))
    text = lines(text, t("Whoever did not come is withdrawn, and can join again once."))
    if after.format is Format.ROUND_ROBIN:
        wait = span_text(held.timing.arrival + held.timing.grace, t)
        text = joined(text, t("Their other matches wait until the rest are over, and at least {time}.", time=wait))
    return Screen(text, ((Button(t("Join again"), JOIN(held.id, CALL)),),))


def _after_ruling(found: MatchOverview, match: StoredMatch) -> Tournament:
    """The tournament may not have read the result yet."""
    tournament, pairing = found.overview.stored.tournament, found.pairing
    if pairing.state is not State.PLAYING:
        return tournament
    return progress.advanced(progress.with_verdict(tournament, pairing, verdict_of(match)))


def _may_play_again(tournament: Tournament, entrant: int) -> bool:
    """A Swiss round that is due is paired before anyone can press a button."""
    is_too_late = swiss.field_to_pair(tournament) and swiss.rounds_left(tournament) == 1
    return changes.may_come_back(tournament, entrant) and not is_too_late


async def _overview(store: Store, notice: Notice) -> Overview:
    return await queries.overview_of(store, await queries.find(store, notice.subject))


async def _live(store: Store, notice: Notice) -> StoredMatch | None:
    try:
        stored = await get_match(store, notice.subject)
    except NoSuchMatch:
        return None
    return stored if stored.is_live else None


def _called(stored: StoredMatch, seat: int, notice: Notice, t: Language) -> Span:
    """A private message notifies its reader by itself."""
    return user_text(seat_names(stored, t)[seat], None if notice.player else stored.players[seat])


@notice(rooms.NO_THREAD)
async def no_thread(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    """A tournament says it once, for its first match."""
    t, found = appearance.t, await match_overview_of(store, notice.subject)
    if found is None:
        return Screen(joined(t("This match is played here."), t(THREADS_NEED)))
    held = found.overview.stored
    if any(each.match_id and each.match_id < notice.subject for each in held.tournament.pairings):
        return None
    return Screen(joined(t.text("The matches of {title} are played here.", title=title_of(held, t)), t(THREADS_NEED)))
