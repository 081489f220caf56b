"""The pages of /club."""

from functools import partial

from bot.core.people import Chat
from bot.engine.errors import N_
from bot.features.match.model.terms import Terms
from bot.features.match.screens.buttons import terms_buttons, terms_fields
from bot.features.match.screens.phrases import PACE_LABELS, terms_text
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.messaging.platform import Platform, Threads
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen, Tone, in_rows

from . import actions
from .actions import Club, ClubChat, Settings, club_terms

PAGE = ButtonType("club", "w", owned=True)
SET = ButtonType("club-set", "wn", owned=True)
TERMS = ButtonType("club-terms", "wnw", owned=True)
DRAFT = ButtonType("club-draft", "wnw", owned=True)
REMOVE_DIRECTOR = ButtonType("club-unname", "w", owned=True)
SEASON = ButtonType("club-season", "n", owned=True)
EXPORT_CLUB = ButtonType("club-export")
THREADS_NEED = N_("To give each match a thread, I need a text channel and the Create Public Threads permission there.")


def _back(me: str, t: Language) -> Button:
    return Button(t("Back"), PAGE(me, "main"))


def terms_screen(club: Club, terms: Terms, me: str, t: Language, *, more: bool = False) -> Screen:
    """The page of default terms. Its choices change only the draft `terms`."""
    # Whether a match is friendly is for its players to say.
    changes = terms_buttons(terms, t, partial(DRAFT, me), more=more, friendly=False)
    fix = Button(t("Always start from these"), TERMS(me, *terms_fields(terms)))
    last = Button(t("Use each chat's last choice"), SET(me, "last-terms", True))
    text = lines(_terms_line(club, t), t.text("/play and /tournament use them for whatever is left out."))
    is_set = club_terms(club) == terms._replace(friendly=False)
    choices = (*[fix] * (not is_set), *[last] * bool(club.variant))
    return Screen(text, changes if more else (*changes, *in_rows(choices, 2), (_back(me, t),)), private=True)


def directors_screen(chosen: Settings, me: str, t: Language) -> Screen:
    """The page of who may open tournaments."""
    anyone = chosen.club.anyone_directs
    switch = Button(t("Only admins and named directors") if anyone else t("Anyone"), SET(me, "anyone", not anyone))
    named = [
        Button(t("Remove {name}", name=each.name), REMOVE_DIRECTOR(me, each.id.partition(":")[2]))
        for each in chosen.directors
    ]
    text = lines(_directors_line(chosen, t), t.text("To name a director, send /club with their @name."))
    return Screen(text, ((switch,), *in_rows([*named, _back(me, t)], 3)), private=True)


def season_screen(club: Club, me: str, t: Language) -> Screen:
    """The question before a new season."""
    text = t.text(
        "Start season {number}? Every rating in this community goes back to 1500. The old tables stay readable in "
        "/leaderboard. This cannot be undone.",
        number=club.season + 1,
    )
    sure = Button(t("Start the new season"), SEASON(me, club.season), Tone.GRAVE)
    return Screen(text, ((sure, _back(me, t)),), private=True)


def main_screen(chosen: Settings, chat: Chat, platform: Platform, me: str, t: Language) -> Screen:
    """All of a club's settings, with the buttons that change them or lead to the other pages."""
    club = chosen.club
    plays_here, results_here = (
        any(actions.is_chat(each, chat) for each in chats) for chats in (chosen.for_play, chosen.for_results)
    )
    threads = t("A thread for each match: on") if club.threads else t("A thread for each match: only in tournaments")
    text = lines(
        bold(t("This club")),
        t.text("Matches are played in: {chats}", chats=_chats_text(chosen.for_play, chat, t) or t("any chat")),
        threads if isinstance(platform, Threads) else None,
        joined("⚠️", t(THREADS_NEED)) if lacks_threads(platform, chat) else None,
        t.text("Results are posted in: {chat}", chat=_chats_text(chosen.for_results, chat, t) or t("no chat")),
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
    if isinstance(platform, Threads):
        outputs.append(
            Button(t("Threads off") if club.threads else t("Threads on"), SET(me, "threads", not club.threads))
        )
    pages = (Button(t("Default terms"), PAGE(me, "terms")), Button(t("Directors"), PAGE(me, "directors")))
    last = (Button(t("New season"), PAGE(me, "season")), Button(t("Export"), EXPORT_CLUB()))
    return Screen(text, (tuple(places), tuple(outputs), pages, last), private=True)


def _chats_text(chats: list[ClubChat], here: Chat, t: Language) -> Text:
    """A list of chosen chats, in which `here` is called “this chat”."""
    others = [each for each in chats if not actions.is_chat(each, here)]
    return joined(t("this chat") if others != chats else None, actions.addresses(others), by=t.comma)


def _terms_line(club: Club, t: Language) -> str:
    terms = club_terms(club)
    named = f"{terms_text(terms, t)} · {t(PACE_LABELS[terms.pace])}" if terms else t("each chat's last choice")
    return t("Default terms: {terms}", terms=named)


def _directors_line(chosen: Settings, t: Language) -> Text:
    named = joined(t("admins"), *(user_text(each.name) for each in chosen.directors), by=t.comma)
    return t.text("Tournaments are opened by: {who}", who=t("anyone") if chosen.club.anyone_directs else named)


def lacks_threads(platform: Platform, chat: Chat) -> bool:
    """Whether the platform has threads, but the bot may not open one in this chat."""
    return isinstance(platform, Threads) and not platform.may_open_thread(chat)
