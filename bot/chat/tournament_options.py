"""The options of /tournament. Typed words that mean nothing else are the name, and so is anything in quotes."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.engine import Refusal
from bot.engine.errors import excerpt
from bot.engine.variants import find_variant
from bot.play.lobby.terms import Terms
from bot.play.people import tidy_name
from bot.play.tournaments.timing import Schedule
from bot.play.tournaments.tournament import MOST_ROUNDS, Format, Tournament

from .options import is_term, play_options
from .ports import Command
from .times import cut_start, unreadable_start
from .tournament_words import meaning_of

_QUOTED = re.compile(r"(?<!\S)[\"“«„](.+?)[\"”»“](?!\S)")
_COUNT = re.compile(r"[-+]?[0-9]{1,3}")


class TournamentOptions(NamedTuple):
    tournament: Tournament
    name: str
    terms: Terms
    schedule: Schedule | None


def tournament_options(command: Command, usual: Terms, now: float, zone: str) -> TournamentOptions:
    """What is left out is as in `usual`."""
    text = " ".join(command.text.split())
    quoted = _QUOTED.search(text)
    start, text = cut_start(_QUOTED.sub("", text, 1), now, zone)
    given, term_words, name_words = _sorted_out(text.split())
    given |= command.options
    if written := " ".join(given.get("start", "").split()):
        start, rest = cut_start(written, now, zone)
        if start is None or rest:
            raise unreadable_start(written)
    if not meaning_of(given.get("format", ""), "format"):
        raise Refusal("Name a format: knockout, swiss or round-robin. With nothing, /tournament lists the tournaments.")

    named = {key: value for key, value in command.options.items() if key in ("game", "length", "pace", "rated")}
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


def _sorted_out(words: list[str]) -> tuple[dict[str, str], list[str], list[str]]:
    """A tournament's own options, the words of its terms, and those of its name."""
    given: dict[str, str] = {}
    terms, name = [], []
    while words:
        pair, word = " ".join(words[:2]), words[0].rstrip(",")
        if len(words) > 1 and (meaning_of(pair, "format") or find_variant(pair)):
            word, words = pair, words[1:]
        words = words[1:]
        if _COUNT.fullmatch(word) and words and meaning_of(words[0], "rounds"):
            given["rounds"], words = word, words[1:]
        elif format_name := meaning_of(word, "format"):
            if given.setdefault("format", format_name) != format_name:
                raise Refusal(
                    "“{word}” is a second format. If it is part of the name, put that in quotes.", word=excerpt(word)
                )
        elif flag := meaning_of(word, "flag"):
            given[flag] = "true"
        elif find_variant(word) or is_term(word) or _COUNT.fullmatch(word):
            terms.append(word)
        else:
            name.append(word)
    return given, terms, name
