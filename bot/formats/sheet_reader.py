"""Plays a score sheet through the rules."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Self

from bot.engine import (
    BACKGAMMON,
    BAR,
    ROLLS,
    Beavered,
    Conceded,
    Doubled,
    Event,
    Game,
    Illegal,
    Match,
    Opened,
    Passed,
    Phase,
    Play,
    Played,
    Position,
    Record,
    Resigned,
    Rolled,
    Took,
    Unreadable,
    apply,
    parse_play,
)
from bot.engine.errors import excerpt
from bot.engine.referee import next_single_game

from .ids import RACCOON
from .sheet import CUSTOM_POSITION, UNNAMED, Cell, Claim, GameSheet, Outcome, Sheet, located, one_line

_ROLL = re.compile(r"([0-9])-?([0-9]) ?: ?(.*)")
_DOUBLE = re.compile(r"(?:(?:re)?doubles?|beavers?)(?: ?(?:=>|to) ?([0-9]{1,9}))?")
TAKE = re.compile(r"takes?|accepts?")
_ENTERS = re.compile(r"\b(?:25|bar|b)\b")
_PASS = re.compile(r"drops?|pass(?:es)?|rejects?")
LARGEST_VALUE = 3
_HIGHEST_CUBE_READ = 2**15
TIED_THROW = Opened((1, 1))
"""Begins a game that was given up before its first roll, and decides nothing."""


class SheetReader:
    """Turns cells into events, and refuses the first that the rules do not allow."""

    def __init__(self, sheet: Sheet, length: int) -> None:
        self.sheet = sheet
        self.events: list[Event] = []
        self.start = self.match = _first_state(sheet, length, self.first_score(sheet.games[0]))
        self.begun = False
        """Whether the game being read has had its first event."""
        self.row = 0
        """The row of the last action read."""

    @classmethod
    def read_whole(cls, sheet: Sheet) -> Self:
        """A reader that has read the whole sheet."""
        if sheet.length is None:
            raise Unreadable("That is not a match file: it has no line such as “5 point match”.")
        if not sheet.games:
            raise Unreadable("The file holds no game. It may have been cut off.")
        if (variation := sheet.tags.get("variation", "backgammon")).lower() not in ("backgammon", "standard", ""):
            raise Unreadable("This is a match of {game}, which I do not play.", game=excerpt(variation))
        reader = cls(sheet, sheet.length)
        for game in sheet.games:
            reader.begun = False
            if reader.check_heading(game):
                reader.read_game(game)
        return reader

    @property
    def record(self) -> Record:
        first, second = map(one_line, self.sheet.games[0].names or UNNAMED)
        return Record((first or UNNAMED[0], second or UNNAMED[1]), self.start, tuple(self.events))

    def first_score(self, game: GameSheet) -> tuple[int, int]:
        """The score at which the file begins, which may be in the middle of a match."""
        return game.score or (0, 0)

    def add(self, event: Event) -> None:
        """Apply an event and keep it."""
        self.match = apply(self.match if self.begun else next_single_game(self.match), event)
        self.begun = True
        self.events.append(event)

    @property
    def game_over(self) -> bool:
        return self.begun and self.match.game.phase is Phase.OVER

    @property
    def match_over(self) -> bool:
        return bool(self.match.length) and self.match.is_over

    def check_heading(self, game: GameSheet) -> bool:
        """Whether there is a game to read. Raises Unreadable if its heading does not follow from the games before."""
        if self.match_over:
            if game.cells:
                raise Unreadable("Game {game} comes after the end of the match.", game=game.number)
            return False
        if game.score is None and game.following is None and len(game.cells) <= 1:
            raise Unreadable("The file is cut off at the start of game {game}.", game=game.number)
        if game.score is None:
            raise Unreadable("Game {game} lacks the line with the names and the score.", game=game.number)
        # A money session's running score affects nothing.
        if self.match.length and game.score != self.match.score:
            raise Unreadable(
                "Game {game} starts at {written}, but the games before it make the score {score}.",
                game=game.number,
                written="{}-{}".format(*game.score),
                score="{}-{}".format(*self.match.score),
            )
        return True

    def read_game(self, game: GameSheet) -> None:
        actions = game.actions
        for cell in actions:
            with located(game.number, cell.row, maybe_cut_off=cell.maybe_cut_off):
                self.read_action(cell, actions)
            self.row = cell.row
        if not self.game_over:
            with located(game.number, game.cells[-1].row if game.cells else 1):
                self.read_ending(game)
        self.infer_jacoby(game)

    def infer_jacoby(self, game: GameSheet) -> None:
        """Turn the Jacoby rule on if an undoubled gammon paid 1. GNU Backgammon writes no tag for the rule."""
        result, paid = self.match.game.result, game.gained or game.last_claim
        untold = not self.match.length and self.sheet.rule_is_on("jacoby") is None
        if untold and result and paid and paid.points == self.match.game.cube.value == 1 < result.points:
            self.sheet.tags["jacoby"] = "on"
            self.start = replace(self.start, jacoby=True)
            *_, (_, _, self.match) = self.record.walk()

    def read_action(self, cell: Cell, actions: list[Cell]) -> None:
        text = cell.text
        roll, double = _ROLL.fullmatch(text), _DOUBLE.fullmatch(text)
        if roll and self.match.game.phase is Phase.BEAVERED:
            self.add(Took(self.match.game.mover))
        if (roll or double) and self.begun:
            self.read_omitted_dance(cell, roll[3] if roll else "")
        seat = self.seat_of(cell, actions)
        if roll:
            self.read_roll(seat, (int(roll[1]), int(roll[2])))
            unplayed = roll[3].startswith("?") or (not roll[3] and self.match.tree.plays[0].steps)
            if not (unplayed and cell is actions[-1]):
                self.read_play(seat, roll[3], cell)
        elif double:
            self.read_double(seat, text, double[1])
        elif TAKE.fullmatch(text):
            self.add(Took(seat))
        elif _PASS.fullmatch(text):
            self.add(Passed(seat))
        elif text.startswith("raccoon"):
            raise Unreadable(RACCOON)
        elif text == "set pos":
            raise Unreadable(CUSTOM_POSITION)
        elif not self.game_over:
            raise Unreadable("I cannot read “{text}”.", text=excerpt(cell.text))

    def seat_of(self, cell: Cell, actions: list[Cell]) -> int:
        """Whose action a cell is."""
        if cell.seat is not None:
            return cell.seat
        if self.begun:
            return self.match.game.to_act
        # A first row with one cell and more rows below can only be the second player's.
        return int(cell.column == 1 or len(actions) > 1)

    def read_omitted_dance(self, cell: Cell, play: str) -> None:
        """Add the failed entry that a transcriber left out before this cell, if any. Any roll that fails will do."""
        game = self.match.game
        if game.phase is not Phase.ROLL or not game.position.mover[BAR]:
            return
        seat = cell.column if cell.seat is None else cell.seat
        if seat is None and play and not _ENTERS.search(play) and not play.startswith(("?", "can", "no", "illegal")):
            seat = 1 - game.mover
        if seat is None and cell.row > self.row:
            seat = 0
        if seat == 1 - game.mover:
            for dice in ROLLS:
                if all(game.position.opponent[die] > 1 for die in dice):
                    self.add(Rolled(game.mover, dice))
                    self.add(Played(game.mover, ()))
                    return

    def read_roll(self, seat: int, dice: tuple[int, int]) -> None:
        if self.begun:
            self.add(Rolled(seat, dice))
        elif dice[0] == dice[1]:
            raise Illegal("The opening roll cannot be a double.")
        else:
            self.add(Opened((min(dice), max(dice)) if seat else (max(dice), min(dice))))

    def read_play(self, seat: int, play: str, cell: Cell) -> None:
        if play.startswith("illegal"):
            raise Illegal("The file records an illegal play here.")
        self.add(Played(seat, self.legal_play(play, cell.boards).steps))

    def legal_play(self, play: str, boards: tuple[Position, ...]) -> Play:
        """The play that is written. The board after it says more than its steps, where the file gives one."""
        tree = self.match.tree
        if boards and (shown := next((legal for legal in tree.plays if legal.result in boards), None)):
            return shown
        written = parse_play(tree, play)
        if boards and written.steps:
            raise Illegal("The file's board after this play is not the one that it leads to.")
        return written

    def read_double(self, seat: int, text: str, written: str | None) -> None:
        """Add a double or a beaver, and check the stake that is `written` beside it."""
        phase = self.match.game.phase
        if phase is Phase.BEAVERED:
            raise Unreadable(RACCOON)
        if text.startswith("beaver") and self.match.length:
            raise Illegal("This match has a beaver, but beavers belong to money sessions.")
        self.add(Beavered(seat) if phase is Phase.DOUBLED and self.match.beavers else Doubled(seat))
        if self.match.game.cube.value >= _HIGHEST_CUBE_READ:
            raise Illegal("I follow the cube no higher than {cube}.", cube=_HIGHEST_CUBE_READ)
        if written and int(written) != (stake := 2 * self.match.game.cube.value):
            raise Illegal("This double makes the stake {stake}, not {written}.", stake=stake, written=written)

    def gained(self, game: GameSheet) -> Outcome | None:
        """The outcome that the next game's score implies, if it is to be believed."""
        return game.gained

    def read_ending(self, game: GameSheet) -> None:
        """End a game that stops with checkers on the board: it was resigned, or is the last and unfinished."""
        claim, gained = game.last_claim, self.gained(game)
        if not self.begun and (claim or gained):
            self.add(TIED_THROW)
        if gained:
            self.resign(*gained, ends_match=False)
        elif claim:
            self.resign(self.winner(game, claim), claim.points, ends_match=claim.ends_match)
        elif game.following:
            raise Unreadable("The game stops here without a result, and yet another follows.")

    def winner(self, game: GameSheet, claim: Claim) -> int:
        """The seat that a written result is for."""
        if game.claimed:
            return game.claimed.winner
        reach = [seat for seat in (0, 1) if self.match.score[seat] + claim.points >= self.match.length]
        if claim.ends_match and len(reach) == 1:
            return reach[0]
        raise Unreadable("The file has lost its columns, so I cannot tell who resigned. Send it as it was saved.")

    def resign(self, winner: int, points: int, *, ends_match: bool) -> None:
        """Add the resignation or the concession that pays these points."""
        if self.match.game.phase is Phase.BEAVERED and points > LARGEST_VALUE * self.match.game.cube.value:
            self.add(Took(self.match.game.mover))
        match, loser = self.match, 1 - winner
        cube = match.game.cube.value
        needed = match.length - match.score[winner]
        forfeit = self.sheet.tags.get("forfeit") if ends_match else None
        if forfeit:
            self.add(Conceded(loser, timed_out=forfeit == "time"))
        elif match.length and (ends_match or points >= needed):
            # Servers cut or inflate the points of a last game, so they only say that enough were given.
            possible = match.resignations(loser)
            given = max(points, needed) if points <= LARGEST_VALUE * cube else needed
            value = next((value for value in possible if value * cube >= given), possible[-1])
            self.add(Resigned(loser, value) if value * cube >= needed else Conceded(loser))
        elif points % cube:
            raise Illegal("A game with the cube at {cube} cannot pay {points}.", cube=cube, points=points)
        else:
            self.add(Resigned(loser, points // cube))


def count_events(sheet: Sheet) -> int:
    """About how many events the cells stand for, by their form alone."""
    return sum(2 if _ROLL.fullmatch(cell.text) else 1 for game in sheet.games for cell in game.actions)


def _first_state(sheet: Sheet, length: int, score: tuple[int, int]) -> Match:
    """The match before the sheet's first throw, with the rules that its tags and its first game show."""
    game = sheet.games[0]
    score = score if not length or max(score) < length else (0, 0)
    match = Match(BACKGAMMON, length, Game(BACKGAMMON.start), score, max(game.number, 1), unlimited_cube=True)
    if not length:
        cells = (pair for game in sheet.games for pair in pairwise(game.actions))
        beavered = any(_DOUBLE.match(one.text) and _DOUBLE.match(other.text) for one, other in cells)
        match = replace(
            match, jacoby=bool(sheet.rule_is_on("jacoby")), beavers=beavered or bool(sheet.rule_is_on("beaver"))
        )
    if sheet.rule_is_on("crawford") is False:
        return replace(match, crawford_played=True)
    if length > 1 and length - 1 in score:
        doubled = any(_DOUBLE.match(cell.text) for cell in game.cells)
        crawford = score[0] != score[1] and not doubled
        return replace(match, game=replace(match.game, crawford=crawford), crawford_played=True)
    return match
