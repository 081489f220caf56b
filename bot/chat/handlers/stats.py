"""/stats."""

from datetime import UTC, datetime

from bot.engine import VARIANTS, Refusal, Variant
from bot.play.ratings import START
from renderer import draw_rating_graph
from storage import players, results, reviews, standings
from storage.players import PlayerRow
from storage.standings import ALL_TIME

from .. import tokens
from ..ask import Ask
from ..ports import Command
from ..screen import Button, Picture, Screen, Text
from ..screens.phrases import bold, following, joined, lines, points_text, user_text
from ..screens.review import rate_text
from .leaderboard import record_text, streak_text, table_name

_GRAPH_MATCHES = 100
_OPPONENTS = 5
_REVIEWS = 5


async def stats(ask: Ask, command: Command) -> None:
    db, word = ask.club.db.reader, command.words.strip().removeprefix("@").lower()
    player: PlayerRow | None = ask.actor.profile
    if command.other and not command.other.is_us:
        player = await players.get(db, command.other.id)
    elif word and word != ask.actor.profile.username:
        player = await players.rated_in(db, ask.chat.community_key, word)
    await ask.post(await _screen(ask, player))


async def switch_table(ask: Ask, user: str, game: str, level: str) -> None:
    player = await players.get(ask.club.db.reader, f"{ask.chat.platform}:{user}")
    await ask.update(await _screen(ask, player, (game, level)))


async def _screen(ask: Ask, player: PlayerRow | None, wanted: tuple[str, str] | None = None) -> Screen:
    t, db, community = ask.t, ask.club.db.reader, ask.chat.community_key
    if ask.chat.private and (player is None or player.id != ask.actor.id):
        raise Refusal("In private I show only your own records. Ask in a group that you share.")
    held = await standings.of_player(db, player.id) if player else []
    tables = {(s.game, s.level): s for s in held if (s.community, s.period) == (community, ALL_TIME)}
    if not (player and tables):
        raise Refusal("There are no rated results to show here yet. A finished match with /play gives one.")
    key = wanted if wanted in tables else next(iter(tables))
    standing, variant = tables[key], VARIANTS[key[0]]
    title = f"{t(variant.title)} · {table_name(standing.level, community, t)}"

    history = await results.latest(db, standing.ladder, player.id, _GRAPH_MATCHES)
    first = (history[0].at, history[0].rating - history[0].change) if history else (standing.played_at, START)
    curve = [(datetime.fromtimestamp(at, UTC), rating) for at, rating in (first, *((r.at, r.rating) for r in history))]
    graph = await ask.services.background.quick(draw_rating_graph, curve, title, (await ask.look()).theme)
    alt = t("A graph of the rating, from {first} to {last}.", first=round(curve[0][1]), last=round(standing.score))

    named_wins = variant.scoring.names.get(2)
    text = lines(
        joined(user_text(player.name), bold(title), by=" · "),
        t("Rating {rating}, place {place}", rating=round(standing.score), place=await standings.rank(db, standing)),
        joined(record_text(standing, t), points_text(standing.points, t), streak_text(standing.streak), by=" · "),
        t("Wins by {kind}: {count}", kind=t(named_wins), count=standing.gammons) if named_wins else None,
        await _error_trend(ask, player, variant),
    )
    if not standing.level:
        rivals = [
            joined(user_text(name or t("A former player")), f"{wins} : {losses}")
            for name, wins, losses in await results.head_to_head(db, standing.ladder, player.id, _OPPONENTS)
        ]
        text = lines(text, "", bold(t("Head to head")), *rivals)
    user = player.id.partition(":")[2]
    game, level = following(sorted(tables), key)
    other = Button(
        f"↻ {t(VARIANTS[game].title)} · {table_name(level, community, t)}",
        tokens.STATS(ask.actor.id, user, game, level),
    )
    return Screen(text, ((other,),) if len(tables) > 1 else (), Picture(graph, alt))


async def _error_trend(ask: Ask, player: PlayerRow, variant: Variant) -> Text:
    rates = await reviews.error_rates(ask.club.db.reader, player.id, variant.name, _REVIEWS)
    if not rates:
        return ask.t.text("Error rate: send /review after a match to measure it.")
    return ask.t.text("Latest reviews: {trend}", trend=rate_text(variant, rates, ask.t))
