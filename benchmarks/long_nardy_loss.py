"""What hard loses a play in long nardy, judged by long rollouts with its own network.

    python -m benchmarks.long_nardy_loss [--games 50] [--turns 30] [--trials 4608] [--log FILE]

A tenth of the unforced plays of hard's games against itself are judged. The best few plays of each meet the same dice,
and every turn of a trial is the best play at a glance. The play that comes out ahead is partly the luckiest, so its
lead overstates hard's loss. It is therefore rolled out again with fresh dice. That lead understates the loss, because
the first rollout may have missed the best play. The two errors are about equal, so their mean is the estimate.
"""

import argparse
import gc
import json
import time
from pathlib import Path
from random import Random

import numpy as np

from bot.computer import Level
from bot.computer.score import ROLL_CHANCES, Stakes
from bot.computer.selfplay import load_judge
from bot.computer.selfplay.chances import endings_of, new_workspace
from bot.computer.selfplay.lookahead import ROLLS, play_every_roll, roll_out
from bot.computer.selfplay.network import load_network, weights_path
from bot.computer.selfplay.packed import SIZE, pack, rules_of
from bot.engine import LONG_NARDY, Match, Opened, Played, Rolled, apply

JUDGED = 1 / 10
MOST_PLAYS, MARGIN = 6, 0.06
FIRST_TRIALS = 288
# A play drops out when it would not be this far ahead of the leader even with two standard errors of better luck.
NEGLIGIBLE = 0.001
EVERY_ROLL = np.repeat(np.arange(len(ROLLS)), np.rint(ROLL_CHANCES * 36).astype(int))


class Rollouts:
    """Rolls out the results of plays, for points and for at most `turns` turns."""

    def __init__(self, judge, turns):
        rules = rules_of(LONG_NARDY)
        self.evaluator, self.turns = judge.evaluator, turns
        self.space = new_workspace(rules, load_network(weights_path(LONG_NARDY), LONG_NARDY))
        self.payoff = np.array(endings_of(rules), np.float32)

    def dice(self, trials, rng):
        """A row of rolls for each trial. Each turn has every roll in its true share."""
        return rng.permuted(np.tile(EVERY_ROLL[:, None], (trials // 36, self.turns)), axis=0)

    def equities(self, result, dice):
        """The equity of each trial. The first two rolls are averaged exactly, and the trial adds what follows them."""
        outlook = self.evaluator.outlook([result], Stakes(self.evaluator.table), 2)[0]
        position, gains = pack(result.flipped())[0], np.empty(len(dice), np.float32)
        replies, chances = np.empty((len(ROLLS), SIZE), np.int8), np.empty((len(ROLLS), len(self.payoff)), np.float32)
        play_every_roll(self.space, position, self.payoff, replies, chances)
        roll_out(self.space, replies, np.array([self.payoff, self.payoff]), dice, (position, chances[0]), gains)
        return ROLL_CHANCES @ (outlook @ self.payoff) @ ROLL_CHANCES + gains


def may_overtake(trials, leaders):
    gains = trials - leaders
    return gains.mean() + 2 * gains.std() / len(gains) ** 0.5 > NEGLIGIBLE


def loss_of_first(rollouts, results, most_trials, rng):
    """The best play's lead over the first of `results`: in the rollout that found it, and in a fresh one."""
    trials, played, leader = dict.fromkeys(results, ()), 0, results[0]
    while len(trials) > 1 and played < most_trials:
        dice = rollouts.dice(min(max(played // 2, FIRST_TRIALS), most_trials - played + 35), rng)
        trials = {result: np.append(found, rollouts.equities(result, dice)) for result, found in trials.items()}
        played += len(dice)
        leader = max(trials, key=lambda result: trials[result].mean())
        rivals = [result for result in trials if may_overtake(trials[result], trials[leader])]
        trials = {result: trials[result] for result in (results[0], leader, *rivals)}
        if not rivals:
            break
    if leader == results[0]:
        return 0.0, 0.0
    dice = rollouts.dice(max(played // 2, FIRST_TRIALS), rng)
    again = rollouts.equities(leader, dice) - rollouts.equities(results[0], dice)
    return float((trials[leader] - trials[results[0]]).mean()), float(again.mean())


def judge_game(judge, rollouts, most_trials, seed):
    """The two leads over hard's play, for each judged turn of a game."""
    rng, trial_rng = Random(seed), np.random.default_rng([seed, 1])
    match, losses = apply(Match.new(LONG_NARDY), Opened((2, 1))), []
    while not match.is_over:
        if not match.game.dice:
            match = apply(match, Rolled(match.game.mover, (rng.randint(1, 6), rng.randint(1, 6))))
        play = judge.choose(match, Level.HARD, rng)
        if len(match.tree.plays) > 1 and rng.random() < JUDGED:
            ranked = judge.rank(match)[:MOST_PLAYS]
            near = [one.play.result for one in ranked if one.prospects.equity > ranked[0].prospects.equity - MARGIN]
            losses.append(loss_of_first(rollouts, [play.result, *near], most_trials, trial_rng))
        match = apply(match, Played(match.game.mover, play.steps))
    return losses


def summary(games):
    """The mean loss by each measure. The errors are taken over games, since the turns of one are alike."""
    plays = np.array([len(losses) for losses in games])
    first, again = np.array([np.reshape(losses, (-1, 2)).sum(axis=0) for losses in games]).T

    def with_error(totals):
        mean = totals.sum() / plays.sum()
        return f"{mean:.4f} ± {np.std(totals - mean * plays, ddof=1) / len(games) ** 0.5 / plays.mean():.4f}"

    return (
        f"{plays.sum()} plays of {len(games)} games: hard loses {with_error((first + again) / 2)} a play;"
        f" {with_error(first)} by the first rollouts, and {with_error(again)} by the second"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--turns", type=int, default=30, help="of a trial; 200 reaches the end of the game")
    parser.add_argument("--trials", type=int, default=4608, help="at most, for a play")
    parser.add_argument("--log", type=Path, help="a file that keeps each game, so that the same command resumes")
    options = parser.parse_args()
    judge = load_judge(LONG_NARDY)
    rollouts = Rollouts(judge, options.turns)
    gc.freeze()
    games = [*map(json.loads, options.log.read_text().splitlines())] if options.log and options.log.exists() else []
    while len(games) < options.games:
        games.append(judge_game(judge, rollouts, options.trials, len(games)))
        if options.log:
            options.log.write_text("".join(f"{json.dumps(losses)}\n" for losses in games))
        if len(games) > 1:
            print(f"  so far {summary(games)} ({time.process_time():.0f} s of CPU)", flush=True)
    print(summary(games))


if __name__ == "__main__":
    main()
