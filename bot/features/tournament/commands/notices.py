"""The handlers that load what each of a tournament's notices shows."""

import json

from bot.core.store import Store
from bot.features.club.screens import THREADS_NEED
from bot.features.match.actions import rooms
from bot.features.match.actions.queries import result_notes
from bot.features.match.actions.saving import find_match, get_match
from bot.features.match.model.stored import Origin, StoredMatch
from bot.features.tournament.actions import deadlines, directing, queries, running, saving, sign_up
from bot.features.tournament.model.stored import Overview
from bot.features.tournament.model.tournament import Stage
from bot.features.tournament.screens.director import gave_up_text, log_text
from bot.features.tournament.screens.league import next_season_rows
from bot.features.tournament.screens.notices import (
    HERE,
    absence_screen,
    asking_screen,
    ban_over_screen,
    call_screen,
    check_in_screen,
    edited_screen,
    last_call_screen,
    missed_check_in_screen,
    no_board_screen,
    not_admitted_screen,
    overruled_text,
    own_outcome_screen,
    reported_instead_text,
    ruling_screen,
    set_aside_screen,
    slow_play_screen,
)
from bot.features.tournament.screens.outcome import outcome_text
from bot.features.tournament.screens.phrases import STAYS, title_of
from bot.features.tournament.screens.picture import draw_page
from bot.features.tournament.screens.summary import main_screen, show_button
from bot.i18n.language import Language
from bot.i18n.text import Text, joined
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.notices import Notice
from bot.messaging.platform import Platforms
from bot.messaging.registry import button, notice
from bot.messaging.screen import Screen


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
    rows = next_season_rows(overview.stored, appearance.t)
    rows = ((show_button(overview.stored, appearance.t), *rows[0]),) if rows else ()
    return Screen(outcome_text(overview, appearance.t, called=at_home), rows, picture)


@notice(saving.OWN_OUTCOME)
async def own_outcome(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    return own_outcome_screen(await _overview(store, notice), notice.player or "", appearance.t)


@notice(directing.LOG)
async def log(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    return Screen(log_text(await _overview(store, notice), json.loads(notice.detail), appearance.t))


@notice(directing.GAVE_UP)
async def gave_up(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    return Screen(gave_up_text(await _overview(store, notice), _entrants(notice)[0], appearance.t))


@notice(running.CHECK_IN)
async def check_in(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    return check_in_screen(await _overview(store, notice), _entrants(notice), appearance.t)


@notice(saving.ASKING)
async def asking(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    if notice.final and not notice.message:
        return None
    return asking_screen(await _overview(store, notice), _entrants(notice)[0], appearance.t, is_open=not notice.final)


@notice(saving.NOT_ADMITTED)
async def not_admitted(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    return not_admitted_screen(await _overview(store, notice), _entrants(notice), appearance.t)


@notice(saving.BAN_OVER)
async def ban_over(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    return ban_over_screen(await _overview(store, notice), _entrants(notice)[0], appearance.t)


@notice(sign_up.EDITED)
async def edited(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    return edited_screen(await _overview(store, notice), _entrants(notice), store.uptime.now(), appearance.t)


@notice(running.MISSED_CHECK_IN)
async def missed_check_in(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    return missed_check_in_screen(await _overview(store, notice), _entrants(notice), appearance.t)


@notice(running.NO_BOARD)
async def no_board(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    return no_board_screen(await _overview(store, notice), notice.player or "", appearance.t)


@notice(saving.SET_ASIDE)
async def set_aside(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    return set_aside_screen(await _overview(store, notice), _entrants(notice), appearance.t)


@notice(rooms.CALL, urgent=True)
async def call(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    match, found = await _live(store, notice), await queries.match_overview_of(store, notice.subject)
    if match is None or (match.origin is Origin.ARRANGED and not found):
        return None
    return call_screen(match, found, notice, appearance.t)


@notice(deadlines.ABSENCE)
async def absence(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    match = await _live(store, notice)
    return absence_screen(match, notice, appearance.t) if match else None


@button(HERE)
async def arrive(ctx: Context, match_id: int, *, store: Store) -> None:
    await deadlines.arrive(store, ctx.actor, match_id)
    await ctx.note(ctx.t.text("Noted: you are here. Play when it is your turn."))


@notice(deadlines.LAST_CALL)
async def last_call(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    match = await _live(store, notice)
    return last_call_screen(match, notice, appearance.t) if match else None


@notice(deadlines.RULING)
async def ruling(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    found = await queries.match_overview_of(store, notice.subject)
    return ruling_screen(await get_match(store, notice.subject), found, appearance.t)


@notice(deadlines.SLOW_PLAY)
async def slow_play(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    minutes = await queries.minutes_used(store, notice.subject)
    return slow_play_screen(await get_match(store, notice.subject), minutes, appearance.t) if minutes else None


@notice(rooms.NO_ARRANGED_THREAD)
async def no_threads(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    """Say once, for a tournament's first match, why its matches get no threads."""
    t, found = appearance.t, await queries.match_overview_of(store, notice.subject)
    if found is None:
        return None
    stored = found.overview.stored
    if any(each.match_id and each.match_id < notice.subject for each in stored.tournament.pairings):
        return None
    return Screen(joined(t.text("The matches of {title} are played here.", title=title_of(stored, t)), t(THREADS_NEED)))


@result_notes.add()
async def result_note(store: Store, match: StoredMatch, t: Language) -> Text:
    """Say on an ended match's boards what its tournament has made of it, if that differs from its result."""
    found = await queries.pairing_of(store, match.id) if match.origin is Origin.ARRANGED else None
    if found is None:
        return ()
    stored, pairing = found
    if match.taken_back and pairing and pairing.match_id == match.id and not pairing.awarded:
        return t.text(STAYS) if stored.tournament.stage is Stage.FINISHED else ()
    if match.names_its_award and pairing and pairing.match_id == match.id:
        return ()
    if pairing and pairing.match_id and pairing.match_id != match.id and not pairing.awarded:
        instead = await find_match(store, pairing.match_id)
        if instead and instead.reported:
            return reported_instead_text(instead, t)
    return overruled_text(await queries.overview_of(store, stored), pairing, match.id, t)


def _entrants(notice: Notice) -> list[int]:
    return list(json.loads(notice.detail)["entrants"])


async def _overview(store: Store, notice: Notice) -> Overview:
    return await queries.find_overview(store, notice.subject)


async def _live(store: Store, notice: Notice) -> StoredMatch | None:
    stored = await find_match(store, notice.subject)
    return stored if stored and stored.is_live else None
