"""A tournament's lasting message with its buttons, which several features share."""

from bot.delivery.ports import Platform, Threads
from bot.i18n.language import Language
from bot.i18n.text import joined
from bot.play.people import Chat
from bot.play.store import Store
from bot.play.tournaments import finding, progress
from bot.play.tournaments.finding import Overview
from bot.play.tournaments.stored import StoredTournament
from bot.play.tournaments.tournament import Format, Stage
from bot.presentation.scenes import Look
from bot.presentation.screen import Button, Keyboard, Screen, Tone
from bot.presentation.tournaments.outcome import place_text
from bot.presentation.tournaments.picture import draw_page
from bot.presentation.tournaments.poster import poster_text, standing_text

from .exchange import Exchange
from .tokens import Verb

# Each names the tournament. A word after that says which message the button is under.
JOIN = Verb("t-join", "nw")
CHECK_IN = Verb("t-check-in", "nw")
LEAVE = Verb("t-leave", "nw")
START = Verb("t-start", "nw")
MINE = Verb("t-mine", "n")
WATCH = Verb("t-watch", "n")
DIRECT = Verb("t-direct", "n")
SHOW = Verb("t-show", "n")
PAGE = Verb("t-page", "nnw", owned=True)

POSTER, COPY, CALL = "poster", "copy", "call"
"""Only the poster is kept up to date. A copy is one reader's."""


def lacks_threads(platform: Platform, chat: Chat) -> bool:
    return isinstance(platform, Threads) and not platform.may_open_thread(chat)


async def poster_screen(overview: Overview, look: Look, platform: Platform) -> Screen:
    t, stored = look.t, overview.stored
    text = poster_text(overview, t, platform.address_of, lacks_threads=lacks_threads(platform, stored.chat))
    if not stored.tournament.rounds:
        return Screen(text, _sign_up_buttons(stored, t, POSTER))
    page = await draw_page(overview, look)
    whole = t("Whole bracket") if stored.tournament.format is Format.KNOCKOUT else t("All standings")
    more = ((Button(whole, SHOW(stored.id)),),) if page.of > 1 else ()
    return Screen(text, (*_running_buttons(stored, t), *more), page.picture)


async def own_copy(exchange: Exchange, store: Store, stored: StoredTournament, page: int | None = None) -> Screen:
    """The poster for the asker: at their own page, with their line lit and their next opponent named."""
    t, me, overview = exchange.t, exchange.actor.id, await finding.overview_of(store, stored)
    tournament, entrant = stored.tournament, stored.number_of(me)
    if not tournament.rounds:
        sign_up = await poster_screen(overview, await exchange.look(store), exchange.platform)
        return Screen(sign_up.text, _sign_up_buttons(stored, t, COPY), private=True)
    drawn = await draw_page(overview, await exchange.look(store), page, entrant)
    if tournament.is_running:
        board = await finding.board_of(store, stored, entrant)
        mine = standing_text(overview, entrant, board, t, exchange.platform.address_of)
    else:
        mine = joined(place_text(tournament, entrant, t))
    text = poster_text(overview, t, exchange.platform.address_of, mine or None)
    is_out = entrant is not None and entrant not in tournament.active and progress.has_more_to_play(tournament, entrant)
    rows = _running_buttons(stored, t, is_out=is_out)
    if drawn.of > 1:
        turns = (("◀", -1, "back"), ("▶", 1, "next"))
        rows += (tuple(Button(a, PAGE(me, stored.id, (drawn.number + by) % drawn.of, w)) for a, by, w in turns),)
    return Screen(text, rows, drawn.picture, private=True)


def _sign_up_buttons(stored: StoredTournament, t: Language, under: str) -> Keyboard:
    if stored.tournament.has_ended:
        return ()
    join, leave = Button(t("Join"), JOIN(stored.id, under), Tone.GOOD), Button(t("Leave"), LEAVE(stored.id, under))
    check_in = Button(t("Check in"), CHECK_IN(stored.id, under), Tone.MAIN)
    return (
        (join, check_in, leave) if stored.tournament.stage is Stage.CHECK_IN else (join, leave),
        (Button(t("Start"), START(stored.id, under)), Button(t("act as director|Direct"), DIRECT(stored.id))),
    )


def join_again_button(stored: StoredTournament, t: Language, under: str) -> Button:
    return Button(t("Join again"), JOIN(stored.id, under), Tone.GOOD)


def _running_buttons(stored: StoredTournament, t: Language, *, is_out: bool = False) -> Keyboard:
    if not stored.tournament.is_running:
        return ()
    door = join_again_button(stored, t, COPY) if is_out else Button(t("Leave"), LEAVE(stored.id, POSTER))
    return (
        (Button(t("My match"), MINE(stored.id), Tone.MAIN), Button(t("Watch"), WATCH(stored.id))),
        (door, Button(t("act as director|Direct"), DIRECT(stored.id))),
    )
