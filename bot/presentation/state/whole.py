"""The whole state, but for what depends on how much the page already has: the move and the happenings."""

from bot.engine import Match, Phase, Played
from bot.engine.clock import Clock
from bot.i18n.language import Language
from bot.i18n.text import Text
from bot.play.matches.stored import Duty, Status, StoredMatch

from ..caption import cancelled_text, deadline_line, offer_line, outcome_line, series_text
from ..phrases import dice_text, lesson_title
from ..scenes import title_of
from ..tips import coach_lines
from . import parts
from .actions import actions
from .parts import Json, Onlooker, words


def state(onlooker: Onlooker, rematch: StoredMatch | None, clock_time: float, *, paused: bool) -> Json:
    """The match as this viewer may know it: with no provisional steps, and no seed."""
    t, stored = onlooker.t, onlooker.viewing.stored
    match, game = stored.match, stored.match.game
    in_play = onlooker.viewing.in_play
    score = (None if stored.lesson else parts.score(match)) or (None, None)
    warning = _warning(onlooker) if in_play else ()
    return {
        "match": stored.id,
        "game": match.number,
        "turn": match.turn,
        "events": stored.events,
        "seats": onlooker.seats,
        "actor": game.to_act if in_play else None,
        "players": [
            {"name": name[0].text, "score": points, "goal": match.length}
            for name, points in zip(onlooker.names, score, strict=True)
        ],
        "title": lesson_title(match.variant, t) if stored.lesson else title_of(match, t),
        "note": _note(onlooker, match, t),
        "status": words(warning or _status(onlooker)),
        "urgent": bool(warning),
        "board": _board(onlooker),
        "rollsForMe": in_play and onlooker.is_alone_in(game.mover) and stored.seats[game.mover].auto_roll,
        "coach": _coach(onlooker) if stored.lesson and onlooker.seats else None,
        "clocks": _clocks(stored.clock, clock_time, paused) if stored.clock else None,
        "countdown": max(stored.due.at - clock_time, 0) if stored.counts_down and stored.due else None,
        "actions": [*actions(onlooker, rematch)],
        "result": _result(onlooker, rematch),
    }


def _coach(onlooker: Onlooker) -> Json:
    viewing, lesson = onlooker.viewing, onlooker.viewing.stored.lesson
    best = lesson.advice.best if lesson and lesson.advice else ()
    return {
        "lines": [*map(words, coach_lines(viewing, by_hand=True))] if viewing.in_play else [],
        "arrows": [{"seat": 0, "source": step.source, "target": step.target, "kind": "hint"} for step in best],
        "holdsPlay": bool(lesson and lesson.check),
    }


def _clocks(clock: Clock, now: float, paused: bool) -> Json:
    return {
        "banks": [clock.bank(seat, now) for seat in (0, 1)],
        "delay": clock.delay_left(now),
        "running": clock.running,
        "paused": paused,
    }


def _board(onlooker: Onlooker) -> Json:
    viewing = onlooker.viewing
    match, game = viewing.stored.match, viewing.stored.match.game
    last = next((event for event, *_ in reversed(viewing.snapshot.recap) if isinstance(event, Played)), None)
    return {
        "sides": parts.sides(game.position, game.mover),
        "bottom": viewing.viewer or 0,
        "numbering": viewing.numbering,
        "cube": parts.cube(match),
        "dice": parts.dice(match.variant, game.mover, game.dice),
        "arrows": [
            {"seat": last.seat, "source": step.source, "target": step.target, "kind": "played"} for step in last.steps
        ]
        if last
        else [],
    }


def _note(onlooker: Onlooker, match: Match, t: Language) -> str:
    number = (
        t("game {number}", number=match.number) if parts.score(match) and not onlooker.viewing.stored.lesson else ""
    )
    notes = (
        t("Watching") if not onlooker.seats else "",
        t("Crawford game") if match.game.crawford else number,
        series_text(onlooker.viewing.stored, t),
    )
    return " · ".join(filter(None, notes))


def _warning(onlooker: Onlooker) -> Text:
    t, stored, names = onlooker.t, onlooker.viewing.stored, onlooker.names
    if stored.duty is Duty.RETRY:
        return t.text("The computer could not think just now. Your game is safe, and it will try again shortly.")
    return offer_line(stored.match, names, t) or deadline_line(stored, names[1 - stored.match.game.to_act], t)


def _status(onlooker: Onlooker) -> Text:
    """The one thing that the viewer most needs to know, if there is no warning."""
    t, viewing, names = onlooker.t, onlooker.viewing, onlooker.names
    stored, game = viewing.stored, viewing.stored.match.game
    if not viewing.in_play:
        return outcome_line(stored.match, game.result, names, t) if game.result else ()
    name, mine = names[game.to_act], onlooker.is_alone_in(game.to_act)
    if stored.awaits_coach:
        return t.text("I am looking at your play…")
    if stored.awaits_computer:
        return t.text("{name} is thinking…", name=name)
    if game.phase is Phase.BEAVERED and mine:
        return t.text("Your double is beavered. Take or pass?")
    if game.phase is Phase.BEAVERED:
        return t.text("{name} to take or pass the beaver.", name=name)
    if game.phase is Phase.DOUBLED:
        return t.text("Take or pass?") if mine else t.text("{name} to take or pass.", name=name)
    if game.dice is None:
        return t.text("Your turn: roll or double.") if mine else t.text("{name} to roll or double.", name=name)
    dice = dice_text(game.dice)
    return t.text("Your move: {dice}.", dice=dice) if mine else t.text("{name} to play {dice}.", name=name, dice=dice)


def _result(onlooker: Onlooker, rematch: StoredMatch | None) -> Json | None:
    t, stored = onlooker.t, onlooker.viewing.stored
    if stored.status is Status.CANCELLED:
        headline, why = t.text("The match is cancelled."), cancelled_text(stored, t)
        return {"winner": None, "headline": words(headline), "lines": [words(why)], "score": None}
    result = parts.result(onlooker, onlooker.viewing)
    if result and rematch and rematch.is_waiting:
        challenger = stored.seat_of(rematch.players[0] or "")
        if onlooker.is_alone_in(challenger):
            line = t.text("Waiting for {name} to accept the rematch.", name=onlooker.names[1 - challenger])
        else:
            line = t.text("{name} asks for a rematch.", name=onlooker.names[challenger])
        result["lines"].append(words(line))
    return result
