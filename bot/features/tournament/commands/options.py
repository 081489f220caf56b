"""The options of /tournament. Typed words that mean nothing else are the name, and so is anything in quotes."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.core.people import tidy_name
from bot.engine import Refusal
from bot.engine.errors import excerpt
from bot.engine.typed import unmarked
from bot.features.match.commands.options import play_options
from bot.features.tournament.model.options import Options, Schedule
from bot.features.tournament.model.tournament import MOST_ROUNDS, Format, Rules
from bot.i18n.words import Phrase, meaning_of, phrases
from bot.messaging.platform import Command

from .start_time import cut_start, unreadable_start

_QUOTED = re.compile(r"(?<!\S)[\"“«„](.+?)[\"”»“](?!\S)")
_LONGEST_COUNT = 3
"""In digits. A longer number, such as a year, is part of the name."""
_TERMS = ("game", "length", "pace", "rated", "number")
TOURNAMENT_KINDS = (*_TERMS, "format", "flag", "rounds", "counted", "small")


class ParsedOptions(NamedTuple):
    """What a command was taken to say."""

    options: Options
    has_format: bool
    unused: str
    """The words that set nothing."""
    is_certain: bool
    """Whether it can be posted unseen: it names a format, and has no start, unquoted name or unused word."""


def tournament_options(command: Command, usual: Options, now: float, zone: str) -> ParsedOptions:
    """What is left out is as in `usual`. It can take a third of a second, so keep it off the event loop."""
    text = " ".join(unmarked(command.text).split())
    quoted = _QUOTED.search(text)
    start, text = cut_start(_QUOTED.sub("", text, 1), now, zone, TOURNAMENT_KINDS)
    given, term_words, name_words, unused = _sorted_out(text)
    given |= command.options
    if written := " ".join(given.get("start", "").split()):
        start, rest = cut_start(written, now, zone, TOURNAMENT_KINDS)
        if start is None:
            raise unreadable_start(written)
        unused += [each.text for each in phrases(rest, "small") if not each.kind]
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


def _is_on(given: dict[str, str], flag: str, usual: bool) -> bool:
    return given[flag].casefold() != "false" if flag in given else usual


def _rules(given: dict[str, str], usual: Rules) -> Rules:
    if "format" in given and not meaning_of(given["format"], "format"):
        raise Refusal("Name a format: knockout, swiss or round-robin. With nothing, /tournament lists the tournaments.")
    rounds = int(given.get("rounds", usual.rounds_asked))
    if "rounds" in given and not rounds:
        raise Refusal("A Swiss has between 1 and {most} rounds.", most=MOST_ROUNDS)
    return replace(
        usual,
        format=Format(meaning_of(given.get("format", Format.SWISS if rounds else usual.format), "format")),
        rounds_asked=rounds,
        consolation=_is_on(given, "consolation", usual.consolation),
    )


def _schedule(given: dict[str, str], start: Schedule | None, usual: Options) -> Schedule | None:
    weekly = _is_on(given, "weekly", any(each and each.weekly for each in (start, usual.schedule)))
    schedule = start or usual.schedule
    if weekly and schedule is None:
        raise Refusal("A weekly tournament needs a start, such as friday 20:00.")
    return schedule and schedule._replace(weekly=weekly)


def _sorted_out(text: str) -> tuple[dict[str, str], list[str], list[str], list[str]]:
    """A tournament's own options, the words of its terms, those of its name, and those that set nothing."""
    given: dict[str, str] = {}
    terms: list[str] = []
    typed, name, games_in_name, unused = list(phrases(text, *TOURNAMENT_KINDS, "negation")), [], [], []
    for place, (word, kind, meaning) in enumerate(typed):
        before, after = typed[:place][::-1], typed[place + 1 :]
        previous, following = (side[0].kind if side else None for side in (before, after))
        if kind == "number" and len(meaning.lstrip("-")) > _LONGEST_COUNT:
            name.append(word)
        elif kind == "number" and following == "rounds":
            if given.setdefault("rounds", meaning) != meaning:
                raise Refusal("“{word}” contradicts an earlier word. Give each option once.", word=excerpt(word))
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
        elif kind == "rounds" and previous == "number":
            continue
        elif kind != "small" or _is_in_name(before, after):
            name.append(word)
    if not any(meaning_of(word, "game") for word in terms):
        terms += games_in_name[:1]
    return given, terms, name, unused


def _game_is_in_name(word: str, before: list[Phrase], after: list[Phrase]) -> bool:
    """As in `Tavla Cup` and `Cup of tavla`, but not in `Cup tavla`."""
    if before and before[0].kind == "small" and _is_in_name(before[1:], [Phrase(word, "game")]):
        return True
    return not word.islower() and any(side and not side[0].kind for side in (before, after))


def _is_in_name(before: list[Phrase], after: list[Phrase]) -> bool:
    """A small word is skipped in `to 5 points`, but not in `The Road to Glory`. Each list has the nearest first."""
    beside = [next((each for each in side if each.kind != "small"), None) for side in (before, after)]
    kinds = [
        each.kind if len(each.meaning) <= _LONGEST_COUNT or each.kind != "number" else "" for each in beside if each
    ]
    return "" in kinds and "number" not in kinds
