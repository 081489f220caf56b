"""Each fact that a reason can state, worked out again the slow way, from whole lists of legal plays."""

from itertools import product
from types import SimpleNamespace

from bot.computer.reasons import Fact
from bot.engine import PlayTree
from bot.engine.variant import Contact
from tests.engine.helpers import legal_plays

THROWS = list(product(range(1, 7), repeat=2))


def closed(variant, position, point):
    count = position.mover[point]
    return {Contact.BLOCK: count >= 1, Contact.HIT: count >= 2, Contact.PIN: count == 2}[variant.contact]


def ahead_of_an_enemy(variant, position, point):
    return any(position.opponent[variant.facing[point] + 1 :])


def by_throw(test):
    answers = {dice: test(dice) for dice in THROWS if dice[0] >= dice[1]}
    return sum(answers[max(dice), min(dice)] for dice in THROWS)


def shots(variant, position, last=24):
    def hits(dice):
        tree, seen, pending = PlayTree(variant, position.flipped(), dice), set(), [()]
        if variant.contact is Contact.HIT:
            return any(play.result.opponent[1 : last + 1] != position.mover[1 : last + 1] for play in tree.plays)
        # A pin may be made and let go within a turn, so only the steps show it.
        while pending:
            steps = pending.pop()
            if (stage := tree.stage_after(steps)) not in seen:
                seen.add(stage)
                if any(
                    step.captures and 25 - step.target not in position.mover_pins for step in tree.next_steps(steps)
                ):
                    return True
                pending += [(*steps, step) for step in tree.next_steps(steps)]
        return False

    return by_throw(hits)


def blocked(variant, position):
    def short(dice):
        plays = legal_plays(variant, position, dice)
        return all(len(play.steps) < len(variant.dice_to_play(dice)) and play.result.mover[0] < 15 for play in plays)

    return by_throw(short)


def wall(variant, position):
    run = longest = 0
    for theirs in range(1, 25):
        point = variant.facing.index(theirs)
        run = run + 1 if closed(variant, position, point) and ahead_of_an_enemy(variant, position, point) else 0
        longest = max(longest, run)
    return longest


def contact(variant, position):
    sides = (position, position.flipped())
    return any(side.mover[p] and ahead_of_an_enemy(variant, side, p) for side in sides for p in range(1, 25)) or any(
        side.mover[25] for side in sides
    )


def lead(position):
    return sum(point * (position.opponent[point] - position.mover[point]) for point in range(26))


def holds(reason, match, made, best):
    """Whether the reason is true of two `RankedPlay`s, and in the best one's favour."""
    variant, before = match.variant, match.game.position
    fact, told = Fact(reason.template), SimpleNamespace(**reason.values)
    percent = {"RISK": ("lose_double", -1), "CHANCE": ("win_double", 1)}
    if kind := percent.get(fact.name.removeprefix("GAMMON_").removeprefix("MARS_")):
        figures = [round(100 * getattr(play.prospects.chances, kind[0])) for play in (best, made)]
        named = fact.name.lower().startswith(variant.scoring.names[2])
        return named and figures == [told.best, told.made] and kind[1] * (told.best - told.made) > 0
    hits = [step.target for step in best.play.steps if step.captures]
    no_hit = not any(step.captures for step in made.play.steps)
    made, best = made.play.result, best.play.result
    more = {
        Fact.HITS_MORE: lambda after: after.opponent[25] - before.opponent[25],
        Fact.WALL: lambda after: wall(variant, after),
        Fact.BLOCKS: lambda after: blocked(variant, after.flipped()),
        Fact.BEARS_OFF: lambda after: 15 - sum(after.mover[1:]),
    }
    fewer = {
        Fact.SHOTS: lambda after: shots(variant, after),
        Fact.SHOTS_UP_FRONT: lambda after: shots(variant, after, 18),
        Fact.BLOTS: lambda after: sum(
            after.mover[p] == 1
            and p not in after.mover_pins
            and 25 - p not in after.opponent_pins
            and ahead_of_an_enemy(variant, after, p)
            for p in range(1, 25)
        ),
        Fact.KEEPS_MOVES: lambda after: blocked(variant, after),
        Fact.ESCAPES: lambda after: sum(after.mover[19:25]),
        Fact.LEAVES_HEAD: lambda after: after.mover[24],
        Fact.STAYS_IN_PLAY: lambda after: after.mover[1] + after.mover[2],
        Fact.BRINGS_HOME: lambda after: 15 - sum(after.mover[:7]),
    }
    if count := (more | fewer).get(fact):
        better = told.best > told.made if fact in more else told.best < told.made
        return better and (count(best), count(made)) == (told.best, told.made)
    if fact is Fact.RACES:
        return not contact(variant, best) and contact(variant, made) and lead(best) == told.pips > 0
    if fact is Fact.KEEPS_CONTACT:
        return contact(variant, best) and not contact(variant, made) and -lead(best) == told.pips > 0
    if fact is Fact.HITS:
        return hits == [told.point] and no_hit
    if fact in (Fact.PINS, Fact.KEEPS_PIN):
        pinned = [25 - told.point in position.opponent_pins for position in (before, best, made)]
        return pinned == [fact is Fact.KEEPS_PIN, True, False]
    held = [closed(variant, position, told.point) for position in (before, best, made)]
    return held == [fact.name.startswith("KEEPS"), True, False] and (fact.name.endswith("POINT") or told.point >= 19)
