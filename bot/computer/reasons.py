"""Says why the best play is better, from facts of the two positions. It needs no judge, so it needs no worker."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from bot.engine import BAR, CHECKERS, OFF, ROLLS, Match, Play, Played, Position, Variant
from bot.engine.errors import N_
from bot.engine.plays import can_play_whole
from bot.engine.position import HEAD, HOME, occupied, pips, rearmost
from bot.engine.shots import blots, shots, ways
from bot.engine.variant import Contact

from .prospects import Chances

_MOST_REASONS = 3

_BACK = BAR - HOME
"""The nearest point of the opponent's home."""
_MANY_ROLLS = 4
_MANY_PERCENT = 3
_CLEAR_LEAD = 8
_WORTH = {5: 10, 4: 9, 6: 9, 20: 9, 7: 8, 21: 8, 3: 6, 18: 6, 22: 6, 8: 5, 9: 5, 19: 5, 2: 4, 10: 4, 23: 3, 24: 3}
"""The points that players prize, against an opponent who comes the other way. Any other is worth 2."""


class Reason(NamedTuple):
    """One way in which the best play is better. `template` is its catalogue key, and `values` fill it."""

    template: str
    values: dict[str, int]

    def __str__(self) -> str:
        return self.template.format(**self.values)


class Fact(StrEnum):
    """What a reason can state. Points are in the mover's numbering, and `best` and `made` are the two plays' counts."""

    HITS = N_("It hits on {point}.")
    HITS_MORE = N_("It hits more checkers: {best} instead of {made}.")
    PINS = N_("It pins a checker on {point}.")
    KEEPS_PIN = N_("It keeps the captive on {point} pinned.")
    SHOTS = N_("It is safer: {best} of the opponent's 36 rolls reach a lone checker, instead of {made}.")
    SHOTS_UP_FRONT = N_("It leaves fewer shots outside the opponent's home: {best} of 36 instead of {made}.")
    BLOTS = N_("It leaves fewer blots: {best} instead of {made}.")
    MAKES_POINT = N_("It makes the {point}-point.")
    KEEPS_POINT = N_("It keeps the {point}-point, which the other play gives up.")
    MAKES_ANCHOR = N_("It makes an anchor on {point}.")
    KEEPS_ANCHOR = N_("It keeps the anchor on {point}, which the other play gives up.")
    WALL = N_("It has a longer wall: {best} in a row instead of {made}.")
    BLOCKS = N_("It blocks more of the opponent's rolls, wholly or partly: {best} of 36 instead of {made}.")
    KEEPS_MOVES = N_("It leaves fewer rolls of its own blocked next turn: {best} of 36 instead of {made}.")
    ESCAPES = N_("It escapes from the opponent's home, leaving {best} there instead of {made}.")
    LEAVES_HEAD = N_("It brings a checker from the head, leaving {best} there instead of {made}.")
    STAYS_IN_PLAY = N_("It buries fewer checkers on the 1- and 2-points: {best} instead of {made}.")
    RACES = N_("It breaks contact while ahead in the race, by {pips} on the pip count.")
    KEEPS_CONTACT = N_("It keeps contact while behind in the race, by {pips} on the pip count.")
    BEARS_OFF = N_("It has more checkers off: {best} instead of {made}.")
    BRINGS_HOME = N_("It leaves fewer checkers outside home: {best} instead of {made}.")
    GAMMON_RISK = N_("It loses fewer gammons: {best}% instead of {made}%.")
    GAMMON_CHANCE = N_("It wins more gammons: {best}% instead of {made}%.")
    MARS_RISK = N_("It loses by mars less often: {best}% instead of {made}%.")
    MARS_CHANCE = N_("It wins by mars more often: {best}% instead of {made}%.")

    def of(self, *numbers: int) -> Reason:
        """The reason that states this fact with these numbers, in the order of its sentence."""
        return Reason(self.value, dict(zip(re.findall(r"{(\w+)}", self), numbers, strict=True)))


Weighed = Iterator[tuple[float, Reason]]
"""Reasons, each with how much it stands out: about 10 for one that would decide a play by itself."""


class _Choice(NamedTuple):
    """The position before the roll is played, and after each of the two plays."""

    variant: Variant
    before: Position
    made: Position
    best: Position


def reasons(
    match: Match,
    made: Play | Played,
    best: Play | Played,
    made_chances: Chances | None = None,
    best_chances: Chances | None = None,
) -> tuple[Reason, ...]:
    """The few facts that stand out in the best play's favour, weightiest first. Each is a sentence about "it".

    Both plays must be legal for the dice of `match`. Gammons are mentioned only given both plays' chances.
    """
    choice = _Choice(match.variant, match.game.position, _result(match, made), _result(match, best))
    if choice.made == choice.best:
        return ()
    found = [*_race(choice), *_gammons(match, made_chances, best_chances)]
    if _in_contact(choice.variant, choice.best) or _in_contact(choice.variant, choice.made):
        for find in (_captures, _safety, _points, _wall, _mobility, _development):
            found += find(choice)
    found.sort(key=lambda weighed: -weighed[0])
    return tuple(reason for _, reason in found[:_MOST_REASONS])


def _result(match: Match, play: Play | Played) -> Position:
    stage = match.tree.stage_after(play.steps)
    if stage is None:
        raise ValueError("the play does not fit the position")
    return stage[0]


def _in_contact(variant: Variant, position: Position) -> bool:
    """Whether either side has an enemy checker still to pass."""
    return any(_obstacles(variant, side) for side in (position, position.flipped()))


def _obstacles(variant: Variant, position: Position) -> list[int]:
    """The mover's points that some enemy checker has yet to pass."""
    rear = rearmost(position.opponent)
    return [point for point in occupied(position.mover) if point == BAR or variant.facing[point] < rear]


def _held(variant: Variant, position: Position) -> set[int]:
    """The points that are closed in front of an enemy checker."""
    return {
        point for point in _obstacles(variant, position) if point < BAR and position.mover[point] in variant.closed_by
    }


def _captures(choice: _Choice) -> Weighed:
    variant, before, made, best = choice
    if variant.contact is Contact.PIN and len(best.opponent_pins) > len(made.opponent_pins):
        theirs = max(best.opponent_pins - made.opponent_pins)
        yield 10, (Fact.KEEPS_PIN if theirs in before.opponent_pins else Fact.PINS).of(variant.facing[theirs])
    best_hits, made_hits = (after.opponent[BAR] - before.opponent[BAR] for after in (best, made))
    if best_hits > made_hits > 0:
        yield 11, Fact.HITS_MORE.of(best_hits, made_hits)
    elif best_hits > made_hits:
        hit = (point for point in range(1, BAR) if before.opponent[BAR - point] > best.opponent[BAR - point])
        yield 12, Fact.HITS_MORE.of(best_hits, 0) if best_hits > 1 else Fact.HITS.of(next(hit))


def _safety(choice: _Choice) -> Weighed:
    variant, _, made, best = choice
    lone = [blots(variant, after) for after in (best, made)]
    # A back checker that is hit loses a few pips. One that is pinned is no better off than any other.
    costly = [[point for point in points if point < _BACK or variant.contact is Contact.PIN] for points in lone]
    fewer, more = shots(variant, best, costly[0]), shots(variant, made, costly[1])
    if more - fewer >= (_MANY_ROLLS if fewer else 2):
        in_all = (fewer, more) if costly == lone else (shots(variant, best, lone[0]), shots(variant, made, lone[1]))
        yield 5 + (more - fewer) / 2, (Fact.SHOTS if in_all == (fewer, more) else Fact.SHOTS_UP_FRONT).of(fewer, more)
    elif len(lone[1]) - len(lone[0]) >= 2 and fewer <= more:
        yield 4, Fact.BLOTS.of(len(lone[0]), len(lone[1]))


def _points(choice: _Choice) -> Weighed:
    variant, before, made, best = choice

    def worth(point: int) -> int:
        if not variant.same_way:
            return _WORTH.get(point, 2)
        # Most of all those within a die of the opponent's head, while it has checkers to bring.
        return 8 if HEAD - HOME <= variant.facing[point] < HEAD and before.opponent[HEAD] > 1 else 3

    def only_after(one: Position, other: Position) -> list[int]:
        return [point for point in sorted(_held(variant, one)) if other.mover[point] not in variant.closed_by]

    ours, others = only_after(best, made), only_after(made, best)
    point = max(ours, key=worth, default=0)
    if point and worth(point) >= 3 and sum(map(worth, ours)) - sum(map(worth, others)) >= 2:
        kept = before.mover[point] in variant.closed_by
        if variant.contact is Contact.HIT and point >= _BACK:
            yield worth(point), (Fact.KEEPS_ANCHOR if kept else Fact.MAKES_ANCHOR).of(point)
        else:
            yield worth(point), (Fact.KEEPS_POINT if kept else Fact.MAKES_POINT).of(point)


def _wall(choice: _Choice) -> Weighed:
    def longest(position: Position) -> int:
        held = {choice.variant.facing[point] for point in _held(choice.variant, position)}
        return max(map(len, "".join("x" if point in held else " " for point in range(BAR)).split()), default=0)

    best, made = longest(choice.best), longest(choice.made)
    if best > made and best >= 4:
        yield 2 + best, Fact.WALL.of(best, made)


def _mobility(choice: _Choice) -> Weighed:
    """Blocked rolls on either side, which decide the games in which nothing is hit."""
    variant, _, made, best = choice

    def blocked(position: Position) -> int:
        return sum(ways(dice) for dice in ROLLS if not can_play_whole(variant, position, dice))

    if variant.contact is not Contact.HIT:
        more, fewer = blocked(best.flipped()), blocked(made.flipped())
        if more - fewer >= _MANY_ROLLS:
            yield 4 + (more - fewer) / 3, Fact.BLOCKS.of(more, fewer)
        fewer, more = blocked(best), blocked(made)
        if more - fewer >= _MANY_ROLLS:
            yield 3 + (more - fewer) / 3, Fact.KEEPS_MOVES.of(fewer, more)


def _development(choice: _Choice) -> Weighed:
    variant, before, made, best = choice
    if variant.contact is not Contact.HIT:
        if best.mover[HEAD] < made.mover[HEAD]:
            yield 4, Fact.LEAVES_HEAD.of(best.mover[HEAD], made.mover[HEAD])
        return
    at_first, left, others = (sum(position.mover[_BACK:]) for position in (before, best, made))
    if left < min(at_first, others) and not best.mover[BAR] and not made.mover[BAR]:
        yield 4 if left else 7, Fact.ESCAPES.of(left, others)
    buried, others = (sum(after.mover[1:3]) for after in (best, made))
    if buried < others and rearmost(before.mover) > 2 * HOME:
        yield 3 + others - buried, Fact.STAYS_IN_PLAY.of(buried, others)


def _race(choice: _Choice) -> Weighed:
    variant, _, made, best = choice
    lead = pips(best.opponent) - pips(best.mover)
    contact = _in_contact(variant, best), _in_contact(variant, made)
    if contact == (False, True) and lead >= _CLEAR_LEAD and best.mover[OFF] < CHECKERS:
        yield 9, Fact.RACES.of(lead)
    if contact == (True, False) and lead < 0 and variant.contact is not Contact.BLOCK:
        yield 9, Fact.KEEPS_CONTACT.of(-lead)
    if best.mover[OFF] > made.mover[OFF]:
        yield 4 if any(contact) else 9, Fact.BEARS_OFF.of(best.mover[OFF], made.mover[OFF])
    outside, others = (sum(after.mover[HOME + 1 :]) for after in (best, made))
    if outside < others and not any(contact):
        yield 6, Fact.BRINGS_HOME.of(outside, others)


def _gammons(match: Match, made: Chances | None, best: Chances | None) -> Weighed:
    if not made or not best or not match.variant.scoring.gammon:
        return
    mars = match.variant.scoring.names[2] == "mars"

    def counts_for(seat: int) -> bool:
        return not match.length or match.score[seat] + match.game.cube.value < match.length

    fewer, more = round(100 * best.lose_double), round(100 * made.lose_double)
    if more - fewer >= _MANY_PERCENT and counts_for(1 - match.game.mover):
        yield min(more - fewer, 8), (Fact.MARS_RISK if mars else Fact.GAMMON_RISK).of(fewer, more)
    more, fewer = round(100 * best.win_double), round(100 * made.win_double)
    if more - fewer >= _MANY_PERCENT and counts_for(match.game.mover):
        yield min(more - fewer, 8) - 0.5, (Fact.MARS_CHANCE if mars else Fact.GAMMON_CHANCE).of(more, fewer)
