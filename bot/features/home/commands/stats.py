"""/stats."""

from bot.core import profiles
from bot.core.people import Profile, tidy_name
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import VARIANTS, Refusal, Variant
from bot.engine.errors import N_, excerpt
from bot.engine.typed import folded
from bot.features.club.actions import club_of
from bot.features.coach.actions import reviews
from bot.features.coach.screens.review import TELLING_DECISIONS, rate_text
from bot.features.home.commands.history import _require_readable
from bot.features.match.commands.options import game_and_rest
from bot.features.rating.actions import queries
from bot.features.rating.actions.queries import HeadToHead, Standing
from bot.features.rating.commands.leaderboard import provisional_text, rating_text, record_text, table_name
from bot.features.tournament.actions.queries import Title, champions_called, titles_of
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.messaging import registry
from bot.messaging.context import Context
from bot.messaging.menus import GAME
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, Option, button, command
from bot.messaging.screen import Button, Picture, Screen, next_choice
from renderer import draw_rating_graph

STATS = ButtonType("stats", "www", owned=True)

_TITLES = 3
_WINS_BY = {"gammon": N_("Wins by gammon: {count}"), "mars": N_("Wins by mars: {count}")}


@command("stats", N_("Rating graph and records"), Option("player", N_("Whose records"), "person"), GAME, order=70)
async def stats(ctx: Context, command: Command, *, store: Store) -> None:
    variant, name = game_and_rest(command)
    player, community = ctx.actor.profile, ctx.chat.community_key
    if command.other and not command.other.is_us:
        player = await profiles.stored_profile(store, command.other.id) or Profile(
            command.other.id, tidy_name(command.other.name)
        )
    elif name and folded(name).removeprefix("@") not in (player.username, folded(player.name)):
        _require_readable(ctx, None)
        found = await queries.rated_players(store, community, name) or await champions_called(store, ctx.chat, name)
        if not found:
            raise Refusal(
                "Nobody called “{name}” has a rated result here. Try their @username, or reply to them.",
                name=excerpt(name),
            )
        if len(found) > 1:
            raise Refusal(
                "Several players here are called “{name}”. Give a @username, or reply to one.", name=excerpt(name)
            )
        player = found[0]
    await ctx.post(await _read_stats(ctx, store, player, variant.name if variant else None))


@button(STATS)
async def switch_table(ctx: Context, user: str, variant: str, level: str, *, store: Store) -> None:
    player = await profiles.stored_profile(store, f"{ctx.chat.platform}:{user}")
    if player is None:
        raise Refusal("That player is no longer here.")
    await ctx.update(await _read_stats(ctx, store, player, registry.one_of(variant, VARIANTS), level))


async def _read_stats(
    ctx: Context, store: Store, player: Profile, wanted: str | None, wanted_level: str | None = None
) -> Screen:
    """Read a player's records in one table, and return their screen. The game and the level choose the table."""
    t, community = ctx.t, ctx.chat.community_key
    _require_readable(ctx, player)
    held = {(s.variant, s.level): s for s in await queries.standings_of(store, player.id, community)}
    titles = await titles_of(store, player.id, ctx.chat)
    keys = [key for key in held if wanted in (None, key[0])]
    if not keys and (past := await queries.past_rivals(store, player.id, community, wanted)):
        return past_stats_screen(player, titles, past, (await club_of(store, community)).season, t)
    if titles and not held:
        return Screen(
            lines(user_text(player.name), titles_text(titles, t), t("There are no rated results to show here yet."))
        )
    if not held:
        raise Refusal("There are no rated results to show here yet. A finished match with /play gives one.")
    if not keys:
        raise Refusal(
            "{name} has no rated results in that game here. Send /stats with no game to see the others.",
            name=player.name,
        )
    key = max(keys, key=lambda key: key[1] == wanted_level)
    standing = held[key]
    records = await queries.records_of(store, standing)
    decisions = await reviews.latest_decisions(store, player.id, standing.variant)
    theme = (await ctx.appearance(store)).theme
    graph = await in_thread(draw_rating_graph, records.curve, table_title(standing, t), theme)
    following = held[next_choice(sorted(held), key)] if len(held) > 1 else None
    return stats_screen(player, standing, records, titles, decisions, graph, following, ctx.actor.id, t)


def stats_screen(
    player: Profile,
    standing: Standing,
    records: queries.Records,
    titles: list[Title],
    decisions: int,
    graph: bytes,
    following: Standing | None,
    me: str,
    t: Language,
) -> Screen:
    """A player's records in one table, with a button to their `following` table.

    `decisions` is how many their latest review judged.
    """
    variant = VARIANTS[standing.variant]
    named_wins = variant.scoring.names.get(2)
    text = lines(
        joined(user_text(player.name), bold(table_title(standing, t)), by=" · "),
        titles_text(titles, t),
        t("Rating {rating}, place {place}", rating=rating_text(standing), place=records.rank),
        provisional_text(t) if queries.is_provisional(standing) else None,
        record_text(standing, t),
        t(_WINS_BY[named_wins], count=standing.gammons) if named_wins else None,
        _error_trend(variant, records.error_rates, decisions, t),
        None if standing.level else _head_to_head(records.rivals, t),
    )
    first, last = round(records.curve[0][1]), round(standing.score)
    picture = Picture(graph, t("A graph of the rating, from {first} to {last}.", first=first, last=last))
    if following is None:
        return Screen(text, (), picture)
    token = STATS(me, player.id.partition(":")[2], following.variant, following.level)
    return Screen(text, ((Button(f"↻ {table_title(following, t)}", token),),), picture)


def past_stats_screen(
    player: Profile, titles: list[Title], rivals: dict[str, list[HeadToHead]], season: int, t: Language
) -> Screen:
    """The titles and head-to-head records, by game, of a player who has no result in this season."""
    records = [_head_to_head(each, t, t(VARIANTS[name].title)) for name, each in rivals.items() if each]
    none_yet = t("No rated results in season {number} yet. /leaderboard keeps the old tables.", number=season)
    return Screen(lines(user_text(player.name), titles_text(titles, t), none_yet, *records))


def table_title(standing: Standing, t: Language) -> str:
    """The game and the name of a standing's table."""
    return f"{t(VARIANTS[standing.variant].title)} · {table_name(standing.level, standing.community, t)}"


def _head_to_head(rivals: list[HeadToHead], t: Language, game: str | None = None) -> Text:
    scores = (joined(user_text(name or t("A former player")), f"{wins} : {losses}") for name, wins, losses in rivals)
    return lines("", joined(bold(t("Head to head")), game, by=" · "), *scores)


def titles_text(titles: list[Title], t: Language) -> Text | None:
    """The number of a player's tournament titles, and the names of the latest."""
    latest = [user_text(title.name) for title in titles[:_TITLES] if title.name]
    count = t.plural("🏆 {n} title", "🏆 {n} titles", len(titles))
    return (
        joined(count, joined(*latest, "…" * (len(titles) > len(latest) > 0), by=t.comma), by=": ") if titles else None
    )


def _error_trend(variant: Variant, rates: list[float], latest_decisions: int, t: Language) -> Text:
    if not rates:
        return t.text("Error rate: send /review after a match to measure it.")
    return t.text(
        "Latest reviews: {trend}", trend=rate_text(variant, rates, t, few=latest_decisions < TELLING_DECISIONS)
    )
