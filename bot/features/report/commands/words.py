"""Reading a report as people type it."""

import re
from typing import NamedTuple

from bot.engine import SINGLE_GAME, VARIANTS, Refusal
from bot.engine.typed import plain
from bot.features.match.commands.options import contradiction, game_named
from bot.features.report.model import Claim, Score
from bot.i18n.words import Phrase, phrases, stem
from bot.messaging.platform import Command

REPORT_KINDS = ("game", "rated", "length", "report", "small", "number")
_SCORE = re.compile(r"(?<![^\s(])([0-9]{1,4}) ?[-‐‑‒–—−:/xх×] ?([0-9]{1,4})(?![^\s.;!)])", re.IGNORECASE)


class Words(NamedTuple):
    """What a command says. `name` is all that was no option: the opponent's name, or a mistake."""

    claim: Claim
    name: str


def read_report(command: Command) -> Words:
    """Read a score, the reporter's points first, and any game, length, `friendly` or `again` beside it."""
    score, rest = _cut_score(command.options.get("score", command.text))
    rest += _phrases(command.options.get("length", ""))
    given = {"game": game_named(command.options["game"]).name} if "game" in command.options else {}
    for word, kind, meaning in rest:
        if kind and given.setdefault("length" if kind == "number" else kind, meaning) != meaning:
            raise contradiction(word)
    length = given.get("length")
    if length == "money":
        raise Refusal("A money session cannot be reported. Report a match, or a single game.")
    claim = Claim(
        score,
        VARIANTS.get(given.get("game", "")),
        None if length is None else SINGLE_GAME if length == "single" else int(length),
        given["rated"] == "friendly" if "rated" in given else None,
        is_another="report" in given,
    )
    return Words(claim, " ".join(phrase.text for phrase in rest if not phrase.kind))


def _cut_score(text: str) -> tuple[Score, list[Phrase]]:
    """Split a text into its score and its other phrases. Two numbers alone are a score too: `5 to 3`."""
    text = " ".join(map(stem, plain(text).replace(",", " ").split()))
    found = _SCORE.findall(text)
    if len(found) > 1:
        raise Refusal("Report one score at a time.")
    rest = _phrases(_SCORE.sub(" ", text).replace("(", " ").replace(")", " "))
    if found:
        return (int(found[0][0]), int(found[0][1])), rest
    numbers = [int(phrase.meaning) for phrase in rest if phrase.kind == "number"]
    if len(numbers) != 2 or min(numbers) < 0:
        raise Refusal("I found no score there. Write it as 5-3, with your own points first.")
    return (numbers[0], numbers[1]), [phrase for phrase in rest if phrase.kind != "number"]


def _phrases(text: str) -> list[Phrase]:
    return [each for each in phrases(text, *REPORT_KINDS) if each.meaning != "skipped"]
