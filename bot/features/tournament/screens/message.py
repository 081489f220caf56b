"""A tournament's lasting message with its buttons, which several features share."""

from bot.core.store import Store
from bot.features.club.commands import lacks_threads
from bot.features.tournament.actions import queries
from bot.features.tournament.actions.queries import Overview
from bot.features.tournament.model import progress
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Format, Stage
from bot.i18n.language import Language
from bot.i18n.text import joined
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.platform import Platform
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Keyboard, Screen, Tone

from .picture import draw_page
from .summary import place_text, poster_text, standing_text

# Each names the tournament. A word after that says which message the button is under.
JOIN = ButtonType("t-join", "nw")
CHECK_IN = ButtonType("t-check-in", "nw")
LEAVE = ButtonType("t-leave", "nw")
START = ButtonType("t-start", "nw")
MINE = ButtonType("t-mine", "n")
WATCH = ButtonType("t-watch", "n")
DIRECT = ButtonType("t-direct", "n")
SHOW = ButtonType("t-show", "n")
PAGE = ButtonType("t-page", "nnw", owned=True)

POSTER, COPY, CALL = "poster", "copy", "call"
"""Only the poster is kept up to date. A copy is one reader's."""


async def poster_screen(overview: Overview, appearance: Appearance, platform: Platform) -> Screen:
    t, stored = appearance.t, overview.stored
    text = poster_text(overview, t, platform.address_of, lacks_threads=lacks_threads(platform, stored.chat))
    if not stored.tournament.rounds:
        return Screen(text, _sign_up_buttons(stored, t, POSTER))
    page = await draw_page(overview, appearance)
    whole = t("Whole bracket") if stored.tournament.format is Format.KNOCKOUT else t("All standings")
    more = ((Button(whole, SHOW(stored.id)),),) if page.of > 1 else ()
    return Screen(text, (*_running_buttons(stored, t), *more), page.picture)


async def own_copy(ctx: Context, store: Store, stored: StoredTournament, page: int | None = None) -> Screen:
    """The poster for the asker: at their own page, with their line lit and their next opponent named."""
    t, me, overview = ctx.t, ctx.actor.id, await queries.overview_of(store, stored)
    tournament, entrant = stored.tournament, stored.number_of(me)
    if not tournament.rounds:
        sign_up = await poster_screen(overview, await ctx.appearance(store), ctx.platform)
        return Screen(sign_up.text, _sign_up_buttons(stored, t, COPY), private=True)
    drawn = await draw_page(overview, await ctx.appearance(store), page, entrant)
    if tournament.is_running:
        board = await queries.board_of(store, stored, entrant)
        mine = standing_text(overview, entrant, board, t, ctx.platform.address_of)
    else:
        mine = joined(place_text(tournament, entrant, t))
    text = poster_text(overview, t, ctx.platform.address_of, mine or None)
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
