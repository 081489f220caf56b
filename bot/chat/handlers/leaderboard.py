"""/leaderboard."""

from bot.engine import VARIANTS, Variant
from bot.play.ratings import month_of
from bot.play.terms import last_terms
from storage import players, standings
from storage.players import PlayerRow
from storage.standings import ALL_TIME, Ladder, Standing

from .. import tokens
from ..ask import Ask
from ..command_list import LEVELS
from ..language import Language
from ..ports import Command
from ..screen import Button, Rows, Screen, Text
from ..screens.phrases import bold, following, joined, lines, points_text, user_text
from ..words import game_option

TABLES = ("", *LEVELS)
_PAGE = 10
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


async def leaderboard(ask: Ask, command: Command) -> None:
    await open_leaderboard(ask, game_option(command))


async def open_leaderboard(ask: Ask, variant: Variant | None = None) -> None:
    """Opens on play between people, unless only the asker's games against the computer give something to show."""
    game, level = (variant or (await last_terms(ask.club, ask.chat)).variant).name, ""
    db, community = ask.club.db.reader, ask.chat.community_key
    mine = [s for s in await standings.of_player(db, ask.actor.id) if (s.community, s.game) == (community, game)]
    if mine and (ask.chat.private or not await standings.page(db, Ladder(community, game), 0, 1)):
        level = mine[0].level
    await ask.post(await _screen(ask, game, level, monthly=False, page=0))


async def turn_page(ask: Ask, game: str, level: str, monthly: int, page: int, button: str) -> None:
    """`button` only keeps two buttons that lead to the same page apart."""
    game, level = tokens.one_of(game, VARIANTS), tokens.one_of(level, TABLES)
    await ask.update(await _screen(ask, game, level, monthly=bool(monthly), page=page))


def table_name(level: str, community: str, t: Language) -> str:
    if level:
        return t("Computer ({level})", level=t(LEVELS[level]).lower())
    return t("Between members") if community else t("Invited play")


def record_text(standing: Standing, t: Language) -> str:
    return t("{wins} won, {losses} lost", wins=standing.wins, losses=standing.losses)


def streak_text(streak: int) -> str:
    return f"▲{streak}" if streak > 0 else f"▼{-streak}"


async def _screen(ask: Ask, game: str, level: str, *, monthly: bool, page: int) -> Screen:
    t, db, me = ask.t, ask.club.db.reader, ask.actor.id
    ladder = Ladder(ask.chat.community_key, game, level, month_of(ask.club.clock.now()) if monthly else ALL_TIME)
    found = await standings.page(db, ladder, page * _PAGE, _PAGE + 1)
    ranked = list(enumerate(found[:_PAGE], page * _PAGE + 1))
    profiles = await players.get_many(db, [standing.player for _, standing in ranked]) | {me: ask.actor.profile}
    body = [_row(ask, place, standing, profiles.get(standing.player)) for place, standing in ranked]
    if all(standing.player != me for _, standing in ranked):
        if mine := await standings.get(db, ladder, me):
            body += [lines("…"), _row(ask, await standings.rank(db, mine), mine, ask.actor.profile)]
        else:
            body.append(lines("", t.text("You have no rated result here yet. Try /play.")))
    if ask.chat.private and not ask.actor.profile.listed:
        body.append(lines("", t.text("Others see you as anonymous until you allow your name in /settings.")))

    title, period = t(VARIANTS[game].title), t("This month") if monthly else t("All time")
    table = table_name(level, ladder.community, t)
    rows: Rows = (
        (
            Button(f"↻ {title}", tokens.LADDER(me, following(VARIANTS, game), level, monthly, 0, "game")),
            Button(f"↻ {period}", tokens.LADDER(me, game, level, not monthly, 0, "period")),
        ),
        (Button(f"↻ {table}", tokens.LADDER(me, game, following(TABLES, level), monthly, 0, "table")),),
    )
    turns = [("◀", page - 1)] * (page > 0) + [("▶", page + 1)] * (len(found) > _PAGE)
    if turns:
        rows += (tuple(Button(arrow, tokens.LADDER(me, game, level, monthly, to, "page")) for arrow, to in turns),)
    return Screen(lines(bold(f"🏆 {title} · {table} · {period}"), *body), rows)


def _row(ask: Ask, place: int, standing: Standing, profile: PlayerRow | None) -> Text:
    t, is_me = ask.t, standing.player == ask.actor.id
    named = profile and (is_me or profile.listed or standing.community)
    name = user_text(profile.name) if profile and named else t("Anonymous")
    score = f"{standing.score:+.0f}" if standing.period else f"{standing.score:.0f}"
    details = joined(record_text(standing, t), points_text(standing.points, t), streak_text(standing.streak), by=" · ")
    return joined(_MEDALS.get(place, f"{place}."), name, bold(score), "·", details, "◂" * is_me)
