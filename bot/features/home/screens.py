"""The screens of /start, /help, /history and /stats."""

from datetime import datetime, tzinfo

from babel.dates import format_date

from bot.core.people import Actor, Profile
from bot.engine import VARIANTS, Variant
from bot.engine.errors import N_
from bot.features.coach.commands.review import REVIEW
from bot.features.coach.screens.review import TELLING_DECISIONS, rate_text
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import result_line
from bot.features.moderation.model import may_void
from bot.features.moderation.screens import VOID_ASK
from bot.features.rating.actions import queries
from bot.features.rating.actions.queries import HeadToHead, Standing
from bot.features.rating.actions.taking_back import has_standing_result
from bot.features.rating.screens import provisional_text, rating_text, record_text, table_name
from bot.features.tournament.actions.queries import DirectorsRuling, Title
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, bold, joined, lines, user_text
from bot.messaging.menus import page_turns
from bot.messaging.registry import MAIN_COMMANDS, SPECS, ButtonType, command_specs
from bot.messaging.screen import Button, Keyboard, Picture, Screen, Tone, in_rows

HISTORY = ButtonType("history", "wnw", owned=True)
"""Its first field is the user whose matches to list, or empty for the community's."""
EXPORT = ButtonType("export", "n")
HOME_LINK = ButtonType("home")

HISTORY_PAGE = 4

STATS = ButtonType("stats", "www", owned=True)

_TITLES = 3
_WINS_BY = {"gammon": N_("Wins by gammon: {count}"), "mars": N_("Wins by mars: {count}")}

OPEN = ButtonType("open", "w")
"""Opens the screen that it names, for whoever presses it."""

_TITLE = N_("🎲 Backgammon, long nardy, tavla and more")


def history_screen(
    matches: list[tuple[StoredMatch, DirectorsRuling | None]],
    player: Profile | None,
    page: int,
    zone: tzinfo,
    reader: Actor,
    t: Language,
    *,
    has_more: bool,
    is_admin: bool,
) -> Screen:
    """A page of finished matches, each with a director's overruling if any, and buttons to review and export them.

    An admin can also void each result that stands, except a loss that may be their own.
    """
    me = reader.id
    listed = []
    rows: Keyboard = ()
    for number, (stored, overruling) in enumerate(matches, page * HISTORY_PAGE + 1):
        day = format_date(datetime.fromtimestamp(stored.ended_at or 0, zone), t("d MMM y"), t.code)
        is_said = stored.names_its_award or (stored.taken_back and overruling and not overruling.awarded)
        ruled = None if is_said else _overruled(overruling, t)
        listed.append(joined(f"{number}.", joined(result_line(stored, t), day, ruled, by=" · ")))
        review = Button(t("Review {number}", number=number), REVIEW(stored.id))
        row = [] if stored.reported else [review, Button(t("Export {number}", number=number), EXPORT(stored.id))]
        if is_admin and has_standing_result(stored) and may_void(stored, me):
            row.append(Button(t("Void {number}", number=number), VOID_ASK(me, stored.id)))
        rows += (tuple(row),) if row else ()

    user = player.id.partition(":")[2] if player else ""
    turns = page_turns(page, has_more)
    last_row = [Button(arrow, HISTORY(me, user, to, "page")) for arrow, to in turns]
    if not reader.chat.private:
        label, whose = (t("Everyone's"), "") if player else (t("Mine"), me.partition(":")[2])
        last_row.append(Button(label, HISTORY(me, whose, 0, "whose")))
    heading = joined(bold(t("Finished matches")), user_text(player.name) if player else t("everyone here"), by=" · ")
    text = lines(heading, *(listed or [t.text("There are none yet. Try /play.")]))
    return Screen(text, (*rows, tuple(last_row)) if last_row else rows, private=True)


def _overruled(found: DirectorsRuling | None, t: Language) -> Text | None:
    if found and found.awarded:
        name = user_text(found.winner.name if found.winner else t("A former player"))
        return t.text("the director awarded it to {name}", name=name)
    return found and t.text("it does not count in the tournament")


def stats_screen(
    player: Profile,
    standing: Standing,
    records: queries.Records,
    titles: list[Title],
    decisions: int,
    graph: bytes,
    others: list[Standing],
    me: str,
    t: Language,
) -> Screen:
    """A player's records in one table, with a button to each of the `others`.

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
    user = player.id.partition(":")[2]
    buttons = [Button(table_title(other, t), STATS(me, user, other.variant, other.level)) for other in others]
    return Screen(text, in_rows(buttons, 2), picture)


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


def welcome_screen(t: Language) -> Screen:
    text = lines(
        bold(t(_TITLE)),
        "",
        t.text("New to the game? /learn guides you through a first one."),
        t.text("Know it already? /play a friend or the computer."),
    )
    return Screen(text, (_first_row(t),))


def stray_text_screen(t: Language) -> Screen:
    """The answer to a message that means nothing to the bot."""
    return Screen(
        t.text("I did not understand that. Shall we play?"), ((play_button(t), Button(t("Help"), OPEN("help"))),)
    )


def help_screen(t: Language) -> Screen:
    """The main commands, with the way to the rest."""
    listed = (joined(Span(f"/{name}", Style.COMMAND), t(SPECS[name].description), by=" – ") for name in MAIN_COMMANDS)
    rows = (
        _first_row(t),
        (
            Button(t("Rules"), OPEN("rules")),
            Button(t("Leaderboard"), OPEN("leaderboard")),
            Button(t("Settings"), OPEN("settings")),
        ),
        (Button(t("All commands"), OPEN("commands")),),
    )
    return Screen(lines(bold(t(_TITLE)), *listed), rows)


def commands_screen(t: Language, *, online: bool) -> Screen:
    """Every command. Those that need other people's private chats are listed only if `online`."""
    listed = (t.text(spec.help) for spec in command_specs() if spec.help and (online or not spec.online))
    return Screen(lines(bold(t("All commands")), *listed), (_first_row(t),))


def _first_row(t: Language) -> tuple[Button, ...]:
    return Button(t("🎓 Learn"), OPEN("learn"), Tone.GOOD), play_button(t)


def play_button(t: Language) -> Button:
    return Button(t("Play"), OPEN("play"), Tone.MAIN)
