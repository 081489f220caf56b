"""The list of a chat's tournaments, and the list of a tournament's matches to watch."""

from collections.abc import Sequence

from bot.core.people import Actor
from bot.features.match.model.stored import StoredMatch
from bot.features.tournament.model.stored import Overview
from bot.features.tournament.model.tournament import Pairing
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines
from bot.messaging.menus import page_buttons
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen, Tone, in_rows
from bot.messaging.zones import moment_text

from .draft import NEW
from .phrases import name_of, present_round, title_of
from .summary import SHOW, Addresses, match_line

WATCH_PAGE = ButtonType("t-watch-page", "nn", owned=True)
MATCHES_A_PAGE = 8


def list_screen(current: Sequence[Overview], past: Sequence[Overview], actor: Actor, t: Language) -> Screen:
    """List the open tournaments and those lately won, with a button for each."""
    numbered, private = list(enumerate((*current, *past), 1)), actor.chat.private
    listed = [joined(f"{n}.", joined(title_of(each.stored, t), _state(each, t), by=" · ")) for n, each in numbered]
    nothing = t.text("You are in no open tournament.") if private else t.text("No tournament is open here.")
    text = lines(
        bold(t("Tournaments")),
        *(listed[: len(current)] or [nothing]),
        lines("", bold(t("Lately won")), *listed[len(current) :]) if past else None,
        "",
        t.text("To open one, send /tournament with a format: knockout, swiss, round-robin or league."),
        t("A tournament belongs to a group or a server. Send this there.") if private else None,
    )
    buttons = [Button(t("Show {number}", number=n), SHOW(each.stored.id)) for n, each in numbered]
    new = () if private else ((Button(t("New tournament"), NEW(actor.id), Tone.MAIN),),)
    return Screen(text, (*in_rows(buttons, 3), *new), private=True)


def _state(overview: Overview, t: Language) -> Text:
    tournament, schedule = overview.stored.tournament, overview.stored.schedule
    if tournament.champion is not None:
        return joined("🏆", name_of(overview, tournament.champion, t))
    players = t.plural("{n} player", "{n} players", len(tournament.active))
    if tournament.is_running:
        return joined(players, present_round(tournament, t), by=" · ")
    return joined(players, moment_text(schedule.start, schedule.zone, t) if schedule else t("signing up"), by=" · ")


def watch_screen(
    overview: Overview,
    shown: Sequence[tuple[Pairing, StoredMatch, Button | None]],
    page: int,
    me: str,
    t: Language,
    address_of: Addresses,
) -> Screen:
    """List one page of the matches in progress. Each comes with the button to its web board, if there is one."""
    listed, boards = [], []
    for number, (pairing, played, board) in enumerate(shown, page * MATCHES_A_PAGE + 1):
        line, score = match_line(overview, pairing, t, address_of), played.match.score
        listed.append(joined(f"{number}.", joined(line, f"{score[0]} : {score[1]}", by=" · ")))
        if board:
            boards.append(board._replace(label=t("Board {number}", number=number)))
    pages = len(in_rows(overview.stored.tournament.playing, MATCHES_A_PAGE))
    turns = page_buttons(page, pages, lambda to: WATCH_PAGE(me, overview.stored.id, to))
    rows = (*in_rows(boards, 3), *[turns] * (pages > 1))
    return Screen(lines(bold(t("Playing now")), *listed), rows, private=True)
