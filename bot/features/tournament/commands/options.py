"""The options of /tournament. Typed words that mean nothing else are the name, and so is anything in quotes."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.core.people import tidy_name
from bot.engine import Refusal
from bot.engine.errors import N_, excerpt
from bot.engine.typed import unmarked
from bot.features.match.commands.options import contradiction, play_options
from bot.features.match.screens.phrases import PACE_LABELS
from bot.features.tournament.commands.start_time import cut_end, is_spelled_start
from bot.features.tournament.model.options import Options, Schedule
from bot.features.tournament.model.tournament import (
    LATEST_SEASON,
    MOST_DIVISIONS,
    MOST_ROUNDS,
    MOST_WEEKS,
    Format,
    Rules,
)
from bot.features.tournament.screens.phrases import FORMATS
from bot.i18n.words import Phrase, meaning_of, phrases
from bot.messaging.menus import GAME
from bot.messaging.platform import Command
from bot.messaging.registry import Option

from .league_word import with_league_in_name
from .not_offered import require_on_offer
from .start_time import cut_start, unreadable_start

_QUOTED = re.compile(r"(?<!\S)[\"“«„](.+?)[\"”»“](?!\S)")
_LABEL = re.compile(r"(?<!\S)(?:format|game|length|pace|name|start):")
"""Discord's label of an option whose value is read as well without it."""
_LONGEST_COUNT = 3
"""In digits. A longer number, such as a year, is part of the name."""
_WEEKS_IN = {"months": 52 / 12, "years": 52}
_TERMS = ("game", "length", "pace", "rated", "number")
TOURNAMENT_KINDS = (*_TERMS, "format", "flag", "seeding", "rounds", "counted", "small")
_SEEDINGS = {"by-rating": N_("By rating"), "last-season": N_("By last season")}

OPTIONS = (
    Option("format", N_("What kind to open"), choices={each.value: label for each, label in FORMATS.items()}),
    GAME,
    Option("length", N_("Points to play each match to, or single")),
    Option("pace", N_("Time for a turn; relaxed gives a week a round"), choices=PACE_LABELS),
    Option("name", N_("What to call it")),
    Option("start", N_("When it starts by itself: 20:00, friday 20:00 UTC+3, in 90m")),
    Option("weekly", N_("Repeat it every week"), "flag"),
    Option("rounds", N_("How many rounds a Swiss has"), "number"),
    Option("consolation", N_("Give a knockout a second bracket for first-match losers"), "flag"),
    Option("rated", N_("Whether it counts for the ratings"), "flag"),
    Option("closed", N_("Only those whom the director admits may join"), "flag"),
    Option("divisions", N_("How many divisions a league has"), "number"),
    Option("weeks", N_("How many weeks a league's season lasts"), "number"),
    Option("seeding", N_("How a league's divisions are filled"), choices=_SEEDINGS),
)


class ParsedOptions(NamedTuple):
    """What a command was taken to say."""

    options: Options
    has_format: bool
    unused: str
    """The words that set nothing."""
    is_certain: bool
    """Whether it can be posted unseen: it names a format, and has no start, unquoted name or unused word."""


def tournament_options(command: Command, usual: Options, now: float, zone: str) -> ParsedOptions:
    """Read a command's options, with `usual` for what is left out.

    It can take a third of a second, so keep it off the event loop.
    """
    text = " ".join(unmarked(command.text).split())
    quoted = _QUOTED.search(text)
    text = _LABEL.sub("", _QUOTED.sub("", text, 1))
    for asked in text, command.options.get("start", ""):
        require_on_offer(asked, *TOURNAMENT_KINDS, "day")
    start, text, end = _cut_span(_negations_first(text), now, zone)
    given, term_words, name_words, unused = _sort_words(text)
    unused += end
    if is_spelled_start(name_words, now):
        name_words, unused = [], name_words + unused
    given |= command.options
    if written := " ".join(given.get("start", "").split()):
        start, rest, end = _cut_span(written, now, zone)
        if start is None:
            raise unreadable_start(written)
        unused += [each.text for each in phrases(rest, "small") if not each.kind] + end
    if command.other and command.options:
        unused.append(command.other.name)

    named = {key: value for key, value in command.options.items() if key in ("game", "length", "pace", "rated")}
    terms = play_options(replace(command, text=" ".join(term_words), options=named), usual.terms).terms
    if "rated" not in named and not any(meaning_of(word, "rated") for word in term_words):
        terms = terms._replace(friendly=usual.terms.friendly)
    name = given.get("name") or (quoted[1] if quoted else "")
    if name:
        unused += name_words
    name = " ".join((name or " ".join(name_words)).split())
    options = Options(
        _rules(given, usual.rules), terms, tidy_name(name) if name else usual.name, _schedule(given, start, usual)
    )
    is_doubtful = start or name_words or unused or (name and options.name != name)
    return ParsedOptions(options, "format" in given, " ".join(unused), "format" in given and not is_doubtful)


def _negations_first(text: str) -> str:
    """Return a text with each negation before its option: `haftalık değil` becomes `değil haftalık`."""
    typed, swapped = list(phrases(text, *TOURNAMENT_KINDS, "negation")), False
    for place, word in enumerate(typed):
        if place and word.meaning == "not-after" and typed[place - 1].kind in (*_TERMS, "flag"):
            typed[place - 1], typed[place], swapped = word, typed[place - 1], True
    return " ".join(word.text for word in typed) if swapped else text


def _cut_span(text: str, now: float, zone: str) -> tuple[Schedule | None, str, list[str]]:
    """Return a text's start, the rest of the text, and any time at which it says that the tournament ends."""
    end, text = cut_end(text)
    return *cut_start(text, now, zone, TOURNAMENT_KINDS), end


def _is_on(given: dict[str, str], flag: str, usual: bool) -> bool:
    return given[flag].casefold() != "false" if flag in given else usual


def _rules(given: dict[str, str], usual: Rules) -> Rules:
    if "format" in given and not meaning_of(given["format"], "format"):
        raise Refusal("Name a format: knockout, swiss, round-robin or league. Alone, /tournament lists the events.")
    rounds = int(given.get("rounds", usual.rounds_asked))
    divisions, weeks = int(given.get("divisions", usual.divisions_asked)), int(given.get("weeks", usual.weeks))
    if "rounds" in given and not rounds:
        raise Refusal("A Swiss has between 1 and {most} rounds.", most=MOST_ROUNDS)
    if "divisions" in given and not divisions:
        raise Refusal("A league has between 1 and {most} divisions.", most=MOST_DIVISIONS)
    if "weeks" in given and not weeks:
        raise Refusal("A season has between 1 and {most} weeks.", most=MOST_WEEKS)
    last_season = _last_season(given, usual.last_season)
    implied = Format.SWISS if rounds else Format.LEAGUE if divisions or weeks or last_season else usual.format
    return replace(
        usual,
        format=Format(meaning_of(given.get("format", implied), "format")),
        rounds_asked=rounds,
        consolation=_is_on(given, "consolation", usual.consolation),
        divisions_asked=divisions,
        weeks=weeks,
        last_season=last_season,
        closed=_is_on(given, "closed", usual.closed),
    )


def _last_season(given: dict[str, str], usual: int) -> int:
    if "seeding" not in given:
        return usual
    if not (seeding := meaning_of(given["seeding"], "seeding")):
        raise Refusal("A league is seeded by rating, or by last season.")
    return (usual or LATEST_SEASON) if seeding == "last-season" else 0


def _schedule(given: dict[str, str], start: Schedule | None, usual: Options) -> Schedule | None:
    weekly = _is_on(given, "weekly", any(each and each.weekly for each in (start, usual.schedule)))
    schedule = start or usual.schedule
    if weekly and schedule is None:
        raise Refusal("A weekly tournament needs a start, such as friday 20:00.")
    return schedule and schedule._replace(weekly=weekly)


def _sort_words(text: str) -> tuple[dict[str, str], list[str], list[str], list[str]]:
    """Sort words into a tournament's own options, those of its terms, those of its name, and the unused."""
    given: dict[str, str] = {}
    terms: list[str] = []
    typed = with_league_in_name(phrases(text, *TOURNAMENT_KINDS, "negation"))
    name, games_in_name, unused = [], [], []
    for place, (word, kind, meaning) in enumerate(typed):
        before, after = typed[:place][::-1], typed[place + 1 :]
        previous, following = (side[0].kind if side else None for side in (before, after))
        if kind == "number" and len(meaning.lstrip("-")) > _LONGEST_COUNT:
            name.append(word)
        elif kind == "number" and following == "rounds":
            if weeks := _WEEKS_IN.get(after[0].meaning):
                _give(given, "weeks", str(round(int(meaning) * weeks)), word)
            else:
                _give(given, after[0].meaning, meaning, word)
        elif kind == "seeding" and previous != "negation":
            _give(given, "seeding", meaning, word)
        elif (kind, following) == ("number", "counted") or (previous, kind) == ("number", "counted"):
            unused.append(word)
        elif kind == "format":
            if given.setdefault("format", meaning) != meaning:
                raise Refusal(
                    "“{word}” is a second format. If it is part of the name, put that in quotes.", word=excerpt(word)
                )
        elif kind == "flag":
            given[meaning] = "false" if previous == "negation" else "true"
        elif kind == "negation" and following == "flag":
            continue
        elif (kind == "negation" and following in _TERMS) or (previous == "negation" and kind in _TERMS):
            unused.append(word)
        elif kind == "game" and _game_is_in_name(word, before, after):
            name.append(word)
            games_in_name.append(word)
        elif kind in _TERMS:
            terms.append(word)
        elif kind == "rounds" and previous == "number" and len(before[0].meaning) <= _LONGEST_COUNT:
            continue
        elif kind != "small" or _is_in_name(before, after):
            name.append(word)
    if not any(meaning_of(word, "game") for word in terms):
        terms += games_in_name[:1]
    return given, terms, name, unused


def _give(given: dict[str, str], option: str, value: str, word: str) -> None:
    if given.setdefault(option, value) != value:
        raise contradiction(word)


def _game_is_in_name(word: str, before: list[Phrase], after: list[Phrase]) -> bool:
    """Whether a game's word is part of the name, as in `Tavla Cup` and `Cup of tavla`, but not `Cup tavla`."""
    if before and before[0].kind == "small" and _is_in_name(before[1:], [Phrase(word, "game")]):
        return True
    return not word.islower() and any(side and not side[0].kind for side in (before, after))


def _is_in_name(before: list[Phrase], after: list[Phrase]) -> bool:
    """Whether a small word is part of the name, as in `The Road to Glory`. Each list has the nearest word first."""
    beside = [next((each for each in side if each.kind != "small"), None) for side in (before, after)]
    kinds = [
        each.kind if len(each.meaning) <= _LONGEST_COUNT or each.kind != "number" else "" for each in beside if each
    ]
    return "" in kinds and "number" not in kinds
