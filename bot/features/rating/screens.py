"""The leaderboard, and the words for a rating and a record."""

from bot.core.people import Actor
from bot.engine import VARIANTS
from bot.features.club.screens import EXPORT_CLUB
from bot.features.match.model.terms import all_games, usual_games
from bot.features.match.screens.buttons import ticked
from bot.features.match.screens.phrases import LEVELS, points_text
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.messaging.menus import page_turns
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Keyboard, Screen, in_rows

from .actions import queries
from .actions.queries import Ladder, Standing

LADDER = ButtonType("ladder", "wwnnw", owned=True)
"""The game, level, span and page, and a word that keeps two buttons to the same page apart.

The span is 0 for the current season, 1 for the month, or one more than a past season's number.
"""

MORE_GAMES = "more"
"""The word of the button that shows every game."""

_LEVELS = ("", *LEVELS)
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_INDENT = "\N{EM SPACE}"
"""Before a record, which has a line of its own so that a phone does not wrap it. Chats drop plain spaces there."""


def table_name(level: str, community: str, t: Language) -> str:
    """The name of a table: against a level of the computer, between members, or of invited play."""
    if level:
        return t("Computer ({level})", level=t(LEVELS[level]).lower())
    return t("Between members") if community else t("Invited play")


def rating_text(standing: Standing) -> str:
    """A rating, with a ? if it is provisional."""
    return f"{standing.score:.0f}" + "?" * queries.is_provisional(standing)


def provisional_text(t: Language) -> str:
    return t("? marks a provisional rating: it rests on fewer than {count} opponents.", count=queries.ESTABLISHED)


def record_text(standing: Standing, t: Language) -> Text:
    """A standing's wins and losses, points and current streak."""
    results = t("{wins} won, {losses} lost", wins=standing.wins, losses=standing.losses)
    streak = f"▲{standing.streak}" if standing.streak > 0 else f"▼{-standing.streak}"
    reported = t("{count} reported", count=standing.reported) if standing.reported else None
    return joined(results, reported, points_text(standing.points, t), streak, by=" · ")


def leaderboard_screen(
    found: queries.Page, ladder: Ladder, season: int, span: int, page: int, reader: Actor, t: Language, *, more: bool
) -> Screen:
    """A page of a leaderboard with the reader's own line. `season` is the current one, and `span` is as in `LADDER`."""
    me, variant, level, monthly = reader.id, ladder.variant, ladder.level, span == 1
    body = [_row(line, me, t, monthly=monthly) for line in found.lines]
    if found.mine is None and span < 2:
        body.append(lines("", _not_in_table(ladder, t)))
    elif found.mine and found.mine not in found.lines:
        body += [lines("…"), _row(found.mine, me, t, monthly=monthly)]
    if not monthly and any(queries.is_provisional(line.standing) for line in (*found.lines, found.mine) if line):
        body.append(lines("", provisional_text(t)))
    if reader.chat.private and not reader.profile.listed:
        body.append(lines("", t.text("Others see you as anonymous until you allow your name in /settings.")))

    title, named = t(VARIANTS[variant].title), table_name(level, ladder.community, t)
    pages = [
        Button(arrow, LADDER(me, variant, level, span, to, "page")) for arrow, to in page_turns(page, found.has_more)
    ]
    export = [Button(t("Export"), EXPORT_CLUB())] if ladder.community and (len(found.lines) > 1 or season > 1) else []
    rows = (*_choices(ladder, season, span, me, t, more=more), (*pages, *export))
    heading = bold(f"🏆 {title} · {named} · {_period_name(span, season, t)}")
    return Screen(lines(heading, *body), tuple(filter(None, rows)))


def _period_name(span: int, season: int, t: Language) -> str:
    if span == 1:
        return t("This month")
    return t("All time") if season == 1 else t("Season {number}", number=span - 1 if span else season)


def _choices(ladder: Ladder, season: int, span: int, me: str, t: Language, *, more: bool) -> Keyboard:
    """The games, tables and periods, with the present ones ticked. With `more`, the rarer games are there too."""
    variant, level = ladder.variant, ladder.level
    usual = dict.fromkeys((*usual_games(t.code), VARIANTS[variant]))
    games = [
        Button(ticked(t(game.title), game.name == variant), LADDER(me, game.name, level, span, 0, "game"))
        for game in (all_games(t.code) if more else usual)
    ]
    games += [] if more else [Button(t("More"), LADDER(me, variant, level, span, 0, MORE_GAMES))]
    labels = {"": t("People"), **{name: f"🤖 {t(label)}" for name, label in LEVELS.items()}}
    tables = (
        Button(ticked(labels[each], each == level), LADDER(me, variant, each, span, 0, "table")) for each in _LEVELS
    )
    # Of the past seasons, the one that is shown and those beside it, or else the last.
    past = [each for each in ((span + 1, span, span - 1) if span > 1 else (season,)) if 1 < each <= season]
    periods = (
        Button(ticked(_period_name(each, season, t), each == span), LADDER(me, variant, level, each, 0, "period"))
        for each in (1, 0, *past)
    )
    return (*in_rows(games, 3 if more else 4), tuple(tables), tuple(periods))


def _not_in_table(ladder: Ladder, t: Language) -> Text:
    if ladder.community or ladder.level:
        return t.text("You have no rated result in this table yet. Try /play.")
    return t.text("You have no rated result in this table yet. It is for invited friends; 🤖 shows the computer's.")


def _row(line: queries.Line, me: str, t: Language, *, monthly: bool) -> Text:
    place, standing, profile = line
    is_me = standing.player == me
    named = profile and (is_me or profile.listed or standing.community)
    name = user_text(profile.name) if profile and named else t("Anonymous")
    score = f"{standing.score:+.0f}" if monthly else rating_text(standing)
    heading = joined(_MEDALS.get(place, f"{place}."), name, bold(score), "◂" * is_me)
    return lines(heading, joined(_INDENT, record_text(standing, t)))
