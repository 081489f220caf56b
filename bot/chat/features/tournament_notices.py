"""What a tournament says unasked: its poster, calls, warnings, log and champion."""

import json

from bot.delivery.ports import Platforms
from bot.i18n.language import Language
from bot.i18n.text import Span, bold, joined, lines, user_text
from bot.play.club import rooms
from bot.play.lobby.terms import Terms
from bot.play.matches.stored import Origin, Place, Remark, StoredMatch
from bot.play.notices import Notice
from bot.play.store import NoSuchMatch, Store
from bot.play.tournaments import acts, changes, finding, following, progress, running, swiss, telling, timekeeping
from bot.play.tournaments.finding import Engagement, Overview
from bot.play.tournaments.timing import timing_of
from bot.play.tournaments.tournament import Format, Stage, State, Tournament
from bot.play.tournaments.verdicts import verdict_of
from bot.presentation.phrases import seat_names
from bot.presentation.results import ruling_text
from bot.presentation.scenes import Look
from bot.presentation.screen import Button, Screen, Tone
from bot.presentation.tournaments.acts import log_text
from bot.presentation.tournaments.outcome import outcome_text, place_text
from bot.presentation.tournaments.phrases import moment_text, name_of, round_of, span_text, title_of
from bot.presentation.tournaments.picture import draw_page
from bot.presentation.tournaments.poster import UNAVOIDABLE

from ..exchange import Exchange
from ..registry import button, notice
from ..tokens import Verb
from ..tournament_poster import CALL, CHECK_IN, JOIN, SHOW, poster_screen

HERE = Verb("t-here", "n")


@notice(following.POSTER)
async def poster(notice: Notice, look: Look, *, store: Store, platforms: Platforms) -> Screen:
    overview = await _overview(store, notice)
    return await poster_screen(overview, look, platforms[overview.stored.chat.platform])


@notice(changes.OUTCOME)
async def outcome(notice: Notice, look: Look, *, store: Store) -> Screen:
    overview = await _overview(store, notice)
    picture = (await draw_page(overview, look)).picture if overview.stored.tournament.stage is Stage.FINISHED else None
    at_home = notice.chat == overview.stored.chat.key
    return Screen(outcome_text(overview, look.t, called=at_home), picture=picture)


@notice(telling.OWN_OUTCOME)
async def own_outcome(notice: Notice, look: Look, *, store: Store) -> Screen:
    t, overview = look.t, await _overview(store, notice)
    stored, tournament = overview.stored, overview.stored.tournament
    text = lines(outcome_text(overview, t), place_text(tournament, stored.number_of(notice.player or ""), t))
    whole = t("Whole bracket") if tournament.format is Format.KNOCKOUT else t("All standings")
    return Screen(text, ((Button(whole, SHOW(stored.id)),),) if tournament.rounds else ())


@notice(following.LOG)
async def log(notice: Notice, look: Look, *, store: Store) -> Screen:
    return Screen(log_text(await _overview(store, notice), json.loads(notice.detail), look.t))


@notice(running.CHECK_IN)
async def check_in(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    t, overview = look.t, await _overview(store, notice)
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
async def missed_check_in(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    t, overview = look.t, await _overview(store, notice)
    tournament = overview.stored.tournament
    missed = [entrant for entrant in json.loads(notice.detail)["entrants"] if entrant not in tournament.active]
    if not missed:
        return None
    text = t.text(
        "{names}: you did not check in, so {title} has started without you.",
        names=joined(*(name_of(overview, entrant, t, called=True) for entrant in missed), by=t.comma),
        title=title_of(overview.stored, t),
    )
    may_be_added = acts.may_be_added(tournament, missed[0])
    return Screen(joined(text, t("Its director can still add a latecomer.") if may_be_added else None))


@notice(rooms.CALL)
async def call(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    t, stored = look.t, await _live(store, notice)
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
    engagement = await finding.engagement_of(store, stored.id)
    if engagement is None:
        return None
    held, deadline = engagement.overview.stored, moment_text(engagement.deadline, engagement.zone, t)
    lacks_private = held.place is Place.PRIVATE and not notice.player
    return Screen(
        lines(
            joined(joined("🏆", title_of(held, t)), bold(round_of(held.tournament, engagement.pairing, t)), by=" · "),
            summons,
            t("It is a replay, from the start.") if engagement.is_replay else None,
            t(UNAVOIDABLE) if engagement.pairing in swiss.repeats(held.tournament) else None,
            t("It is shown here because I cannot write to one of you in private.") if lacks_private else None,
            t.text("Finish it by {time}.", time=deadline),
        )
    )


@notice(timekeeping.ABSENCE)
async def absence(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    t, stored = look.t, await _live(store, notice)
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
async def arrive(exchange: Exchange, match_id: int, *, store: Store) -> None:
    await timekeeping.arrive(store, exchange.actor, match_id)
    await exchange.note(exchange.t.text("Noted: you are here. Play when it is your turn."))


@notice(timekeeping.LAST_CALL)
async def last_call(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    t, stored = look.t, await _live(store, notice)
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


@notice(timekeeping.RULING)
async def ruling(notice: Notice, look: Look, *, store: Store) -> Screen:
    t, stored = look.t, await store.load(notice.subject)
    text = ruling_text(stored, t)
    if stored.remark is Remark.OVERTIME:
        return Screen(text)
    engagement = await finding.engagement_of(store, stored.id)
    if not engagement or (held := engagement.overview.stored).tournament.format is Format.KNOCKOUT:
        return Screen(text)
    after = _after_ruling(engagement, stored)
    if not any(_may_play_again(after, engagement.pairing.present[seat]) for seat in stored.absent):
        return Screen(lines(text, t("Whoever did not come is withdrawn.")))
    text = lines(text, t("Whoever did not come is withdrawn, and can join again once."))
    if after.format is Format.ROUND_ROBIN:
        wait = span_text(held.timing.arrival + held.timing.grace, t)
        text = joined(text, t("Their other matches wait until the rest are over, and at least {time}.", time=wait))
    return Screen(text, ((Button(t("Join again"), JOIN(held.id, CALL)),),))


def _after_ruling(engagement: Engagement, match: StoredMatch) -> Tournament:
    """The tournament may not have read the result yet."""
    tournament, pairing = engagement.overview.stored.tournament, engagement.pairing
    if pairing.state is not State.PLAYING:
        return tournament
    return progress.advanced(progress.with_verdict(tournament, pairing, verdict_of(match)))


def _may_play_again(tournament: Tournament, entrant: int) -> bool:
    """A Swiss round that is due is paired before anyone can press a button."""
    is_too_late = swiss.field_to_pair(tournament) and swiss.rounds_left(tournament) == 1
    return acts.may_come_back(tournament, entrant) and not is_too_late


async def _overview(store: Store, notice: Notice) -> Overview:
    return await finding.overview_of(store, await finding.find(store, notice.subject))


async def _live(store: Store, notice: Notice) -> StoredMatch | None:
    try:
        stored = await store.load(notice.subject)
    except NoSuchMatch:
        return None
    return stored if stored.is_live else None


def _called(stored: StoredMatch, seat: int, notice: Notice, t: Language) -> Span:
    """A private message notifies its reader by itself."""
    return user_text(seat_names(stored, t)[seat], None if notice.player else stored.players[seat])
