"""/history."""

from datetime import datetime

from babel.dates import format_date

from bot.engine import Refusal
from bot.engine.errors import N_
from bot.formats import write_match
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.play import limits, profiles
from bot.play.club import history, settings
from bot.play.matches import finding
from bot.play.matches.stored import StoredMatch
from bot.play.people import Profile
from bot.play.store import Store
from bot.play.tournaments.finding import overruling_of
from bot.play.tournaments.timing import zone_of
from bot.presentation.phrases import seat_names
from bot.presentation.results import result_line
from bot.presentation.screen import Button, File, Keyboard, Screen
from bot.runtime.jobs import ChildJobs

from ..exchange import Exchange
from ..menus import page_turns
from ..naming import named_player
from ..ports import Command
from ..registry import Option, button, command
from ..tokens import Verb
from .review import REVIEW

HISTORY = Verb("history", "wnw", owned=True)
"""Whose: a user, or nothing for the community's."""
EXPORT = Verb("export", "n")

_PAGE = 4


@command(
    "history",
    N_("Finished matches, to review or export"),
    Option("player", N_("Whose matches"), "person"),
    order=100,
    help=N_("/history lists finished matches, yours or this community's."),
)
async def show_history(exchange: Exchange, command: Command, *, store: Store) -> None:
    me, player = exchange.actor.profile, exchange.actor.profile
    if command.other or command.text.strip().removeprefix("@").casefold() not in ("", me.username):
        player = await named_player(exchange, command, store)
    elif not (exchange.chat.private or (await history.finished(store, exchange.chat, me.id, 0, 1)).matches):
        return await exchange.post(await _screen(exchange, store, None, 0))
    return await exchange.post(await _screen(exchange, store, player, 0))


@button(HISTORY)
async def turn_page(exchange: Exchange, user: str, page: int, pressed: str, *, store: Store) -> None:
    """`pressed` only keeps two buttons that lead to the same page apart."""
    wanted, me = f"{exchange.chat.platform}:{user}", exchange.actor.profile
    player = me if wanted == me.id else await profiles.stored_profile(store, wanted)
    if user and player is None:
        raise Refusal("That player is no longer here.")
    await exchange.update(await _screen(exchange, store, player, page))


@button(EXPORT)
async def export(exchange: Exchange, match_id: int, *, store: Store, jobs: ChildJobs) -> None:
    t, stored = exchange.t, await store.load(match_id)
    history.require_readable(stored, exchange.actor.id, exchange.chat)
    record = await finding.record_of(store, stored, seat_names(stored, t))
    async with limits.errand(store, exchange.actor.id):
        suffix, text = await jobs.run(exchange.actor.id, write_match, record)
    await exchange.post(
        Screen(result_line(stored, t), file=File(f"nardbot-{stored.id}{suffix}", text.encode()), private=True)
    )


async def _screen(exchange: Exchange, store: Store, player: Profile | None, page: int) -> Screen:
    t, me, chat = exchange.t, exchange.actor.id, exchange.chat
    if chat.private and not (player and player.id == me):
        raise Refusal("In private I show only your own records. Ask in a group that you share.")
    found = await history.finished(store, chat, player.id if player else None, page, _PAGE)
    zone = zone_of((await settings.club_of(store, chat.community_key)).time_zone)
    listed = []
    rows: Keyboard = ()
    for number, stored in enumerate(found.matches, page * _PAGE + 1):
        day = format_date(datetime.fromtimestamp(stored.ended_at or 0, zone), t("d MMM y"), t.code)
        listed.append(
            joined(f"{number}.", joined(result_line(stored, t), day, await _overruled(store, stored, t), by=" · "))
        )
        review = Button(t("Review {number}", number=number), REVIEW(stored.id))
        rows += ((review, Button(t("Export {number}", number=number), EXPORT(stored.id))),)

    user = player.id.partition(":")[2] if player else ""
    turns = page_turns(page, found.has_more)
    last_row = [Button(arrow, HISTORY(me, user, to, "page")) for arrow, to in turns]
    if not chat.private:
        label, whose = (t("Everyone's"), "") if player else (t("Mine"), me.partition(":")[2])
        last_row.append(Button(label, HISTORY(me, whose, 0, "whose")))
    heading = joined(bold(t("Finished matches")), user_text(player.name) if player else t("everyone here"), by=" · ")
    text = lines(heading, *(listed or [t.text("There are none yet. Try /play.")]))
    return Screen(text, (*rows, tuple(last_row)) if last_row else rows, private=True)


async def _overruled(store: Store, stored: StoredMatch, t: Language) -> Text | None:
    found = await overruling_of(store, stored.id)
    if found and found.awarded:
        name = user_text(found.winner.name if found.winner else t("A former player"))
        return t.text("the director awarded it to {name}", name=name)
    return found and t.text("it does not count in the tournament")
