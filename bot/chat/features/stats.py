"""/stats."""

from bot.engine import VARIANTS, Refusal, Variant
from bot.engine.errors import N_
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.play import profiles
from bot.play.people import Profile
from bot.play.ratings import tables
from bot.play.store import Store
from bot.presentation.phrases import following, points_text
from bot.presentation.review import rate_text
from bot.presentation.screen import Button, Picture, Screen
from bot.runtime.threads import in_thread
from renderer import draw_rating_graph

from ..exchange import Exchange
from ..ports import Command
from ..registry import Option, button, command
from ..tokens import Verb
from .leaderboard import record_text, streak_text, table_name

STATS = Verb("stats", "www", owned=True)


@command("stats", N_("Rating graph and records"), Option("player", N_("Whose records"), "person"), order=70)
async def stats(exchange: Exchange, command: Command, *, store: Store) -> None:
    word = command.text.strip().removeprefix("@").lower()
    player: Profile | None = exchange.actor.profile
    if command.other and not command.other.is_us:
        player = await profiles.stored_profile(store, command.other.id)
    elif word and word != exchange.actor.profile.username:
        player = await tables.rated_player(store, exchange.chat.community_key, word)
    await exchange.post(await _screen(exchange, store, player))


@button(STATS)
async def switch_table(exchange: Exchange, user: str, variant: str, level: str, *, store: Store) -> None:
    player = await profiles.stored_profile(store, f"{exchange.chat.platform}:{user}")
    await exchange.update(await _screen(exchange, store, player, (variant, level)))


async def _screen(
    exchange: Exchange, store: Store, player: Profile | None, wanted: tuple[str, str] | None = None
) -> Screen:
    t, community = exchange.t, exchange.chat.community_key
    if exchange.chat.private and (player is None or player.id != exchange.actor.id):
        raise Refusal("In private I show only your own records. Ask in a group that you share.")
    held = {(s.variant, s.level): s for s in await tables.standings_of(store, player.id, community)} if player else {}
    if not (player and held):
        raise Refusal("There are no rated results to show here yet. A finished match with /play gives one.")
    key = wanted if wanted in held else next(iter(held))
    standing, variant = held[key], VARIANTS[key[0]]
    title = f"{t(variant.title)} · {table_name(standing.level, community, t)}"

    rank, curve, rivals, error_rates = await tables.records_of(store, standing)
    graph = await in_thread(draw_rating_graph, curve, title, (await exchange.look(store)).theme)
    alt = t("A graph of the rating, from {first} to {last}.", first=round(curve[0][1]), last=round(standing.score))

    named_wins = variant.scoring.names.get(2)
    text = lines(
        joined(user_text(player.name), bold(title), by=" · "),
        t("Rating {rating}, place {place}", rating=round(standing.score), place=rank),
        joined(record_text(standing, t), points_text(standing.points, t), streak_text(standing.streak), by=" · "),
        t("Wins by {kind}: {count}", kind=t(named_wins), count=standing.gammons) if named_wins else None,
        _error_trend(variant, error_rates, t),
    )
    if not standing.level:
        scores = [
            joined(user_text(name or t("A former player")), f"{wins} : {losses}") for name, wins, losses in rivals
        ]
        text = lines(text, "", bold(t("Head to head")), *scores)
    name, level = following(sorted(held), key)
    other = Button(
        f"↻ {t(VARIANTS[name].title)} · {table_name(level, community, t)}",
        STATS(exchange.actor.id, player.id.partition(":")[2], name, level),
    )
    return Screen(text, ((other,),) if len(held) > 1 else (), Picture(graph, alt))


def _error_trend(variant: Variant, rates: list[float], t: Language) -> Text:
    if not rates:
        return t.text("Error rate: send /review after a match to measure it.")
    return t.text("Latest reviews: {trend}", trend=rate_text(variant, rates, t))
