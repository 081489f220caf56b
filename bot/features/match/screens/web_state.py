"""A match as data for one viewer of the web board. `protocol.d.ts`, beside the page, gives the shapes."""

from dataclasses import replace

from bot.engine import Match, Phase, Played
from bot.engine.clock import Clock
from bot.features.match.model.lesson import Lesson, Topic
from bot.features.match.model.stored import Origin, Status, StoredMatch, Timer
from bot.features.match.model.terms import Terms
from bot.features.match.screens.coach_lines import lesson_lines
from bot.i18n.language import Language
from bot.i18n.text import Text, joined

from . import web_parts
from .caption import deadline_line, offer_line, series_text, untimed_warning
from .outcome import cancelled_text, outcome_line
from .phrases import lesson_title, match_terms_text
from .rolls import roll_text
from .scenes import title_of
from .web_parts import Json, Viewer, words


def state(viewer: Viewer, rematch: StoredMatch | None, clock_time: float, *, paused: bool) -> Json:
    """Return the match as this viewer may know it: with no provisional steps, and no seed.

    The actions, the move and the happenings are left out, since they depend on what the page already has.
    """
    t, stored = viewer.t, viewer.shown_game.stored
    match, game = stored.match, stored.match.game
    in_play = viewer.shown_game.in_play
    score = (None if stored.lesson else web_parts.score(match)) or (None, None)
    warning = _warning(viewer) if in_play else ()
    return {
        "match": stored.id,
        "game": match.number,
        "turn": match.turn,
        "events": stored.events,
        "seats": viewer.seats,
        "againstComputer": bool(stored.level),
        "actor": game.to_act if in_play else None,
        "players": [
            {"name": name[0].text, "score": points, "goal": match.length}
            for name, points in zip(viewer.names, score, strict=True)
        ],
        "title": lesson_title(match.variant, t) if stored.lesson else title_of(match, t),
        "note": _note(viewer, match, t),
        "status": words(warning or joined(_status(viewer), *(untimed_warning(stored, t) if in_play else ()))),
        "urgent": bool(warning),
        "board": _board(viewer),
        "rollsForMe": in_play and viewer.is_alone_in(game.mover) and stored.seats[game.mover].auto_roll,
        "coach": _coach(viewer) if stored.lesson and viewer.seats else None,
        "clocks": _clocks(stored.clock, clock_time, paused) if stored.clock else None,
        "countdown": max(stored.due.at - clock_time, 0) if stored.counts_down and stored.due else None,
        "result": _result(viewer, rematch, [words(note) for note in viewer.shown_game.notes]),
    }


def _coach(viewer: Viewer) -> Json:
    shown_game, lesson = viewer.shown_game, viewer.shown_game.stored.lesson
    best = lesson.advice.best if lesson and lesson.advice else ()
    goal: list[Text] = []
    if lesson and shown_game.in_play and Topic.GOAL not in lesson.taught:
        # The one rule that gives no dice away.
        introduced = replace(shown_game.stored, lesson=Lesson(teaching=(Topic.GOAL,)))
        goal = lesson_lines(replace(shown_game, stored=introduced), on_web=True)
    lines = lesson_lines(shown_game, on_web=True) if shown_game.in_play else []
    return {
        "lines": [*map(words, goal if goal and lesson and not lesson.teaching else lines)],
        "beforeRoll": [*map(words, goal)],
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


def _board(viewer: Viewer) -> Json:
    shown_game = viewer.shown_game
    match, game = shown_game.stored.match, shown_game.stored.match.game
    last = next((event for event, *_ in reversed(shown_game.snapshot.recap) if isinstance(event, Played)), None)
    return {
        "sides": web_parts.sides(game.position, game.mover),
        "bottom": shown_game.viewer or 0,
        "numbering": shown_game.numbering,
        "cube": web_parts.cube(match),
        "dice": web_parts.dice(match.variant, game.mover, game.dice),
        "arrows": [
            {"seat": last.seat, "source": step.source, "target": step.target, "kind": "played"} for step in last.steps
        ]
        if last
        else [],
    }


def _note(viewer: Viewer, match: Match, t: Language) -> str:
    number = (
        t("game {number}", number=match.number)
        if web_parts.score(match) and not viewer.shown_game.stored.lesson
        else ""
    )
    notes = (
        t("Watching") if not viewer.seats else "",
        t("Crawford game") if match.game.crawford else number,
        t("from a set position") if viewer.shown_game.stored.start else "",
        series_text(viewer.shown_game.stored, t, viewer.shown_game.viewer),
    )
    return " · ".join(filter(None, notes))


def _warning(viewer: Viewer) -> Text:
    t, stored, names = viewer.t, viewer.shown_game.stored, viewer.names
    if stored.timer is Timer.RETRY:
        return t.text("The computer could not think just now. Your game is safe, and it will try again shortly.")
    return offer_line(stored.match, names, t) or deadline_line(stored, names[1 - stored.match.game.to_act], t)


def _status(viewer: Viewer) -> Text:
    """The one thing that the viewer most needs to know, if there is no warning."""
    t, shown_game, names = viewer.t, viewer.shown_game, viewer.names
    stored, game = shown_game.stored, shown_game.stored.match.game
    if not shown_game.in_play:
        return outcome_line(stored.match, game.result, names, t) if game.result else ()
    name, mine = names[game.to_act], viewer.is_alone_in(game.to_act)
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
    dice = roll_text(game.dice, t)
    return t.text("Your move: {dice}.", dice=dice) if mine else t.text("{name} to play {dice}.", name=name, dice=dice)


def _result(viewer: Viewer, rematch: StoredMatch | None, notes: list[list[object]]) -> Json | None:
    t, stored = viewer.t, viewer.shown_game.stored
    if stored.status is Status.CANCELLED:
        headline, why = t.text("The match is cancelled."), cancelled_text(stored, t)
        if stored.origin is Origin.ARRANGED:  # It may still have a winner, by a ruling or an award.
            headline = t.text("The match was not played out.")
        return {
            "winner": None,
            "headline": words(headline),
            "lines": [words(why), *notes],
            "score": None,
        }
    result = web_parts.result(viewer, viewer.shown_game)
    if result and stored.taken_back:
        # What has taken the result's place, such as an award, comes first. The old winner is not named.
        headline_words, *lines = *(notes or [words(t.text("Result taken back"))]), words(cancelled_text(stored, t))
        result = {"winner": None, "headline": headline_words, "lines": lines, "score": None}
    elif result:
        result["lines"] += notes
    if result and rematch and rematch.is_waiting:
        challenger = stored.seat_of(rematch.players[0] or "")
        if viewer.is_alone_in(challenger):
            line = t.text("Waiting for {name} to accept the rematch.", name=viewer.names[1 - challenger])
        elif Terms.of(rematch) != Terms.of(stored):
            line = t.text(
                "{name} asks for a rematch on other terms: {terms}. Answer in the chat.",
                name=viewer.names[challenger],
                terms=match_terms_text(rematch, t),
            )
        else:
            line = t.text("{name} asks for a rematch.", name=viewer.names[challenger])
        result["lines"].append(words(line))
    return result
