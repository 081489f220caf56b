"""The menus of what can be exported, and the messages that carry the files."""

from bot.engine.errors import N_
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.screens.phrases import title_of
from bot.i18n.language import Language
from bot.i18n.text import joined, lines
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, File, Screen

TOURNAMENT_FILE = ButtonType("t-file", "nw")
CLUB_FILE = ButtonType("club-file", "wn")
"""The table, and which part of it."""

STANDINGS, RESULTS, MATCHES, RATINGS = "standings", "results", "matches", "ratings"
TOURNAMENT_FILES = {STANDINGS: N_("Standings (CSV)"), RESULTS: N_("Results (CSV)"), MATCHES: N_("Matches (ZIP)")}
CLUB_FILES = {RATINGS: N_("Ratings (CSV)"), RESULTS: N_("Results (CSV)")}


def tournament_menu(stored: StoredTournament, t: Language, *, with_matches: bool) -> Screen:
    offered = [kind for kind in TOURNAMENT_FILES if with_matches or kind != MATCHES]
    rows = tuple((Button(t(TOURNAMENT_FILES[kind]), TOURNAMENT_FILE(stored.id, kind)),) for kind in offered)
    return Screen(lines(title_of(stored, t), t("Which file would you like?")), rows, private=True)


def club_menu(t: Language) -> Screen:
    buttons = tuple(Button(t(label), CLUB_FILE(kind, 0)) for kind, label in CLUB_FILES.items())
    return Screen(t.text("Which file would you like?"), (buttons,), private=True)


def tournament_file(stored: StoredTournament, kind: str, data: bytes, t: Language, part: int = 0) -> Screen:
    name = f"nardbot-tournament-{stored.id}-{_part_name(kind, part)}.{'zip' if kind == MATCHES else 'csv'}"
    text = joined(title_of(stored, t), t(TOURNAMENT_FILES[kind]), by=" · ")
    return Screen(text, file=File(name, data), private=True)


def club_file(kind: str, part: int, data: bytes, t: Language, *, has_more: bool) -> Screen:
    more = ((Button(t("The next part"), CLUB_FILE(kind, part + 1)),),) if has_more else ()
    return Screen(
        joined(t(CLUB_FILES[kind])), more, file=File(f"nardbot-{_part_name(kind, part)}.csv", data), private=True
    )


def _part_name(kind: str, part: int) -> str:
    return f"{kind}-{part + 1}" if part else kind
