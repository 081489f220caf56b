"""What holds in every position of seeded random matches, in every game."""

import json
from functools import cache
from random import Random

import pytest

from bot.engine import CHECKERS, VARIANTS, Match, Played, format_play, format_position, parse_play, parse_position
from bot.engine.codec import dump_event, dump_match, load_event, load_match
from bot.engine.referee import add_step, current_stage, undo_step

from .helpers import random_history, replay

# One game after another, so that the engine still has the legal plays that it listed for the last test.
pytestmark = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS, scope="module")


@cache
def histories(variant):
    lengths = (0, 0, 0, variant.usual_lengths[0])
    return [list(random_history(Match.new(variant, length), Random(seed))) for seed, length in enumerate(lengths)]


def turns(variant):
    return [before for history in histories(variant) for before, event, _ in history if isinstance(event, Played)]


def test_each_side_keeps_15_checkers_in_a_possible_position(variant):
    for match in turns(variant):
        position = match.game.position
        assert sum(position.mover) == sum(position.opponent) == CHECKERS
        assert parse_position(variant, format_position(position)) == position


def test_the_offered_steps_lead_to_all_legal_plays_and_to_nothing_else(variant):
    for match in turns(variant):
        tree, reached, seen, pending = match.tree, set(), set(), [()]
        while pending:
            steps = pending.pop()
            if (stage := tree.stage_after(steps)) in seen:
                continue
            seen.add(stage)
            onward = tree.next_steps(steps)
            assert bool(onward) != tree.is_complete(stage)
            reached |= set() if onward else {stage[0]}
            pending += [(*steps, step) for step in onward]
        assert reached == {play.result for play in tree.plays}


def test_undo_restores_the_position_with_its_hits_and_pins(variant):
    captures = 0
    for match in turns(variant):
        for step in match.tree.next_steps():
            moved = add_step(match, match.game.mover, step.source, step.target)
            assert current_stage(moved)[0] != match.game.position
            assert current_stage(undo_step(moved, match.game.mover))[0] == match.game.position
            captures += step.captures
    assert bool(captures) == (len(variant.closed_by) < CHECKERS)


def test_a_written_play_reads_back_as_the_same_result(variant):
    for match in turns(variant):
        for play in match.tree.plays[:: len(match.tree.plays) // 10 + 1]:
            assert parse_play(match.tree, format_play(play.steps)).result == play.result


def test_the_stored_history_replays_to_the_stored_state(variant):
    for history in histories(variant):
        events = [load_event(json.loads(json.dumps(dump_event(event)))) for _, event, _ in history]
        assert replay(history[0][0], events) == history[-1][2]
        assert all(load_match(json.loads(json.dumps(dump_match(state)))) == state for _, _, state in history)


def test_games_end(variant):
    assert all(history[-1][2].is_over and len(history) < 5000 for history in histories(variant))
