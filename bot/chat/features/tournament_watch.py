"""`Watch`: a tournament's matches in progress, with their scores and the ways to them."""

from bot.engine import Refusal
from bot.i18n.text import bold, joined, lines
from bot.play.store import Store
from bot.play.tournaments import finding
from bot.presentation.phrases import in_rows
from bot.presentation.screen import Button, Screen
from bot.presentation.tournaments.poster import match_line

from ..exchange import Exchange
from ..registry import button
from ..tokens import Verb
from ..tournament_poster import WATCH
from .open_board import WebBoard, board_button
from .tournament import readable

WATCH_PAGE = Verb("t-watch-page", "nn", owned=True)

_PAGE = 8


@button(WATCH)
async def watch(exchange: Exchange, tournament_id: int, *, store: Store, web: WebBoard) -> None:
    await exchange.post(await _screen(exchange, store, web, tournament_id, 0))


@button(WATCH_PAGE)
async def turn_page(exchange: Exchange, tournament_id: int, page: int, *, store: Store, web: WebBoard) -> None:
    await exchange.update(await _screen(exchange, store, web, tournament_id, page))


async def _screen(exchange: Exchange, store: Store, web: WebBoard, tournament_id: int, page: int) -> Screen:
    t, stored = exchange.t, await readable(exchange, store, tournament_id)
    pages = in_rows(stored.tournament.playing, _PAGE)
    if not pages:
        raise Refusal("No match of this tournament is being played now.")
    page, overview = page % len(pages), await finding.overview_of(store, stored)
    listed, boards = [], []
    for number, pairing in enumerate(pages[page], page * _PAGE + 1):
        played = await store.load(pairing.match_id or 0)
        line, score = match_line(overview, pairing, t, exchange.platform.address_of), played.match.score
        listed.append(joined(f"{number}.", joined(line, f"{score[0]} : {score[1]}", by=" · ")))
        if web.address:
            boards.append(board_button(played, t, web)._replace(label=t("Board {number}", number=number)))
    turn = Button(f"↻ {page + 1} / {len(pages)}", WATCH_PAGE(exchange.actor.id, stored.id, page + 1))
    rows = (*in_rows(boards, 3), *[(turn,)] * (len(pages) > 1))
    return Screen(lines(bold(t("Playing now")), *listed), rows, private=True)
