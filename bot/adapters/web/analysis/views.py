"""What the analysis board receives as JSON. `page/analysis/shapes.d.ts` gives the shapes."""

from collections.abc import Sequence

from bot.adapters.web.catalogue import catalogue
from bot.computer import CubeAdvice, Hint, Rollout
from bot.engine import VARIANTS, Match, Phase, Played, Variant, format_play
from bot.features.analysis.screens.rollouts import method_text
from bot.features.coach.screens import advice
from bot.features.coach.screens.slides import arrows_of, grade_of
from bot.features.match.screens.phrases import colour, dice_text
from bot.features.match.screens.web_parts import Json, artwork_view, words
from bot.i18n.language import Language
from bot.i18n.text import Text, joined, lines
from bot.messaging.appearance import Appearance

from .setups import Setup, first_position


def page_view(name: str, match: Match, appearance: Appearance, *, has_groups: bool) -> Json:
    """The board at its first position, with all that it needs to set up any other by itself."""
    t = appearance.t
    return {
        "catalogue": catalogue(t),
        "artwork": artwork_view(match.variant, appearance),
        "title": t("Analysis board"),
        "words": _words(t),
        "analysis": {
            "name": name,
            "setup": Setup.of(match),
            "hasGroups": has_groups,
            "games": {variant.name: _rules_view(variant, appearance) for variant in VARIANTS.values()},
        },
    }


def _rules_view(variant: Variant, appearance: Appearance) -> Json:
    return {
        "title": appearance.t(variant.title),
        "start": Setup.of(first_position(variant)),
        "artwork": artwork_view(variant, appearance),
        "facing": variant.facing,
        "contact": variant.contact.name.lower(),
        "doubleSteps": variant.double_steps,
        "hasCube": variant.has_cube,
        "hasMoneyPlay": variant.has_money_play,
        "lengths": (variant.lengths[0], variant.lengths[-1]),
    }


def _words(t: Language) -> Json:
    return {
        "colour0": colour(0, t),
        "colour1": colour(1, t),
        "game": t("Game"),
        "dice": t("Dice"),
        "phase-roll": t("No dice"),
        "phase-doubled": t("Doubled"),
        "phase-beavered": t("Beavered"),
        "tool-move": t("Move checkers"),
        "tool-0": t("Add white checkers"),
        "tool-1": t("Add black checkers"),
        "tool-remove": t("Remove checkers"),
        "tool-pin": t("Pin or free a checker"),
        "advice-move": t("Drag a checker, or tap it and then a point."),
        "advice-add": t("Tap a point to add a checker."),
        "advice-remove": t("Tap a checker to remove it."),
        "advice-pin": t("Tap a point that a lone checker shares with the other colour."),
        "keys": t("Arrow keys choose a point. Enter uses the tool, a digit sets the count, and Delete removes one."),
        "tooMany": t("{count} of 15", count="{count}"),
        "showForm": t("Set-up"),
        "showPlays": t("Best plays"),
        "start": t("Starting position"),
        "clear": t("Clear"),
        "flip": t("Flip"),
        "onRoll": t("On roll"),
        "length": t("Match to"),
        "singleGame": t("single game"),
        "scoreOf": t("Score: {name}", name="{name}"),
        "cubeLabel": t("Cube and its owner"),
        "centred": t("in the middle"),
        "crawford": t("Crawford game"),
        "jacoby": t("Jacoby rule"),
        "beavers": t("Beavers"),
        "paste": t("Paste an ID"),
        "load": t("Load"),
        "thinking": t("Thinking…"),
        "playOn": t("Play on from here"),
        "rollOut": t("Roll out"),
        "rollingOut": t("Rolling out…"),
        "rolloutCancelled": t("The rollout is cancelled."),
        "rolloutStopped": t("The rollout has stopped."),
        "copyId": t("Copy ID"),
        "askGroup": t("Ask a group"),
        "locked": t("Cancel the rollout before you change the position."),
        "retry": t("Try again"),
    }


def hint_view(match: Match, found: Hint, t: Language) -> Json:
    """A hint as a verdict. Finding its reasons is slow, so call it in a thread."""
    plays = found.plays
    why = advice.reasons_text(match, plays[1], plays[0], t) if len(plays) > 1 and not advice.are_level(plays) else ""
    note = why and t("Why the first, and not the second? {reasons}", reasons=why)
    return _verdict(match, found, (), t, depth=advice.depth_text(found, t), note=note)


def rollout_view(match: Match, rollout: Rollout, t: Language) -> Json:
    """A rollout's figures so far, as a verdict if it has any, and its progress unless it has finished."""
    part: Json = {} if rollout.finished else {"progress": {"share": rollout.share}}
    if rollout.hint is None:
        return part
    depth = t("Rollout: {done} of {all} trials.", done=rollout.trials, all=rollout.wanted)
    return part | {"verdict": _verdict(match, rollout.hint, rollout.errors, t, depth, method_text(rollout, t))}


def _verdict(match: Match, found: Hint, errors: Sequence[float], t: Language, depth: str, note: str) -> Json:
    """Return a hint as the page shows it. `errors` are the standard errors of the first equities, if any."""
    whose = None
    if match.game.phase is Phase.MOVE:
        heading, candidates = t("Best plays for {dice}", dice=dice_text(match.tree.dice)), _plays(match, found, t)
    elif found.cube:
        heading = t("Best: {action}", action=advice.cube_verdict(match, found.best, found.cube, t))
        candidates, whose = _cube_actions(match, found.cube, t), _cube_note(match, found, t)
    else:
        chances = advice.chances_text(match, found.prospects.chances, t)
        heading, whose = t("Before the roll"), t.text("Choose the dice to see the best plays.")
        candidates = [_candidate(colour(match.game.mover, t), found.prospects.equity) | {"chances": _rich(chances)}]
    for candidate, error in zip(candidates, errors, strict=False):
        candidate["error"] = f"{error:.3f}"
    # The board itself shows the game, the cube and the score.
    stakes = advice.stakes_text(match, t) if match.game.crawford or match.jacoby or match.beavers else None
    notes = lines(whose, note or None, advice.chances_key(match, t), stakes)
    return {"heading": _rich(heading), "depth": _rich(depth), "candidates": candidates, "notes": words(notes)}


def _rich(line: str) -> list[object]:
    """A line whose figures keep their direction among right-to-left words."""
    return words(joined(line))


def _candidate(label: str, equity: float) -> Json:
    return {
        "label": label,
        "equity": f"{equity:+z.3f}",
        "error": "",
        "loss": "",
        "chances": [],
        "grade": "",
        "arrows": [],
    }


def _plays(match: Match, found: Hint, t: Language) -> list[Json]:
    rows = []
    for play, prospects in found.plays:
        loss = round(found.prospects.equity - prospects.equity, 3)
        rows.append(
            _candidate(t.play(format_play(play.steps)) or t("no move"), prospects.equity)
            | {
                "loss": f"{-loss:+.3f}" if loss else "",
                "chances": _rich(advice.chances_text(match, prospects.chances, t)),
                "grade": grade_of(loss) if loss else "best",
                "arrows": arrows_of(Played(match.game.mover, play.steps)),
            }
        )
    return rows


def _cube_actions(match: Match, cube: CubeAdvice, t: Language) -> list[Json]:
    """The three equities of a cube decision. The one that follows from right play by both is marked."""
    if match.game.phase is Phase.BEAVERED:
        labels = t("No beaver"), t("Beaver, take"), t("Beaver, pass")
    else:
        labels = t("No double"), t("Double, beaver") if cube.beaver else t("Double, take"), t("Double, pass")
    right = 0 if match.game.phase is Phase.ROLL and not cube.should_double else 1 if cube.should_take else 2
    equities = cube.no_double, cube.double_take, cube.double_pass
    return [
        _candidate(label, equity)
        | ({"grade": "best"} if row == right else {"loss": f"{equity - equities[right]:+z.3f}"})
        for row, (label, equity) in enumerate(zip(labels, equities, strict=True))
    ]


def _cube_note(match: Match, found: Hint, t: Language) -> Text:
    game = match.game
    doubler = 1 - game.mover if game.phase is Phase.BEAVERED else game.mover
    chances = advice.chances_text(match, found.prospects.chances, t)
    return lines(
        t("Equities are for: {name}", name=colour(doubler, t)),
        t("Chances, {name}: {chances}", name=colour(game.to_act, t), chances=chances),
    )
