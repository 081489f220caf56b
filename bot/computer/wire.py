"""The answers of a worker as JSON values. Both ends are one version of the code, and none of this is stored."""

from typing import Any

from bot.engine.codec import dump_event, dump_match, load_event, load_match

from .advice import Hint
from .analysis import Finding
from .codec import dump_ranked, load_prospects, load_ranked
from .prospects import CubeAdvice
from .review import dump_grounds, load_grounds


def dump_hint(hint: Hint) -> list[Any]:
    plays = list(map(dump_ranked, hint.plays))
    return [hint.best and dump_event(hint.best), hint.prospects, plays, hint.cube, hint.beaver, hint.doubled]


def load_hint(data: list[Any]) -> Hint:
    best, prospects, plays, cube, beaver, doubled = data
    ranked = tuple(map(load_ranked, plays))
    return Hint(
        best and load_event(best), load_prospects(prospects), ranked, cube and CubeAdvice(*cube), beaver, doubled
    )


def dump_finding(finding: Finding) -> list[Any]:
    best = finding.best and dump_event(finding.best)
    return [dump_match(finding.after), finding.loss, best, finding.luck, finding.chances, dump_grounds(finding)]


def load_finding(data: list[Any]) -> Finding:
    after, loss, best, luck, chances, grounds = data
    return Finding(load_match(after), loss, best and load_event(best), luck, chances, **load_grounds(grounds))
