"""/club, and the notices that its settings bring."""

from bot.delivery.ports import Threads
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.play.club import rooms, settings
from bot.play.club.settings import Club, ClubChat, Purpose, Settings
from bot.play.lobby.terms import Terms, club_terms, last_terms
from bot.play.notices import Notice
from bot.play.store import Store
from bot.play.tournaments.finding import engagement_of
from bot.presentation.phrases import PACE_LABELS, in_rows, terms_text
from bot.presentation.scenes import Look
from bot.presentation.screen import Button, Screen, Tone
from bot.presentation.tournaments.phrases import THREADS_NEED, title_of

from .. import tokens
from ..exchange import Exchange
from ..naming import named_player
from ..options import text_option
from ..ports import Command
from ..registry import Option, button, command, notice
from ..terms import read_terms, terms_buttons, terms_fields
from ..tokens import Verb
from ..tournament_poster import lacks_threads
from ..zones import read_zone

PAGE = Verb("club", "w", owned=True)
SET = Verb("club-set", "wn", owned=True)
TERMS = Verb("club-terms", "wnw", owned=True)
DRAFT = Verb("club-draft", "wnw", owned=True)
UNNAME = Verb("club-unname", "w", owned=True)
SEASON = Verb("club-season", "n", owned=True)

_PAGES = ("main", "terms", "directors", "season")
_SETTINGS = ("play-here", "anywhere", "results", "threads", "anyone", "last-terms")


@command(
    "club",
    N_("An admin's settings for this community"),
    Option("director", N_("Someone who may open tournaments"), "person"),
    Option("zone", N_("The club's time zone: Europe/Moscow, UTC+3")),
    order=90,
    online=True,
)
async def club(exchange: Exchange, command: Command, *, store: Store) -> None:
    if exchange.chat.private:
        raise Refusal("/club is for the admins of a group or a server. Your own settings are in /settings.")
    await exchange.require_admin()
    zone, page = text_option(command, "zone"), "main"
    if zone.startswith("@") or (command.other and not zone):
        await settings.name_director(store, exchange.actor, await named_player(exchange, command, store))
        page = "directors"
    elif command.other and command.options:
        raise Refusal("Give a director or a time zone, one at a time.")
    elif zone:
        await settings.save(store, exchange.actor, _blank(exchange)._replace(time_zone=read_zone(zone)), "time_zone")
    await exchange.post(await _screen(exchange, store, page))


@button(PAGE)
async def turn_page(exchange: Exchange, page: str, *, store: Store) -> None:
    await exchange.require_admin()
    await exchange.update(await _screen(exchange, store, tokens.one_of(page, _PAGES)))


@button(SET)
async def change(exchange: Exchange, setting: str, on: int, *, store: Store) -> None:
    await exchange.require_admin()
    actor, blank, page = exchange.actor, _blank(exchange), "main"
    match tokens.one_of(setting, _SETTINGS):
        case "play-here" | "results" if on:
            purpose = Purpose.RESULTS if setting == "results" else Purpose.PLAY
            if purpose is Purpose.RESULTS:
                await exchange.post_unasked(Screen(exchange.t.text("This club's results will be posted here.")))
            await settings.add_chat(store, actor, purpose, exchange.platform.address_of(exchange.chat) or "")
        case "play-here" | "anywhere":
            await settings.remove_chats(store, actor, Purpose.PLAY, only_this=setting == "play-here")
        case "results":
            await settings.remove_chats(store, actor, Purpose.RESULTS, only_this=False)
        case "threads":
            await settings.save(store, actor, blank._replace(threads=bool(on) and _has_threads(exchange)), "threads")
        case "anyone":
            await settings.save(store, actor, blank._replace(anyone_directs=bool(on)), "anyone_directs")
            page = "directors"
        case _:
            await settings.save(store, actor, blank, "variant", "length", "pace")
    await exchange.update(await _screen(exchange, store, page))


@button(DRAFT)
async def draft_terms(exchange: Exchange, variant: str, length: int, pace: str, *, store: Store) -> None:
    await exchange.require_admin()
    club = await settings.club_of(store, exchange.chat.community_key)
    await exchange.update(_terms_screen(exchange, club, read_terms(variant, length, pace)))


@button(TERMS)
async def set_terms(exchange: Exchange, variant: str, length: int, pace: str, *, store: Store) -> None:
    await exchange.require_admin()
    terms = read_terms(variant, length, pace)
    chosen = _blank(exchange)._replace(variant=terms.variant.name, length=terms.length, pace=terms.pace)
    await settings.save(store, exchange.actor, chosen, "variant", "length", "pace")
    await exchange.update(await _screen(exchange, store, "terms"))


@button(UNNAME)
async def remove_director(exchange: Exchange, user: str, *, store: Store) -> None:
    await exchange.require_admin()
    await settings.remove_director(store, exchange.actor, f"{exchange.chat.platform}:{user}")
    await exchange.update(await _screen(exchange, store, "directors"))


@button(SEASON)
async def start_season(exchange: Exchange, ending: int, *, store: Store) -> None:
    await exchange.require_admin()
    await settings.start_season(store, exchange.actor, ending)
    await exchange.update(await _screen(exchange, store, "main"))


@notice(settings.NEW_SEASON)
async def new_season(notice: Notice, look: Look) -> Screen:
    return Screen(
        look.t.text(
            "🏁 Season {number} has begun, and every rating here starts afresh. /leaderboard keeps the old tables.",
            number=notice.subject,
        )
    )


@notice(rooms.NO_THREAD)
async def no_thread(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    """A tournament says it once, for its first match."""
    t, engagement = look.t, await engagement_of(store, notice.subject)
    if engagement is None:
        return Screen(joined(t("This match is played here."), t(THREADS_NEED)))
    held = engagement.overview.stored
    if any(each.match_id and each.match_id < notice.subject for each in held.tournament.pairings):
        return None
    return Screen(joined(t.text("The matches of {title} are played here.", title=title_of(held, t)), t(THREADS_NEED)))


def _blank(exchange: Exchange) -> Club:
    """Only the fields that are named with it are written."""
    return Club(exchange.chat.community_key)


def _has_threads(exchange: Exchange) -> bool:
    return isinstance(exchange.platform, Threads)


async def _screen(exchange: Exchange, store: Store, page: str) -> Screen:
    chosen = await settings.settings_of(store, exchange.chat.community_key)
    back = Button(exchange.t("Back"), PAGE(exchange.actor.id, "main"))
    match page:
        case "terms":
            return _terms_screen(exchange, chosen.club, await last_terms(store, exchange.chat))
        case "directors":
            return _directors_screen(exchange, chosen, back)
        case "season":
            return _season_screen(exchange, chosen.club, back)
    return _main_screen(exchange, chosen)


def _terms_screen(exchange: Exchange, club: Club, terms: Terms) -> Screen:
    """The ↻ buttons change only a draft."""
    t, me = exchange.t, exchange.actor.id
    changes = terms_buttons(terms, t, lambda each: DRAFT(me, *terms_fields(each)), clocks=True)
    # The fourth makes a match friendly, which is for its players to say.
    row = tuple(each for row in changes for each in row)[:3]
    fix = Button(t("Always start from these"), TERMS(me, *terms_fields(terms)))
    last = Button(t("Use each chat's last choice"), SET(me, "last-terms", True))
    text = lines(_terms_line(club, t), t.text("/play and /tournament use them for whatever is left out."))
    is_set = club_terms(club) == terms._replace(friendly=False)
    choices = (*[fix] * (not is_set), *[last] * bool(club.variant))
    return Screen(text, (row, *in_rows(choices, 1), (Button(t("Back"), PAGE(me, "main")),)), private=True)


def _directors_screen(exchange: Exchange, chosen: Settings, back: Button) -> Screen:
    t, me, anyone = exchange.t, exchange.actor.id, chosen.club.anyone_directs
    switch = Button(t("Only admins and named directors") if anyone else t("Anyone"), SET(me, "anyone", not anyone))
    named = [
        Button(t("Remove {name}", name=each.name), UNNAME(me, each.id.partition(":")[2])) for each in chosen.directors
    ]
    text = lines(_directors_line(chosen, t), t.text("To name a director, send /club with their @name."))
    return Screen(text, ((switch,), *in_rows([*named, back], 3)), private=True)


def _season_screen(exchange: Exchange, club: Club, back: Button) -> Screen:
    text = exchange.t.text(
        "Start season {number}? Every rating in this community goes back to 1500. The old tables stay readable in "
        "/leaderboard. This cannot be undone.",
        number=club.season + 1,
    )
    sure = Button(exchange.t("Start the new season"), SEASON(exchange.actor.id, club.season), Tone.GRAVE)
    return Screen(text, ((sure, back),), private=True)


def _main_screen(exchange: Exchange, chosen: Settings) -> Screen:
    t, me, chat, platform, club = exchange.t, exchange.actor.id, exchange.chat, exchange.platform, chosen.club
    plays_here, results_here = (
        any(settings.is_chat(each, chat) for each in chats) for chats in (chosen.for_play, chosen.for_results)
    )
    threads = t("A thread for each match: on") if club.threads else t("A thread for each match: only in tournaments")
    text = lines(
        bold(t("This club")),
        t.text("Matches are played in: {chats}", chats=_chats_text(exchange, chosen.for_play) or t("any chat")),
        threads if _has_threads(exchange) else None,
        joined("⚠️", t(THREADS_NEED)) if lacks_threads(platform, chat) else None,
        t.text("Results are posted in: {chat}", chat=_chats_text(exchange, chosen.for_results) or t("no chat")),
        _terms_line(club, t),
        _directors_line(chosen, t),
        t("Time zone: {zone}", zone=club.time_zone),
        t("Season {number}", number=club.season),
        "",
        t.text("To choose another chat, send /club there. To change the time zone, send /club with its name."),
    )
    allow = t("Allow matches here") if chosen.for_play else t("Matches only here")
    places = [Button(t("No matches here") if plays_here else allow, SET(me, "play-here", not plays_here))]
    if chosen.for_play:
        # Taking the last one away would allow every chat, which is not what its label says.
        places = places[plays_here and len(chosen.for_play) == 1 :]
        places.append(Button(t("Matches anywhere"), SET(me, "anywhere", True)))
    outputs = [
        Button(t("Post no results") if results_here else t("Results here"), SET(me, "results", not results_here))
    ]
    if _has_threads(exchange):
        outputs.append(
            Button(t("Threads off") if club.threads else t("Threads on"), SET(me, "threads", not club.threads))
        )
    pages = (Button(t("Default terms"), PAGE(me, "terms")), Button(t("Directors"), PAGE(me, "directors")))
    return Screen(
        text, (tuple(places), tuple(outputs), pages, (Button(t("New season"), PAGE(me, "season")),)), private=True
    )


def _chats_text(exchange: Exchange, chats: list[ClubChat]) -> Text:
    others = [each for each in chats if not settings.is_chat(each, exchange.chat)]
    return joined(exchange.t("this chat") if others != chats else None, settings.addresses(others), by=exchange.t.comma)


def _terms_line(club: Club, t: Language) -> str:
    terms = club_terms(club)
    named = f"{terms_text(terms, t)} · {t(PACE_LABELS[terms.pace])}" if terms else t("each chat's last choice")
    return t("Default terms: {terms}", terms=named)


def _directors_line(chosen: Settings, t: Language) -> Text:
    named = joined(t("admins"), *(user_text(each.name) for each in chosen.directors), by=t.comma)
    return t.text("Tournaments are opened by: {who}", who=t("anyone") if chosen.club.anyone_directs else named)
