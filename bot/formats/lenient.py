"""Reads a score sheet on past a transcriber's slips: from the position that resulted, or else from the next game."""

from dataclasses import replace
from typing import NamedTuple

from bot.engine import (
    BACKGAMMON,
    BAR,
    OFF,
    Awarded,
    Illegal,
    Match,
    Misplayed,
    Position,
    Refusal,
    Unreadable,
)
from bot.engine.errors import excerpt
from bot.engine.notation import read_legs
from bot.engine.variant import check_position

from .sheet import Cell, GameSheet, Outcome, Sheet, locate
from .sheet_reader import LARGEST_VALUE, TAKE, TIED_THROW, SheetReader

_MOST_MISPLAYS = 3
"""The most illegal plays in one game. More are likelier to follow from one mistyped play."""
_MOST_SLIPS = 100


class _Checkpoint(NamedTuple):
    events: int
    match: Match
    begun: bool


class LenientReader(SheetReader):
    """Notes as a slip what `SheetReader` would refuse. A sound file gives the same events."""

    def __init__(self, sheet: Sheet, length: int) -> None:
        super().__init__(sheet, length)
        self.slips: list[Refusal] = []
        self.first_fault: Refusal | None = None
        self.game = sheet.games[0]
        self.misplays: list[Refusal] = []
        """This game's illegal plays. They stand only if the game reads on to its recorded result."""
        self.checkpoint = _Checkpoint(0, self.match, False)
        """The last moment of this game before any slip."""
        self.score_error = (0, 0)

    def note(self, fault: Refusal, slip: Refusal | None = None) -> None:
        """Record a fault, worded as `slip` if that is given."""
        self.first_fault = self.first_fault or fault
        self.slips.append(slip or fault)
        if len(self.slips) > _MOST_SLIPS:
            raise Unreadable(
                "The file has over {most} slips. The first: {fault}", most=_MOST_SLIPS, fault=self.first_fault
            )

    def first_score(self, game: GameSheet) -> tuple[int, int]:
        """The first score, which is 0-0, whatever the heading says, if that is what leads to the next score."""
        return (
            (0, 0) if game.claimed and replace(game, score=(0, 0)).gained == game.claimed else super().first_score(game)
        )

    def check_heading(self, game: GameSheet) -> bool:
        previous, self.game = self.game, game
        if game.number > previous.number + 1:
            self.award_missing_games(game)
        try:
            readable = super().check_heading(game)
        except Refusal as fault:
            if self.match_over or game.score is None:
                self.note(fault)
                return not self.match_over and len(game.cells) > 1
            # One wrong line is often carried through all the later ones.
            error = (game.score[0] - self.match.score[0], game.score[1] - self.match.score[1])
            if error != self.score_error:
                self.note(fault, Refusal("{fault} I went by the games.", fault=fault))
            self.score_error = error
            return True
        self.score_error = (0, 0)
        return readable

    def award_missing_games(self, game: GameSheet) -> None:
        """Award the points of the games that are left out before this one."""
        gains = [Outcome(seat, points - self.match.score[seat]) for seat, points in enumerate(game.score or ())]
        if not self.match.length or self.match_over or max(game.score or (0,)) >= self.match.length:
            return
        if any(gain.points for gain in gains) and all(gain.points >= 0 for gain in gains):
            self.note(
                Refusal("The file lacks a game before game {game}. I went on from that game's score.", game=game.number)
            )
            for gain in sorted(gains, key=lambda gain: self.match.score[gain.winner] + gain.points):
                if gain.points:
                    self.award(gain)
                    self.begun = False

    def read_game(self, game: GameSheet) -> None:
        self.misplays = []
        self.save_checkpoint()
        try:
            super().read_game(game)
        except Refusal as fault:
            if self.misplays or not self.game_over:
                self.skip(game, fault)
                return
            self.note(fault, Refusal("{fault} I skipped the rest of this game.", fault=fault))
        if contradiction := self.contradiction(game):
            self.skip(game, contradiction)
            return
        for misplay in self.misplays:
            self.note(misplay, Refusal("{fault} I went on from the position that resulted.", fault=misplay))

    def save_checkpoint(self) -> None:
        """Remember this moment to go back to, unless the game has had a slip or is over."""
        if not self.misplays and not self.game_over:
            self.checkpoint = _Checkpoint(len(self.events), self.match, self.begun)

    def read_action(self, cell: Cell, actions: list[Cell]) -> None:
        self.save_checkpoint()
        super().read_action(cell, actions)

    def read_ending(self, game: GameSheet) -> None:
        self.save_checkpoint()
        super().read_ending(game)

    def read_play(self, seat: int, play: str, cell: Cell) -> None:
        try:
            super().read_play(seat, play, cell)
        except Refusal as refusal:
            position, reason = self.match.game.position, self.misplay_reason(seat, play, refusal)
            result = _nearest_board(position, cell.boards) if cell.boards else _moved_as_written(position, play)
            if result is None or cell.maybe_cut_off or len(self.misplays) == _MOST_MISPLAYS:
                raise reason from None
            self.misplays.append(locate(reason, self.game.number, cell.row))
            self.add(Misplayed(seat, result))

    def misplay_reason(self, seat: int, play: str, reason: Refusal) -> Refusal:
        """Say who made which illegal play. The rule is quoted, because it speaks to the player and not the reader."""
        dice = self.match.game.dice
        if dice is None or play.startswith("illegal"):
            return reason
        facts = {"name": excerpt(self.record.names[seat]), "dice": f"{max(dice)}-{min(dice)}", "reason": reason}
        if not play.strip():
            return Illegal("{name} made no move with {dice}, which I would refuse: “{reason}”", **facts)
        return Illegal(
            "{name} played {play} with {dice}, which I would refuse: “{reason}”", play=excerpt(play), **facts
        )

    def gained(self, game: GameSheet) -> Outcome | None:
        """The outcome that the next score implies. It overrules a written result only if the next game bears it out."""
        following = game.following
        borne_out = following and following.gained and following.gained == following.claimed
        return game.gained if not game.claimed or (borne_out and self.score_error == (0, 0)) else None

    def stated(self, game: GameSheet) -> Outcome | None:
        """The outcome that the file states, with a last game's odd points put right: servers cut or inflate them."""
        outcome, claim = self.gained(game) or game.claimed, game.last_claim
        if not outcome or not claim or not self.match.length or game.following:
            return outcome
        needed = self.match.length - self.checkpoint.match.score[outcome.winner]
        most = LARGEST_VALUE << min(sum(bool(TAKE.fullmatch(cell.text)) for cell in game.cells), 15)
        odd = outcome.points > max(most, needed) or (claim.ends_match and outcome.points < needed)
        return outcome._replace(points=needed) if odd else outcome

    def contradiction(self, game: GameSheet) -> Refusal | None:
        """A refusal if the plays lead to another result than the file states.

        Sound plays outweigh one line of the file, but not its result and its next score together.
        """
        result = self.match.game.result if self.game_over else None
        stated = self.stated(game) if self.misplays or game.gained == game.claimed else None
        if not result or not stated:
            return None
        if stated.winner == result.winner and (stated.points == result.points or self.match_over):
            return None
        return Unreadable("Game {game}: the plays do not lead to the result that is written.", game=game.number)

    def skip(self, game: GameSheet, fault: Refusal) -> None:
        """Keep the game up to its first slip, and give it the outcome that the file states."""
        fault = self.misplays[0] if self.misplays else fault
        self.note(fault, Refusal("{fault} I skipped the rest of this game.", fault=fault))
        kept, self.match, self.begun = self.checkpoint
        del self.events[kept:]
        if (outcome := self.stated(game)) or game.following:
            self.award(outcome or Outcome(0, 0))

    def award(self, outcome: Outcome) -> None:
        if not self.begun:
            self.add(TIED_THROW)
        self.add(Awarded(*outcome))


def _moved_as_written(position: Position, play: str) -> Position | None:
    """The position after moving as the text says, whatever the dice. None if the checkers cannot move so."""
    try:
        legs = read_legs(play)
    except Refusal:
        return None
    mover, opponent = list(position.mover), list(position.opponent)
    for source, target in sorted(legs, reverse=True):
        enemies = 0 if target == OFF else opponent[BAR - target]
        if not mover[source] or enemies > 1:
            return None
        mover[source] -= 1
        mover[target] += 1
        if enemies:
            opponent[BAR - target], opponent[BAR] = 0, opponent[BAR] + 1
    return Position(tuple(mover), tuple(opponent))


def _nearest_board(position: Position, boards: tuple[Position, ...]) -> Position | None:
    """The recorded board in which the opponent has moved least. Programs differ on which way round they write it."""

    def distance(board: Position) -> list[int]:
        return [sum(abs(new - old) for new, old in zip(board[side], position[side], strict=True)) for side in (1, 0)]

    for board in sorted(boards, key=distance):
        try:
            check_position(BACKGAMMON, board)
        except Illegal:
            continue
        return board if board.opponent[OFF] == position.opponent[OFF] else None
    return None
