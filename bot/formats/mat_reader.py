"""Playing the sheet of a .mat file through the rules."""

import re
from dataclasses import replace

from bot.engine import (
    BACKGAMMON,
    Conceded,
    Doubled,
    Event,
    Game,
    Illegal,
    Match,
    Opened,
    Passed,
    Phase,
    Played,
    Record,
    Resigned,
    Rolled,
    Took,
    Unreadable,
    apply,
    parse_play,
)
from bot.engine.errors import excerpt
from bot.engine.record import resumed

from .mat_sheet import Cell, Claim, GameSheet, Sheet, scan
from .numbering import located
from .writing import UNNAMED, one_line

_ROLL = re.compile(r"([0-9])-?([0-9]) ?: ?(.*)")
_DOUBLE = re.compile(r"(?:re)?doubles?(?: ?(?:=>|to) ?([0-9]{1,9}))?")
_TAKE = re.compile(r"takes?|accepts?")
_PASS = re.compile(r"drops?|pass(?:es)?|rejects?")
_LARGEST_VALUE = 3
_HIGHEST_CUBE = 2**15
_NO_THROW = Opened((1, 1))
"""A tied throw begins a game and decides nothing: it stands for one that was given up before its first roll."""


def read_mat(lines: list[str]) -> Record:
    sheet = scan(lines)
    if sheet.length is None:
        raise Unreadable("That is not a match file: it has no line such as “5 point match”.")
    if not sheet.games:
        raise Unreadable("The file holds no game. It may have been cut off.")
    if (variation := sheet.tags.get("variation", "backgammon")).lower() not in ("backgammon", "standard", ""):
        raise Unreadable("This is a match of {game}, which I do not play.", game=excerpt(variation))
    reader = _Reader(sheet, sheet.length)
    for game, following in zip(sheet.games, [*sheet.games[1:], None], strict=True):
        reader.read_game(game, following)
    first, second = map(one_line, sheet.games[0].names or UNNAMED)
    return Record((first or UNNAMED[0], second or UNNAMED[1]), reader.start, tuple(reader.events))


class _Reader:
    def __init__(self, sheet: Sheet, length: int) -> None:
        self.sheet = sheet
        self.events: list[Event] = []
        self.start = self.match = _first_state(sheet, length)
        self.begun = False

    def add(self, event: Event) -> None:
        self.match = apply(self.match if self.begun else resumed(self.match), event)
        self.begun = True
        self.events.append(event)

    @property
    def game_over(self) -> bool:
        return self.begun and self.match.game.phase is Phase.OVER

    def read_game(self, game: GameSheet, following: GameSheet | None) -> None:
        self.begun = False
        if self.match.length and self.match.is_over:
            if game.cells:
                raise Unreadable("Game {game} comes after the end of the match.", game=game.number)
            return
        self.check_score(game, following)
        actions = [cell for cell in game.cells if not cell.claim and not cell.text.startswith("resign")]
        for cell in actions:
            with located(game.number, cell.row, at_broken_end=cell.at_broken_end):
                self.read_action(cell, actions)
        if not self.game_over:
            with located(game.number, game.cells[-1].row if game.cells else 1):
                self.read_ending(game, following)

    def check_score(self, game: GameSheet, following: GameSheet | None) -> None:
        if game.score is None and following is None and len(game.cells) <= 1:
            raise Unreadable("The file is cut off at the start of game {game}.", game=game.number)
        if game.score is None:
            raise Unreadable("Game {game} lacks the line with the names and the score.", game=game.number)
        # Money sessions may be scored by the Jacoby rule, and their running score affects nothing.
        if self.match.length and game.score != self.match.score:
            raise Unreadable(
                "Game {game} starts at {written}, but the games before it make the score {score}.",
                game=game.number,
                written="{}-{}".format(*game.score),
                score="{}-{}".format(*self.match.score),
            )

    def read_action(self, cell: Cell, actions: list[Cell]) -> None:
        text = cell.text
        seat = self.seat_of(cell, actions)
        if roll := _ROLL.fullmatch(text):
            self.read_turn(seat, (int(roll[1]), int(roll[2])), roll[3], is_last=cell is actions[-1])
        elif double := _DOUBLE.fullmatch(text):
            self.add(Doubled(seat))
            if self.match.game.cube.value >= _HIGHEST_CUBE:
                raise Illegal("I follow the cube no higher than {cube}.", cube=_HIGHEST_CUBE)
            if double[1] and int(double[1]) != (stake := 2 * self.match.game.cube.value):
                raise Illegal("This double makes the stake {stake}, not {written}.", stake=stake, written=double[1])
        elif _TAKE.fullmatch(text):
            self.add(Took(seat))
        elif _PASS.fullmatch(text):
            self.add(Passed(seat))
        elif text.startswith(("beaver", "raccoon")):
            raise Unreadable("This match has a beaver, which I do not play.")
        elif not self.game_over:
            raise Unreadable("I cannot read “{text}”.", text=excerpt(cell.text))

    def seat_of(self, cell: Cell, actions: list[Cell]) -> int:
        if cell.seat is not None:
            return cell.seat
        if self.begun:
            return self.match.game.to_act
        # A first row with one cell and more rows below can only be the second player's.
        return int(cell.column == 1 or len(actions) > 1)

    def read_turn(self, seat: int, dice: tuple[int, int], play: str, *, is_last: bool) -> None:
        if self.begun:
            self.add(Rolled(seat, dice))
        elif dice[0] == dice[1]:
            raise Illegal("The opening roll cannot be a double.")
        else:
            self.add(Opened((min(dice), max(dice)) if seat else (max(dice), min(dice))))
        if play.startswith("illegal"):
            raise Illegal("The file records an illegal play here, so the game cannot be followed further.")
        can_move = bool(self.match.tree.plays[0].steps)
        if is_last and (play.startswith("?") or (can_move and not play)):
            return
        self.add(Played(seat, parse_play(self.match.tree, play).steps))

    def read_ending(self, game: GameSheet, following: GameSheet | None) -> None:
        """The game stopped before the last checker was off: it was resigned, or is the last and unfinished."""
        claims = [(cell, claim) for cell in game.cells if (claim := cell.claim)]
        gains = _gains(game, following)
        if not claims and not gains:
            if following:
                raise Unreadable("The game stops here without a result, and yet another follows.")
            return
        if not self.begun:
            self.add(_NO_THROW)
        if gains:
            self.resign(*gains, ends_match=False)
        else:
            last = claims[-1][1]
            self.resign(self.winner(claims), last.points, ends_match=last.ends_match)

    def winner(self, claims: list[tuple[Cell, Claim]]) -> int:
        placed = [(cell.seat, claim) for cell, claim in claims] + [(cell.column, claim) for cell, claim in claims]
        for seat, claim in placed:
            if seat is not None:
                return seat if claim.wins else 1 - seat
        last = claims[-1][1]
        reach = [seat for seat in (0, 1) if self.match.score[seat] + last.points >= self.match.length]
        if last.ends_match and len(reach) == 1:
            return reach[0]
        raise Unreadable("The file has lost its columns, so I cannot tell who resigned. Send it as it was saved.")

    def resign(self, winner: int, points: int, *, ends_match: bool) -> None:
        match, loser = self.match, 1 - winner
        cube = match.game.cube.value
        needed = match.length - match.score[winner]
        forfeit = self.sheet.tags.get("forfeit") if ends_match else None
        if forfeit:
            self.add(Conceded(loser, timed_out=forfeit == "time"))
        elif match.length and (ends_match or points >= needed):
            # Servers cut or inflate the points of a last game, so they only say that enough were given.
            possible = match.resignations(loser)
            given = max(points, needed) if points <= _LARGEST_VALUE * cube else needed
            value = next((value for value in possible if value * cube >= given), possible[-1])
            self.add(Resigned(loser, value) if value * cube >= needed else Conceded(loser))
        elif points % cube:
            raise Illegal("A game with the cube at {cube} cannot pay {points}.", cube=cube, points=points)
        else:
            self.add(Resigned(loser, points // cube))


def _gains(game: GameSheet, following: GameSheet | None) -> tuple[int, int] | None:
    """The winner and the points, as the next game's score has them."""
    if game.score is None or following is None or following.score is None:
        return None
    gains = [(seat, following.score[seat] - game.score[seat]) for seat in (0, 1)]
    changed = [(seat, points) for seat, points in gains if points]
    return changed[0] if len(changed) == 1 and changed[0][1] > 0 else None


def _first_state(sheet: Sheet, length: int) -> Match:
    """A file may begin in the middle of a match, with the games before it left out."""
    game = sheet.games[0]
    score = game.score if game.score and (not length or max(game.score) < length) else (0, 0)
    match = Match(BACKGAMMON, length, Game(BACKGAMMON.start), score, max(game.number, 1), unlimited_cube=True)
    if sheet.tags.get("crawford", "on").lower() == "off":
        return replace(match, crawford_played=True)
    if length > 1 and length - 1 in score:
        doubled = any(_DOUBLE.match(cell.text) for cell in game.cells)
        crawford = score[0] != score[1] and not doubled
        return replace(match, game=replace(match.game, crawford=crawford), crawford_played=True)
    return match
