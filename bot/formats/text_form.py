"""Reads and writes our own match file, which keeps every event of any variant. See docs/players/formats.md."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.engine import (
    Beavered,
    Conceded,
    Declined,
    Doubled,
    Ended,
    Event,
    Match,
    Offered,
    Opened,
    Passed,
    Phase,
    Played,
    Record,
    Resigned,
    Rolled,
    Took,
    Unreadable,
    Variant,
    apply,
    parse_dice,
    parse_play,
)
from bot.engine.errors import excerpt
from bot.engine.referee import next_single_game, with_seats_swapped
from bot.i18n.words import parse_variant

from .positions import read_position, write_position
from .sheet import UNNAMED, format_steps, located, move_numbers, one_line

FORMAT = 2
"""It adds a set position. A file without one is still written as format 1, which older programs read."""

_TITLE = re.compile(r"nardbot match, format ([0-9]{1,6})", re.IGNORECASE)
_FIELD = re.compile(r"(rules|length|jacoby|beavers|position|on roll|player [12]) ?:(.*)", re.IGNORECASE)
_LINE = re.compile(r"(?:([0-9]{1,6})\) ?)?p([12]) (.+)")
_TURN = re.compile(r"([0-9]{2}) ?:(.*)")
_VALUE = re.compile(r"(offers|resigns) ([0-9]{1,3})")
_KINDS: dict[str, Callable[[int], Event]] = {
    "doubles": Doubled,
    "beavers": Beavered,
    "takes": Took,
    "passes": Passed,
    "declines": Declined,
    "concedes": Conceded,
    "ends the session": Ended,
}
_TIMED_OUT = "runs out of time"


def write_text_form(record: Record) -> str:
    """The text of a record's file."""
    start = record.start
    lines = [
        f"nardbot match, format {FORMAT if record.is_from_position else 1}",
        f"Rules: {start.variant.name}",
        f"Length: {'money' if start.money else start.length}",
    ]
    if start.money or start.jacoby or start.beavers:
        lines += [f"Jacoby: {'on' if start.jacoby else 'off'}", f"Beavers: {'on' if start.beavers else 'off'}"]
    if record.is_from_position:
        lines += [f"Position: {write_position(start)}", f"On roll: P{start.game.mover + 1}"]
    lines += [f"{unnamed}: {one_line(name)}" for unnamed, name in zip(UNNAMED, record.names, strict=True)]
    game = 0
    previous: Event | None = None
    for move, (before, event, after) in zip(move_numbers(record), record.walk(), strict=True):
        if after.number != game:
            game = after.number
            lines += ["", f"Game {game}"]
        if isinstance(event, Opened):
            lines.append("Opening throw: {}-{}".format(*event.dice))
        elif isinstance(event, Played) and isinstance(previous, Rolled):
            lines[-1] = f"{lines[-1].replace('rolls ', '')}: {format_steps(event.steps)}".rstrip()
        else:
            lines.append(f"{move:3}) P{event.seat + 1} {_words(event)}".rstrip())
        if (result := after.game.result) and not before.game.result:
            outcome = "Drawn" if result.winner is None else f"P{result.winner + 1} wins {result.points}"
            lines.append("; {}, score {}-{}".format(outcome, *after.score))
        previous = event
    return "\n".join(lines) + "\n"


def _words(event: Event) -> str:
    """An event as its line words it, after the player."""
    match event:
        case Rolled():
            return "rolls {}{}".format(*event.dice)
        case Played():
            return f"plays {format_steps(event.steps)}"
        case Offered():
            return f"offers {event.value}"
        case Resigned():
            return f"resigns {event.value}"
        case Conceded(timed_out=True):
            return _TIMED_OUT
    return next(word for word, kind in _KINDS.items() if kind is type(event))


def is_text_form(lines: list[str]) -> bool:
    """Whether a file has this form's title line."""
    return any(_TITLE.fullmatch(" ".join(line.split())) for line in lines)


def count_written_events(lines: list[str]) -> int:
    """How many events the lines stand for, by their form alone."""
    plain = [" ".join(line.split()).lower() for line in lines]
    actions = (found[3] for line in plain if (found := _LINE.fullmatch(line)))
    throws = sum(line.startswith("opening throw") for line in plain)
    return throws + sum(2 if _TURN.fullmatch(action) else 1 for action in actions)


def read_text_form(lines: list[str]) -> Record:
    """The record in a file, checked against the rules."""
    lines = [" ".join(line.split()) for line in lines]
    title = next(index for index, line in enumerate(lines) if _TITLE.fullmatch(line))
    if int(lines[title].split()[-1]) not in (1, FORMAT):
        raise Unreadable("This match file was written by a newer nardbot than this one.")
    body = next((i for i in range(title, len(lines)) if lines[i].lower().startswith("game ")), len(lines))
    fields = {found[1].lower(): found[2].strip() for line in lines[title:body] if (found := _FIELD.match(line))}
    start = match = _first_state(fields)
    events: list[Event] = []
    move = 1
    for index in range(body, len(lines)):
        line = lines[index].lower()
        if not line or line.startswith((";", "#")) or re.fullmatch("game [0-9]+", line):
            continue
        opens = line.startswith("opening throw")
        numbered = _LINE.fullmatch(line)
        if match.is_over and not opens and not numbered:
            continue
        move = 1 if opens else int(numbered[1]) if numbered and numbered[1] else move
        game = match.number + (opens and match.game.phase is Phase.OVER)
        with located(game, move, maybe_cut_off=index == len(lines) - 1):
            for event, after in _read_line(next_single_game(match) if opens else match, line):
                events.append(event)
                match = after
    return Record((fields["player 1"] or UNNAMED[0], fields["player 2"] or UNNAMED[1]), start, tuple(events))


def _first_state(fields: dict[str, str]) -> Match:
    """The match before its first throw, from the fields of the header."""
    length = fields.get("length", "").lower()
    if not {"rules", "player 1", "player 2"} <= fields.keys() or not re.fullmatch("[0-9]{1,6}|money", length):
        raise Unreadable("The file's header needs the lines Rules, Length, Player 1 and Player 2.")
    variant = parse_variant(fields["rules"])
    if "position" in fields:
        return _set_position(variant, length, fields)
    match = Match.new(variant, money=True) if length == "money" else Match.new(variant, int(length))
    if match.length or not match.variant.has_money_play:
        return match
    jacoby, beavers = (
        fields[rule].lower() == "on" if rule in fields else match.money for rule in ("jacoby", "beavers")
    )
    return replace(match, jacoby=jacoby, beavers=beavers)


def _set_position(variant: Variant, length: str, fields: dict[str, str]) -> Match:
    """The match at the position in the header, which brings its own dice, cube, score and rules."""
    match, on_roll = read_position(variant, fields["position"]), fields.get("on roll", "").lower()
    if on_roll not in ("p1", "p2") or length != str(match.length):
        raise Unreadable("A file's Position needs the line On roll, with P1 or P2, and the same Length.")
    return match if on_roll == f"p{match.game.mover + 1}" else with_seats_swapped(match)


def _read_line(match: Match, line: str) -> Iterator[tuple[Event, Match]]:
    """The line's events, each with the state after it."""
    event: Event
    if line.startswith("opening throw"):
        event = Opened(parse_dice(line.partition(":")[2]))
    elif not (found := _LINE.fullmatch(line)):
        raise Unreadable("I cannot read “{text}”.", text=excerpt(line))
    elif turn := _TURN.fullmatch(found[3]):
        rolled = Rolled(int(found[2]) - 1, parse_dice(turn[1]))
        match = apply(match, rolled)
        yield rolled, match
        event = Played(rolled.seat, parse_play(match.tree, turn[2]).steps)
    else:
        event = _read_words(match, int(found[2]) - 1, found[3])
    yield event, apply(match, event)


def _read_words(match: Match, seat: int, words: str) -> Event:
    """The event that `_words` wrote."""
    verb, _, rest = words.partition(" ")
    if verb == "rolls":
        return Rolled(seat, parse_dice(rest))
    if verb == "plays":
        return Played(seat, parse_play(match.tree, rest).steps)
    if valued := _VALUE.fullmatch(words):
        return (Offered if verb == "offers" else Resigned)(seat, int(valued[2]))
    if words == _TIMED_OUT:
        return Conceded(seat, timed_out=True)
    if words in _KINDS:
        return _KINDS[words](seat)
    raise Unreadable("I cannot read “{text}”.", text=excerpt(words))
