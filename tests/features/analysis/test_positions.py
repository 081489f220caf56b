from dataclasses import replace
from random import Random

import pytest

from bot.engine import VARIANTS, Match, Opened, Phase, Played, Refusal, Rolled, apply
from bot.features.coach.model.positions import are_a_play_apart, position_code, position_of
from bot.formats import read_position, write_position


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_a_code_holds_each_position_of_a_game_and_a_play_is_seen_from_either_end(variant):
    random = Random(3)
    match = apply(Match.new(variant, variant.lengths[-1]), Opened((2, 1)))
    for _ in range(30):
        if match.game.phase is Phase.ROLL:
            match = apply(match, Rolled(match.game.mover, tuple(sorted(random.sample(range(1, 7), 2), reverse=True))))
        assert len(code := position_code(match)) <= 31
        assert position_of(code) == replace(match, turn=0)
        play = random.choice(match.tree.plays)
        before, match = match, apply(match, Played(match.game.mover, play.steps))
        assert are_a_play_apart(before, match) == are_a_play_apart(match, before) == bool(play.steps)


@pytest.mark.parametrize(
    "text",
    [
        "XGID=-b----E-C---eE---c-e----B-:2:-1:-1:00:3:6:0:7:10",
        "XGID=-b----E-C---eE---c-e----B-:0:0:1:62:4:6:1:7:10",
        "XGID=-b----E-C---eE---c-e----B-:1:-1:-1:D:0:0:3:0:10",
        "XGID=-b----E-C---eE---c-e----B-:0:0:1:B:0:0:2:0:10",
        "nard 24:13 20:1 9:pinned / 24:13 16:1 5:pinned 6-5 match=101 score=100-7",
    ],
)
def test_a_code_keeps_the_cube_the_score_the_rules_and_the_pins(text):
    assert write_position(position_of(position_code(read_position(None, text)))) == text


def test_a_posted_code_keeps_its_meaning():
    assert (
        write_position(position_of("557swz7l2rwd1kb9mvdklzs0"))
        == "XGID=-b----E-C---eE---c-e----B-:2:-1:-1:00:3:6:0:7:10"
    )


def test_a_forged_code_is_refused_or_is_a_possible_position():
    random, code = Random(1), position_code(read_position(None, "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5 31 match=7"))
    for forged in ("", "-", "z" * 32, "z" * 33):
        with pytest.raises(Refusal):
            position_of(forged)
    for place in range(len(code)):
        try:
            match = position_of(code[:place] + random.choice("0az9k") + code[place + 1 :])
        except Refusal:
            continue
        assert read_position(None, write_position(match)).game.position == match.game.position
