from random import Random

import pytest

from bot.engine import BACKGAMMON, ROLLS, TAVLA, Illegal, Match, Played, format_play, parse_play
from bot.engine.explain import why_forced, why_not
from bot.engine.plays import try_step
from bot.engine.referee import add_step

from .helpers import at, legal_plays, play, random_history, tree


def plays(position, *dice):
    return {format_play(play.steps) for play in tree(TAVLA, position, *dice).plays}


def test_a_hitter_at_home_cannot_move_on():
    assert plays("8:1 / 20:1 6:14", 3, 2) == {"8/3"}


def test_a_hitter_outside_home_may_run():
    assert plays("10:1 / 18:1 6:14", 3, 2) == {"10/5", "10/7*/5"}


def test_a_hitter_may_leave_once_another_has_joined_it():
    assert plays("6:2 / 21:1 6:14", 2, 2) == {"6/4 6/4*/off"}


def test_a_hitter_cannot_bear_off_and_its_die_is_not_played():
    assert plays("3:1 / 24:1 23:2 6:12", 2, 1) == {"3/1*"}


def test_the_ban_is_on_this_turns_hits_only():
    match = play(at(TAVLA, "3:1 / 24:1 23:2 6:12", 2, 1), "3/1")
    assert [format_play(play.steps) for play in legal_plays(TAVLA, match.game.seen_by(0), (2, 1))] == ["1/off"]


def test_a_typed_hit_and_run_is_refused_by_name():
    with pytest.raises(Illegal, match="hit-and-run"):
        parse_play(tree(TAVLA, "8:1 13:2 / 20:1 6:14", 3, 2), "8/5*/3")


def test_a_step_that_the_ban_would_strand_is_refused_by_name():
    with pytest.raises(Illegal, match=r"as many dice.*hit-and-run"):
        add_step(at(TAVLA, "8:1 / 20:1 6:14", 3, 2), 0, 8, 5)


def test_trying_the_die_that_the_ban_leaves_unplayed_names_it():
    with pytest.raises(Illegal, match="hit-and-run"):
        add_step(add_step(at(TAVLA, "3:1 / 24:1 23:2 6:12", 2, 1), 0, 3, 1), 0, 1, 0)


def test_one_gesture_through_a_hit_names_the_ban():
    turn = tree(TAVLA, "8:1 13:2 / 20:1 19:2 6:12", 3, 2)
    assert "hit-and-run" in str(why_not(turn, turn.root, 8, 3))


@pytest.mark.parametrize(
    ("position", "dice"), [("8:1 / 20:1 6:14", (3, 2)), ("3:1 / 24:1 23:2 6:12", (2, 1)), ("6:1 / 21:1 20:1", (2, 1))]
)
def test_a_play_that_the_ban_forces_names_it(position, dice):
    assert "hit-and-run" in why_forced(tree(TAVLA, position, *dice))


def by_the_book(position, dice):
    """The results of backgammon's steps, keeping a list of the hits as the rule is written."""
    ends = []

    def go(now, unplayed, hits, used):
        ends.append((len(used), max(used, default=0), now))
        sources = [point for point in range(25, 0, -1) if now.mover[point]]
        for index, die in enumerate(unplayed[:1] if dice[0] == dice[1] else unplayed):
            for source in sources:
                outcome = try_step(BACKGAMMON, position, dice, now, sources[0], source, die)
                if not isinstance(outcome, str):
                    step, after = outcome
                    held = hits | {step.target} if step.captures and step.target <= 6 else hits
                    if all(after.mover[point] for point in held):
                        go(after, unplayed[:index] + unplayed[index + 1 :], held, (*used, die))

    go(position, BACKGAMMON.dice_to_play(dice), frozenset(), ())
    most = max(end[:2] for end in ends)
    return {end[2] for end in ends if end[:2] == most or end[2].mover[0] == 15}


def test_the_ban_agrees_with_a_list_of_the_turns_hits():
    random, banned = Random(1), 0
    for before, event, _ in random_history(Match.new(TAVLA, 5), random):
        if isinstance(event, Played) and 1 in before.game.position.opponent[19:25]:
            position, dice = before.game.position, random.choice(ROLLS)
            results = {play.result for play in legal_plays(TAVLA, position, dice)}
            assert results == by_the_book(position, dice)
            banned += len(results) < len(legal_plays(BACKGAMMON, position, dice))
    assert banned > 5
