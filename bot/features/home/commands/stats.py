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
from bot.features.match.commands.options import game_and_rest
from bot.features.match.screens.phrases import points_text
from bot.features.rating.actions import queries
from bot.features.rating.actions.queries import HeadToHead
from bot.features.rating.commands.leaderboard import provisional_text, rating_text, record_text, streak_text, table_name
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
        if ctx.chat.private:
            raise _only_own()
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
    await ctx.post(await _screen(ctx, store, player, variant.name if variant else None))


def _only_own() -> Refusal:
    return Refusal("In private I show only your own records. Ask in a group that you share.")


@button(STATS)
async def switch_table(ctx: Context, user: str, variant: str, level: str, *, store: Store) -> None:
    player = await profiles.stored_profile(store, f"{ctx.chat.platform}:{user}")
    if player is None:
        raise Refusal("That player is no longer here.")
    await ctx.update(await _screen(ctx, store, player, registry.one_of(variant, VARIANTS), level))


async def _screen(
    ctx: Context, store: Store, player: Profile, wanted: str | None, wanted_level: str | None = None
) -> Screen:
    t, community = ctx.t, ctx.chat.community_key
    if ctx.chat.private and player.id != ctx.actor.id:
        raise _only_own()
    held = {(s.variant, s.level): s for s in await queries.standings_of(store, player.id, community)}
    titles = _titles(await titles_of(store, player.id, ctx.chat), t)
    keys = [key for key in held if wanted in (None, key[0])]
    if not keys and (past := await queries.past_rivals(store, player.id, community, wanted)):
        season = (await club_of(store, community)).season
        records = [_head_to_head(rivals, t, t(VARIANTS[name].title)) for name, rivals in past.items() if rivals]
        none_yet = t("No rated results in season {number} yet. /leaderboard keeps the old tables.", number=season)
        return Screen(lines(user_text(player.name), titles, none_yet, *records))
    if titles and not held:
        return Screen(lines(user_text(player.name), titles, t("There are no rated results to show here yet.")))
    if not held:
        raise Refusal("There are no rated results to show here yet. A finished match with /play gives one.")
    if not keys:
        raise Refusal(
            "{name} has no rated results in that game here. Send /stats with no game to see the others.",
            name=player.name,
        )
    key = max(keys, key=lambda key: key[1] == wanted_level)
    standing, variant = held[key], VARIANTS[key[0]]
    title = f"{t(variant.title)} · {table_name(standing.level, community, t)}"

    rank, curve, rivals, error_rates = await queries.records_of(store, standing)
    graph = await in_thread(draw_rating_graph, curve, title, (await ctx.appearance(store)).theme)
    alt = t("A graph of the rating, from {first} to {last}.", first=round(curve[0][1]), last=round(standing.score))

    named_wins = variant.scoring.names.get(2)
    text = lines(
        joined(user_text(player.name), bold(title), by=" · "),
        titles,
        t("Rating {rating}, place {place}", rating=rating_text(standing), place=rank),
        provisional_text(t) if queries.is_provisional(standing) else None,
        joined(record_text(standing, t), points_text(standing.points, t), streak_text(standing.streak), by=" · "),
        t(_WINS_BY[named_wins], count=standing.gammons) if named_wins else None,
        _error_trend(variant, error_rates, await reviews.latest_decisions(store, player.id, variant.name), t),
    )
    if not standing.level:
        text = lines(text, _head_to_head(rivals, t))
    name, level = next_choice(sorted(held), key)
    other = Button(
        f"↻ {t(VARIANTS[name].title)} · {table_name(level, community, t)}",
        STATS(ctx.actor.id, player.id.partition(":")[2], name, level),
    )
    return Screen(text, ((other,),) if len(held) > 1 else (), Picture(graph, alt))


def _head_to_head(rivals: list[HeadToHead], t: Language, game: str | None = None) -> Text:
    scores = (joined(user_text(name or t("A former player")), f"{wins} : {losses}") for name, wins, losses in rivals)
    return lines("", joined(bold(t("Head to head")), game, by=" · "), *scores)


def _titles(titles: list[Title], t: Language) -> Text | None:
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
