"""/leaderboard."""

from bot.engine import VARIANTS, Variant
from bot.engine.errors import N_
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.play.club.settings import club_of, season_period
from bot.play.lobby.terms import last_terms
from bot.play.people import Profile
from bot.play.ratings import tables
from bot.play.ratings.tables import ALL_TIME, Ladder, Standing, month_of
from bot.play.store import Store
from bot.presentation.phrases import LEVELS, following, points_text
from bot.presentation.screen import Button, Keyboard, Screen

from .. import tokens
from ..exchange import Exchange
from ..menus import GAME, page_turns
from ..options import game_option
from ..ports import Command
from ..registry import button, command
from ..tokens import Verb

LADDER = Verb("ladder", "wwnnw", owned=True)

_LEVELS = ("", *LEVELS)
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


@command(
    "leaderboard",
    N_("The ratings table"),
    GAME,
    order=60,
    help=N_("/leaderboard and /stats show the ratings, and /fair checks the dice."),
)
async def leaderboard(exchange: Exchange, command: Command, *, store: Store) -> None:
    await open_leaderboard(exchange, store, game_option(command))


async def open_leaderboard(exchange: Exchange, store: Store, variant: Variant | None = None) -> None:
    community, me = exchange.chat.community_key, exchange.actor.id
    usual = (await last_terms(store, exchange.chat)).variant.name
    name = variant.name if variant else await tables.first_variant(store, community, usual, me)
    level = await tables.first_level(store, community, name, me)
    await exchange.post(await _screen(exchange, store, name, level, span=0, page=0))


@button(LADDER)
async def turn_page(
    exchange: Exchange, variant: str, level: str, span: int, page: int, pressed: str, *, store: Store
) -> None:
    """`span` is 0 for the running table, 1 for the month, and one more than a past season's number.

    `pressed` only keeps two buttons that lead to the same page apart.
    """
    variant, level = tokens.one_of(variant, VARIANTS), tokens.one_of(level, _LEVELS)
    await exchange.update(await _screen(exchange, store, variant, level, span=span, page=page))


def table_name(level: str, community: str, t: Language) -> str:
    if level:
        return t("Computer ({level})", level=t(LEVELS[level]).lower())
    return t("Between members") if community else t("Invited play")


def rating_text(standing: Standing) -> str:
    return f"{standing.score:.0f}" + "?" * tables.is_provisional(standing)


def provisional_text(t: Language) -> str:
    return t("? marks a provisional rating: it rests on fewer than {count} opponents.", count=tables.ESTABLISHED)


def record_text(standing: Standing, t: Language) -> str:
    return t("{wins} won, {losses} lost", wins=standing.wins, losses=standing.losses)


def streak_text(streak: int) -> str:
    return f"▲{streak}" if streak > 0 else f"▼{-streak}"


async def _screen(exchange: Exchange, store: Store, variant: str, level: str, *, span: int, page: int) -> Screen:
    t, me = exchange.t, exchange.actor.id
    season, monthly = (await club_of(store, exchange.chat.community_key)).season, span == 1
    kept_under = {0: ALL_TIME, 1: month_of(store.uptime.now())}.get(span, season_period(span - 1))
    ladder = Ladder(exchange.chat.community_key, variant, level, kept_under)
    found = await tables.page_of(store, ladder, page, exchange.actor.profile)
    body = [_row(exchange, *line, monthly) for line in found.lines]
    if found.mine is None and span < 2:
        body.append(lines("", _not_in_table(ladder, t)))
    elif found.mine and found.mine not in found.lines:
        body += [lines("…"), _row(exchange, *found.mine, monthly)]
    if not monthly and any(tables.is_provisional(line.standing) for line in (*found.lines, found.mine) if line):
        body.append(lines("", provisional_text(t)))
    if exchange.chat.private and not exchange.actor.profile.listed:
        body.append(lines("", t.text("Others see you as anonymous until you allow your name in /settings.")))

    title, period = t(VARIANTS[variant].title), t("Season {number}", number=span - 1 if span else season)
    if monthly or season == 1:
        period = t("This month") if monthly else t("All time")
    named = table_name(level, ladder.community, t)
    rows: Keyboard = (
        (
            Button(f"↻ {title}", LADDER(me, following(VARIANTS, variant), level, span, 0, "game")),
            Button(
                f"↻ {period}", LADDER(me, variant, level, following((0, 1, *range(season, 1, -1)), span), 0, "period")
            ),
        ),
        (Button(f"↻ {named}", LADDER(me, variant, following(_LEVELS, level), span, 0, "table")),),
    )
    turns = page_turns(page, found.has_more)
    if turns:
        rows += (tuple(Button(arrow, LADDER(me, variant, level, span, to, "page")) for arrow, to in turns),)
    return Screen(lines(bold(f"🏆 {title} · {named} · {period}"), *body), rows)


def _not_in_table(ladder: Ladder, t: Language) -> Text:
    if ladder.community or ladder.level:
        return t.text("You have no rated result in this table yet. Try /play.")
    return t.text("You have no rated result in this table yet. It is for invited friends; ↻ shows the computer's.")


def _row(exchange: Exchange, place: int, standing: Standing, profile: Profile | None, monthly: bool) -> Text:
    t, is_me = exchange.t, standing.player == exchange.actor.id
    named = profile and (is_me or profile.listed or standing.community)
    name = user_text(profile.name) if profile and named else t("Anonymous")
    score = f"{standing.score:+.0f}" if monthly else rating_text(standing)
    details = joined(record_text(standing, t), points_text(standing.points, t), streak_text(standing.streak), by=" · ")
    return joined(_MEDALS.get(place, f"{place}."), name, bold(score), "·", details, "◂" * is_me)
