"""A reviewed match as data for the web board: a slide for each decision. See `page/protocol.d.ts`."""

from collections.abc import Iterator

from bot.computer import Mistake, Moment, Review
from bot.computer.review import BLUNDER, ERROR
from bot.engine import Beavered, Doubled, Event, Match, Misplayed, Opened, Passed, Phase, Played, Record, Rolled, Took
from bot.features.coach.model import ViewedReview
from bot.features.coach.model.positions import position_code
from bot.features.match.screens import web_parts
from bot.features.match.screens.outcome import outcome_line
from bot.features.match.screens.phrases import dice_text
from bot.features.match.screens.web_parts import Json, words
from bot.formats import move_numbers
from bot.i18n.language import Language
from bot.i18n.text import Text, lines, user_text

from .advice import action_text
from .review import correction_text, figures_text

_NOTHING_LOST = 0.0005


def slide(match: Match, names: tuple[str, str], bottom: int, text: Text, shown: Event | None = None) -> Json:
    """The board as a decision is taken, in the numbers of whoever takes it, with a play as arrows."""
    game, over = match.game, match.game.phase is Phase.OVER
    board = {
        "sides": web_parts.sides(game.position, game.mover),
        "bottom": bottom,
        "numbering": bottom if over else game.to_act,
        "cube": web_parts.cube(match),
        "dice": web_parts.dice(match.variant, game.mover, game.dice),
        "arrows": arrows_of(shown),
    }
    score = web_parts.score(match) or (None, None)
    return {
        "board": board,
        "players": [{"name": name, "score": score[seat], "goal": match.length} for seat, name in enumerate(names)],
        "actor": None if over else game.to_act,
        "text": words(text),
    }


def slides(record: Record, viewed: ViewedReview, t: Language) -> list[Json]:
    """A slide for each decision and each game's end. It walks the whole match, so call it in a child process."""
    return list(_slides(record, viewed, t))


def _slides(record: Record, viewed: ViewedReview, t: Language) -> Iterator[Json]:
    review, names, bottom = viewed.review, viewed.names, viewed.own_seat or 0
    named = (user_text(names[0]),), (user_text(names[1]),)
    worst = {mistake.index: mistake for mistake in review.mistakes}
    moments = {moment.event: moment for moment in review.moments}
    curve, chance, moves = _chances_by_event(record, review), 0.5, move_numbers(record)
    for index, (before, event, after) in enumerate(record.walk()):
        moment = moments.get(index)
        mistake = worst.get(index) or _small_mistake(moment, before, event)
        if not (isinstance(event, Played) and after.game.phase is Phase.OVER):
            chance = curve.get(index, chance)
        where = {"game": before.number, "chance": chance, "grade": "", "best": None}
        if happened := _event_text(before, event, named[before.game.to_act], t, is_mistake=bool(mistake)):
            text = lines(happened, _verdict(mistake, moment, t))
            heading = t("game {game}, move {move}", game=before.number, move=moves[index])
            about = {"heading": heading, "position": position_code(before)}
            yield slide(before, names, bottom, text, event) | where | about | _grade(mistake)
        if after.game.result and not before.game.result:
            chance = curve.get(index, chance)
            ending = slide(after, names, bottom, outcome_line(after, after.game.result, named, t))
            yield ending | where | {"heading": t("game {number}", number=before.number), "chance": chance}


def _chances_by_event(record: Record, review: Review) -> dict[int, float]:
    """Seat 0's chances by event. An older stored review has no moments, but a point for these events."""
    if review.moments:
        return {moment.event: moment.chances for moment in review.moments if moment.chances is not None}
    events = (
        index
        for index, (_, event, after) in enumerate(record.walk())
        if isinstance(event, Played)
        or after.game.phase is Phase.OVER
        or (isinstance(event, Opened) and after.game.phase is not Phase.OPENING)
    )
    return dict(zip(events, (chance for game in review.chances for chance in game), strict=False))


def _small_mistake(moment: Moment | None, before: Match, event: Event) -> Mistake | None:
    """The mistake at a moment whose loss is too small to be among the review's worst."""
    if moment is None or moment.loss is None or moment.loss < _NOTHING_LOST:
        return None
    made = None if isinstance(event, Rolled) else event
    return Mistake(moment.event, moment.game, moment.move, before, made, moment.best, moment.loss)


def _event_text(before: Match, event: Event, name: Text, t: Language, *, is_mistake: bool) -> Text:
    """What a player did, or nothing for an event that needs no slide."""
    match event:
        case Played():
            return t.text(
                "{name} rolled {dice}: {play}", name=name, dice=dice_text(before.tree.dice), play=action_text(event, t)
            )
        case Misplayed():
            return t.text("{name} rolled {dice} and made an illegal play.", name=name, dice=dice_text(before.tree.dice))
        case Rolled() if is_mistake:
            return t.text("{name} does not double.", name=name)
        case Doubled():
            return t.text("{name} doubles.", name=name)
        case Beavered():
            return t.text("{name} beavers.", name=name)
        case Took():
            return t.text("{name} takes.", name=name)
        case Passed():
            return t.text("{name} passes.", name=name)
    return ()


def _verdict(mistake: Mistake | None, moment: Moment | None, t: Language) -> Text | None:
    if mistake:
        return lines(correction_text(mistake, t), figures_text(mistake, len(mistake.candidates), t))
    return t.text("That was best.") if moment and moment.loss is not None else None


def _grade(mistake: Mistake | None) -> Json:
    """A slide's fields for a mistake: how bad it was, and the best play's arrows."""
    if mistake is None:
        return {}
    return {"grade": grade_of(mistake.loss), "best": arrows_of(mistake.best) or None}


def grade_of(loss: float) -> str:
    return "blunder" if loss > BLUNDER else "error" if loss > ERROR else ""


def arrows_of(play: Event | None) -> list[Json]:
    if not isinstance(play, Played):
        return []
    return [{"seat": play.seat, "source": step.source, "target": step.target, "kind": "hint"} for step in play.steps]
