"""The options of /tournament. Typed words that mean nothing else are the name, and so is anything in quotes."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.engine import SINGLE_GAME, Refusal
from bot.engine.errors import excerpt
from bot.engine.typed import unmarked
from bot.i18n.words import Phrase, meaning_of, phrases
from bot.play.lobby.terms import MONEY, Terms
from bot.play.people import tidy_name
from bot.play.tournaments.timing import Schedule
from bot.play.tournaments.tournament import MOST_ROUNDS, Format, Tournament

from .options import play_options
from .ports import Command
from .times import cut_start, unreadable_start

_QUOTED = re.compile(r"(?<!\S)[\"“«„](.+?)[\"”»“](?!\S)")
_LONGEST_COUNT = 3
"""In digits. A longer number, such as a year, is part of the name."""
_TERMS = ("game", "length", "pace", "rated", "number")
TOURNAMENT_KINDS = (*_TERMS, "format", "flag", "rounds", "small")


class TournamentOptions(NamedTuple):
    tournament: Tournament
    name: str
    terms: Terms
    schedule: Schedule | None


def tournament_options(command: Command, usual: Terms, now: float, zone: str) -> TournamentOptions:
    """What is left out is as in `usual`."""
    text = " ".join(unmarked(command.text).split())
    quoted = _QUOTED.search(text)
    start, text = cut_start(_QUOTED.sub("", text, 1), now, zone)
    given, term_words, name_words = _sorted_out(text)
    given |= command.options
    if written := " ".join(given.get("start", "").split()):
        start, rest = cut_start(written, now, zone)
        if start is None or rest:
            raise unreadable_start(written)
    if not meaning_of(given.get("format", ""), "format"):
        raise Refusal("Name a format: knockout, swiss or round-robin. With nothing, /tournament lists the tournaments.")

    named = {key: value for key, value in command.options.items() if key in ("game", "length", "pace", "rated")}
    # A club that plays money sessions still needs its tournaments' matches to end.
    usual = usual._replace(length=SINGLE_GAME) if usual.length == MONEY else usual
    terms = play_options(replace(command, text=" ".join(term_words), options=named), usual).terms
    weekly, consolation = (given.get(flag, "false").casefold() != "false" for flag in ("weekly", "consolation"))
    tournament = Tournament(Format(given["format"]), int(given.get("rounds", 0)), consolation)
    if "rounds" in given and tournament.format is not Format.SWISS:
        raise Refusal("Only a Swiss takes a number of rounds.")
    if "rounds" in given and not 1 <= tournament.rounds_asked <= MOST_ROUNDS:
        raise Refusal("A Swiss has between 1 and {most} rounds.", most=MOST_ROUNDS)
    if consolation and tournament.format is not Format.KNOCKOUT:
        raise Refusal("Only a knockout has a consolation.")
    if weekly and start is None:
        raise Refusal("A weekly tournament needs a start, such as friday 20:00.")
    name = given.get("name") or " ".join([*([quoted[1]] if quoted else []), *name_words])
    return TournamentOptions(tournament, name.strip() and tidy_name(name), terms, start and Schedule(*start, weekly))


def _sorted_out(text: str) -> tuple[dict[str, str], list[str], list[str]]:
    """A tournament's own options, the words of its terms, and those of its name."""
    given: dict[str, str] = {}
    terms: list[str] = []
    typed, name, games_in_name = list(phrases(text, *TOURNAMENT_KINDS)), [], []
    for place, (word, kind, meaning) in enumerate(typed):
        before, after = typed[:place][::-1], typed[place + 1 :]
        if kind == "number" and len(meaning.lstrip("-")) > _LONGEST_COUNT:
            name.append(word)
        elif kind == "number" and after and after[0].kind == "rounds":
            given["rounds"] = meaning
        elif kind == "format":
            if given.setdefault("format", meaning) != meaning:
                raise Refusal(
                    "“{word}” is a second format. If it is part of the name, put that in quotes.", word=excerpt(word)
                )
        elif kind == "flag":
            given[meaning] = "true"
        elif kind == "game" and _game_is_in_name(word, before, after):
            name.append(word)
            games_in_name.append(word)
        elif kind in _TERMS:
            terms.append(word)
        elif kind == "rounds" and before and before[0].kind == "number":
            continue
        elif kind != "small" or _is_in_name(before, after):
            name.append(word)
    if not any(meaning_of(word, "game") for word in terms):
        terms += games_in_name[:1]
    return given, terms, name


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
