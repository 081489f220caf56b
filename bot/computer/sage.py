"""The backgammon judge: bgsage's networks behind a move filter. Only a worker imports this."""

from collections.abc import Iterable
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import bgbot_cpp
import bgsage

from bot.engine import BAR, OFF, ROLLS, Dice, Match, Phase, Play, Position, Variant
from bot.engine.cube import HIGHEST
from bot.engine.position import HOME, pips

from .advice import CubeAdvice
from .judge import Chances, Level, Prospects, RankedPlay

PLAY_NOISE = {Level.MEDIUM: 0.07, Level.EASY: 0.2}
CUBE_NOISE = {Level.MEDIUM: 0.05, Level.EASY: 0.12}
"""Standard deviations, in equity, of what the weaker levels add to a 1-ply evaluation."""

FILTERS = ((6, 0.08), (3, 0.03))
"""How many plays, within what equity of the best, go on from 1-ply to 2-ply and from there to 3-ply."""

_NO_SPREAD, _FULL_SPREAD = 0.005, 0.3
_SHOWN_IN_DEPTH = 3
_LONGEST_TABLE = 25
_CLEAR_NO_DOUBLE = 0.15
_SHORT_RACE = 40
_OWNERS = {"centered": "centered", "player": "opponent", "opponent": "player"}

Board = tuple[int, ...]


class Stakes(NamedTuple):
    """The cube and the score from one player's side. In a money game both are 0 away."""

    cube: int
    owner: str
    away: int
    their_away: int
    crawford: bool
    cubeless: bool

    @classmethod
    def of(cls, match: Match) -> "Stakes":
        game = match.game
        owner = {None: "centered", game.mover: "player", 1 - game.mover: "opponent"}[game.cube.owner]
        away, their_away = (match.length - match.score[seat] for seat in (game.mover, 1 - game.mover))
        if match.length and max(away, their_away) <= _LONGEST_TABLE:
            return cls(game.cube.value, owner, away, their_away, game.crawford, cubeless=False)
        # Beyond its match equity table bgsage answers 0, and so long a match is played much as for money.
        cubeless = game.crawford or (game.cube.value >= HIGHEST and not match.unlimited_cube)
        return cls(game.cube.value, owner, 0, 0, crawford=False, cubeless=cubeless)

    def flipped(self) -> "Stakes":
        return self._replace(owner=_OWNERS[self.owner], away=self.their_away, their_away=self.away)

    def arguments(self) -> dict[str, Any]:
        return {
            "cube_value": self.cube,
            "cube_owner": self.owner,
            "away1": self.away,
            "away2": self.their_away,
            "is_crawford": self.crawford,
            "jacoby": False,
        }

    def match_win(self, equity: float) -> float:
        return float(bgbot_cpp.eq2mwc(equity, self.away, self.their_away, self.cube, self.crawford))

    def equity(self, match_win: float) -> float:
        return float(bgbot_cpp.mwc2eq(match_win, self.away, self.their_away, self.cube, self.crawford))

    def worth(self, points: int) -> float:
        if not self.away:
            return points / self.cube
        outcome = bgbot_cpp.eq2mwc(1 if points > 0 else -1, self.away, self.their_away, abs(points), self.crawford)
        return self.equity(outcome)

    def prospects(self, equity: float, chances: Chances) -> Prospects:
        return Prospects(equity, chances, min(max(self.match_win(equity), 0.0), 1.0) if self.away else chances.win)


def board_of(position: Position) -> Board:
    """bgsage's board: the opponent's bar, the points with the mover positive, the mover's bar."""
    mover, opponent = position.mover, position.opponent
    return (opponent[BAR], *(mover[point] - opponent[BAR - point] for point in range(1, BAR)), mover[BAR])


def _tidiness(position: Position) -> tuple[int, int]:
    """Orders plays of equal equity as a person would: checkers off, then checkers toward home."""
    return position.mover[OFF], -sum(count * max(point - HOME, 0) for point, count in enumerate(position.mover))


def _best_first(plays: Iterable[RankedPlay]) -> list[RankedPlay]:
    def merit(ranked: RankedPlay) -> tuple[float, tuple[int, int]]:
        return round(ranked.prospects.equity, 5), _tidiness(ranked.play.result)

    return sorted(plays, key=merit, reverse=True)


class SageJudge:
    """Implements `CubeJudge`. Depths are bgsage's: its 1-ply is the network alone, and its 3-ply gnubg's 2-ply."""

    def __init__(self) -> None:
        self._analyzers = {ply: bgsage.BgBotAnalyzer(eval_level=f"{ply}ply", parallel_threads=1) for ply in (1, 2, 3)}
        # A review asks about a double and then about its answer, and about each opening roll in turn.
        self._deep_cube = lru_cache(maxsize=8)(self._search_cube)
        self._rolls = lru_cache(maxsize=8)(self._best_by_roll)

    def choose(self, match: Match, level: Level, rng: Random) -> Play:
        plays = match.tree.plays
        if len(plays) == 1:
            return plays[0]
        stakes = Stakes.of(match)
        ranked = self._rank(plays, stakes, 1)
        if level is not Level.HARD:
            # Where the plays hardly differ, as in a race, full noise would make the choice look aimless.
            spread = ranked[0].prospects.equity - ranked[-1].prospects.equity
            if spread < _NO_SPREAD:
                return ranked[0].play
            noise = PLAY_NOISE[level] * min(spread / _FULL_SPREAD, 1.0)
            return max(ranked, key=lambda play: play.prospects.equity + rng.gauss(0, noise)).play
        for ply, (count, margin) in enumerate(FILTERS, 2):
            if len(ranked := _shortlist(ranked, count, margin)) > 1:
                ranked = self._rank((play for play, _ in ranked), stakes, ply)
        return ranked[0].play

    def rank(self, match: Match, include: Play | None = None) -> list[RankedPlay]:
        stakes = Stakes.of(match)
        ranked = self._rank(match.tree.plays, stakes, 1)
        if len(ranked) == 1:
            return self._rank([ranked[0].play], stakes, 2)
        dropped: list[tuple[float, RankedPlay]] = []
        for ply, (count, margin) in enumerate(FILTERS, 2):
            kept = max(len(_shortlist(ranked, count, margin)), 1 if include else _SHOWN_IN_DEPTH)
            searched = []
            for place, candidate in enumerate(ranked):
                if place < kept or (include and candidate.play.result == include.result):
                    searched.append(candidate.play)
                else:
                    dropped.append((ranked[0].prospects.equity - candidate.prospects.equity, candidate))
            ranked = self._rank(searched, stakes, ply) if len(searched) > 1 or ply == 2 else ranked[:1]
        # A play that left the search keeps the distance from the best that it had then.
        top = ranked[0].prospects.equity
        rest = [RankedPlay(play, stakes.prospects(top - gap, prospects.chances)) for gap, (play, prospects) in dropped]
        return [ranked[0], *_best_first(ranked[1:] + rest)]

    def prospects(self, match: Match) -> Prospects:
        return self._before_roll(match.game.position, Stakes.of(match), 3)

    def luck(self, match: Match) -> float:
        equities = self._rolls(board_of(match.game.position), Stakes.of(match))
        average = sum(equity * (1 if high == low else 2) for (high, low), equity in equities.items()) / 36
        dice = match.tree.dice
        return equities[max(dice), min(dice)] - average

    def worth(self, match: Match, points: int) -> float:
        return Stakes.of(match).worth(points)

    def cube(self, match: Match) -> CubeAdvice:
        position, stakes = match.game.position, Stakes.of(match)
        quick, win = self._quick_cube(position, stakes)
        # The network alone misjudges the last rolls of a race, where a small lead is a double.
        calm = win < (0.45 if pips(position.mover) < _SHORT_RACE else 0.62)
        if calm and quick.no_double - quick.doubled > _CLEAR_NO_DOUBLE and match.game.phase is not Phase.DOUBLED:
            return _without_delay(quick, stakes)
        return _without_delay(self._deep_cube(board_of(position), stakes), stakes)

    def cube_at(self, match: Match, level: Level, rng: Random) -> CubeAdvice:
        if level is Level.HARD:
            return self.cube(match)
        stakes = Stakes.of(match)
        (held, taken, passed), _ = self._quick_cube(match.game.position, stakes)
        # One misjudgement of the position moves both equities, and counts twice once the stake is doubled.
        # It never makes a plain win look too good to double.
        slip = rng.gauss(0, CUBE_NOISE[level])
        return _without_delay(CubeAdvice(min(held + slip, max(held, 0.99)), taken + 2 * slip, passed), stakes)

    def _rank(self, plays: Iterable[Play], stakes: Stakes, ply: int) -> list[RankedPlay]:
        return _best_first(RankedPlay(play, self._after_play(board_of(play.result), stakes, ply)) for play in plays)

    def _after_play(self, board: Board, stakes: Stakes, ply: int) -> Prospects:
        """The prospects of the player who has just moved."""
        if value := bgsage.check_game_over(list(board)):
            return stakes.prospects(stakes.worth(value * stakes.cube), Chances(1.0, value > 1, value > 2))
        analysis = self._analyzers[ply].post_move_analytics(list(board), **stakes.arguments())
        equity = analysis.cubeless_equity if stakes.cubeless else analysis.cubeful_equity
        return stakes.prospects(equity, Chances(*analysis.probs.to_list()))

    def _before_roll(self, position: Position, stakes: Stakes, ply: int) -> Prospects:
        equity, theirs, _ = self._after_play(board_of(position.flipped()), stakes.flipped(), ply)
        chances = Chances(1 - theirs.win, theirs.lose_double, theirs.lose_triple, theirs.win_double, theirs.win_triple)
        return stakes.prospects(-equity, chances)

    def _best_by_roll(self, board: Board, stakes: Stakes) -> dict[Dice, float]:
        return {
            dice: max(
                self._after_play(result, stakes, 1).equity
                for result in bgsage.possible_moves(list(board), *dice) or [board]
            )
            for dice in ROLLS
        }

    def _quick_cube(self, position: Position, stakes: Stakes) -> tuple[CubeAdvice, float]:
        """The cube equities by the network alone, and the chance of winning."""
        held = self._before_roll(position, stakes, 1)
        taken = self._before_roll(position, stakes._replace(cube=2 * stakes.cube, owner="opponent"), 1)
        take = stakes.equity(taken.match_win) if stakes.away else 2 * taken.equity
        return CubeAdvice(held.equity, take, 1.0), held.chances.win

    def _search_cube(self, board: Board, stakes: Stakes) -> CubeAdvice:
        found = self._analyzers[3].cube_action(list(board), **stakes.arguments(), beaver=False)
        return CubeAdvice(round(found.equity_nd, 5), round(found.equity_dt, 5), 1.0)


def _without_delay(cube: CubeAdvice, stakes: Stakes) -> CubeAdvice:
    """When any loss already ends the match, a double that is taken costs nothing, so waiting cannot be better."""
    if 0 < stakes.their_away <= stakes.cube < stakes.away:
        return cube._replace(double_take=max(cube.double_take, cube.no_double + 1e-6))
    return cube


def _shortlist(ranked: list[RankedPlay], count: int, margin: float) -> list[RankedPlay]:
    return [play for play in ranked[:count] if play.prospects.equity >= ranked[0].prospects.equity - margin]


def load_judge(variant: Variant) -> SageJudge:
    """The judge, tried once, so that a processor which cannot run bgsage fails here and not in a player's turn."""
    judge = SageJudge()
    judge.prospects(Match.new(variant))
    return judge
