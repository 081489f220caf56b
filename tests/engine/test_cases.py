import json
from pathlib import Path

import pytest

from bot.engine import VARIANTS, format_position, parse_position

from .helpers import legal_plays

CASES = [json.loads(line) for line in Path(__file__).with_name("plays.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['game']}: {case['why']}")
def test_the_legal_results_are_exactly_these(case):
    variant = VARIANTS[case["game"]]
    plays = legal_plays(variant, parse_position(variant, case["position"]), tuple(case["dice"]))
    assert sorted(format_position(play.result) for play in plays) == sorted(case["results"])
