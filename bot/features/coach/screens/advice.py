"""The figures and reasons behind advice, as hints, reviews and puzzles all give them."""

from collections.abc import Iterable, Sequence
from itertools import starmap, zip_longest

from bot.computer import Chances, CubeAdvice, Hint, RankedPlay
from bot.computer.reasons import reasons
from bot.engine import (
    SINGLE_GAME,
    Beavered,
    Doubled,
    Event,
    Match,
    Passed,
    Phase,
    Play,
    Played,
    Position,
    Took,
    format_play,
)
from bot.engine.referee import with_game
from bot.features.match.model.stored import StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.phrases import colour, dice_text, length_text, seat_names, terms_text
from bot.features.match.screens.scenes import position_scene, with_arrows
from bot.formats import write_position
from bot.i18n.direction import sent_length
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, code, joined, lines
from bot.messaging.appearance import Appearance
from bot.messaging.registry import ButtonType
from renderer import Scene

HINT_AT = ButtonType("hint-at", "wn", owned=True)
"""A position's code, and the consent to unrate a win or 0."""

# Telegram's 1024, less room for what an adapter adds.
_LONGEST_CAPTION = 960


def fits(text: Text) -> bool:
    """Whether a text fits in a picture's caption."""
    return sent_length(text) <= _LONGEST_CAPTION


def first_that_fits(texts: Iterable[Text]) -> Text:
    """The first of ever shorter texts that fits in a caption, or else the last."""
    text: Text = ()
    for text in texts:
        if fits(text):
            break
    return text


def decision_scene(
    match: Match, appearance: Appearance, action: Event | None, names: tuple[str, str] | None = None
) -> Scene:
    """The board as the player who must decide sees it, with a play as arrows."""
    names = names or (colour(0, appearance.t), colour(1, appearance.t))
    scene = position_scene(match, appearance, names, viewer=match.game.to_act)
    return with_arrows(scene, action.seat, action.steps, "hint") if isinstance(action, Played) else scene


def played_scene(match: Match, appearance: Appearance, play: Played, names: tuple[str, str] | None = None) -> Scene:
    """The board after a play, with arrows that do not mark it as the best."""
    scene = decision_scene(with_game(match, steps=play.steps), appearance, None, names)
    return with_arrows(scene, play.seat, play.steps, "played")


def stakes_text(match: Match, t: Language) -> Text:
    """The score and the rules that bear on a decision, from the side of the player who must make it."""
    game, seat = match.game, match.game.to_act
    terms = [length_text(match.length, t)] if match.length else [t("money game")] * (match.jacoby or match.beavers)
    score = t("score {own} : {other}", own=match.score[seat], other=match.score[1 - seat])
    return joined(
        t.comma.join((t(match.variant.title), *terms)),
        score if match.length != SINGLE_GAME else None,
        t("cube {value}", value=game.cube.value) if game.cube.value > 1 else None,
        t("Crawford game") if game.crawford else None,
        t("Jacoby rule") if match.jacoby else None,
        by=" · ",
    )


def plays_text(match: Match, plays: Sequence[RankedPlay], t: Language, made: RankedPlay | None = None) -> Text:
    """Plays with their equities and chances, best first, and the play that was `made` among or after them."""
    result: Position | None = made.play.result if made else None
    listed = [(f"{place}.", ranked) for place, ranked in enumerate(plays, 1)]
    if made and all(ranked.play.result != result for ranked in plays):
        listed.append(("…", made))
    shown = []
    for place, (play, prospects) in listed:
        loss = round(plays[0].prospects.equity - prospects.equity, 3)
        equity = f"{prospects.equity:+z.3f}" + (f" ({-loss:+.3f})" if loss else "")
        mark = t("← played") if play.result == result else None
        shown.append(joined(place, bold(t.play(format_play(play.steps)) or t("no move")), equity, mark))
        shown.append(joined(chances_text(match, prospects.chances, t)))
    return lines(*shown, chances_key(match, t), _why_level(match, plays, t))


def are_level(plays: Sequence[RankedPlay]) -> bool:
    """Whether the best two show the same equity."""
    return len(plays) > 1 and not round(plays[0].prospects.equity - plays[1].prospects.equity, 3)


def _why_level(match: Match, plays: Sequence[RankedPlay], t: Language) -> str | None:
    """Why the best two plays show the same equity, if they do."""
    if not are_level(plays):
        return None
    best = plays[0].prospects
    if round(best.equity, 3) == -1 and best.chances.win >= 0.001 and not match.why_no_double(1 - match.game.mover):
        return t("The plays at -1.000 are worth the same: after each, the opponent should double and you should pass.")
    return t("Plays with the same equity are equally good.")


def chances_text(match: Match, chances: Chances, t: Language) -> str:
    """The chances of winning and losing, in the form that `chances_key` explains."""
    if not _counts_gammons(match):
        draws = t.comma + t("draws {chance}", chance=t.percent(chances.draw, 1)) if chances.draw >= 0.001 else ""
        return t("wins {chance}", chance=t.percent(chances.win, 1)) + draws

    def side(wins: float, *larger: float) -> str:
        shares = larger[: len(match.variant.scoring.names)]
        return f"{t.percent(wins, 1)} ({', '.join(f'{100 * share:.1f}' for share in shares)})"

    won = side(chances.win, chances.win_double, chances.win_triple)
    return f"{won} – {side(1 - chances.win, chances.lose_double, chances.lose_triple)}"


def chances_key(match: Match, t: Language) -> str | None:
    """How to read `chances_text`, where gammons count."""
    larger = t.comma.join(map(t, match.variant.scoring.names.values()))
    key = t("Wins ({larger}) – losses", larger=larger)
    return key if _counts_gammons(match) else None


def _counts_gammons(match: Match) -> bool:
    return bool(match.variant.scoring.gammon) and match.length != 1


def cube_verdict(match: Match, best: Event | None, cube: CubeAdvice | None, t: Language) -> str:
    """The best action in words. Before a double, also the right answer to one."""
    if cube is None or match.game.phase is not Phase.ROLL:
        return action_text(best, t)
    if cube.too_good:
        return t("too good to double, pass")
    answer = t("beaver") if cube.beaver else t("cube|take") if cube.should_take else t("cube|pass")
    return t.comma.join((action_text(best, t), answer))


def equity_text(equity: float, error: float | None = None) -> str:
    return f"{equity:+z.3f}" + ("" if error is None else f" ± {error:.3f}")


def cube_text(match: Match, cube: CubeAdvice, t: Language, errors: Sequence[float] = ()) -> Text:
    """The three equities of a cube decision. A rollout gives the standard `errors` of the first two."""
    held, taken, passed = starmap(equity_text, zip_longest(cube[:3], errors))
    if match.game.phase is Phase.BEAVERED:
        return lines(
            t("The equity of the player who beavered:"),
            t("No beaver: {equity}", equity=held),
            t("Beaver, take: {equity}", equity=taken),
            t("Beaver, pass: {equity}", equity=passed),
        )
    return lines(
        t("The doubler's equity:"),
        t("No double: {equity}", equity=held),
        t("Double, beaver: {equity}", equity=taken) if cube.beaver else t("Double, take: {equity}", equity=taken),
        t("Double, pass: {equity}", equity=passed),
        t("The doubler was too good to double.") if match.game.phase is Phase.DOUBLED and cube.too_good else None,
    )


def why_not_text(match: Match, rival: RankedPlay | Played, best: RankedPlay | Played, t: Language) -> str:
    """Name a rival play that the reader cannot see, and say why the best is better."""
    steps, facts = (rival.play if isinstance(rival, RankedPlay) else rival).steps, reasons_text(match, rival, best, t)
    return facts and t("Why the best, and not {play}? {reasons}", play=t.play(format_play(steps)), reasons=facts)


def reasons_text(match: Match, made: RankedPlay | Play | Played, best: RankedPlay | Play | Played, t: Language) -> str:
    """Sentences about the best play, or nothing where no fact stands out. Counting shots is slow: use a thread."""
    plays = [play.play if isinstance(play, RankedPlay) else play for play in (made, best)]
    chances = [play.prospects.chances if isinstance(play, RankedPlay) else None for play in (made, best)]
    found = reasons(match, plays[0], plays[1], chances[0], chances[1])
    return " ".join(t(reason.template, **reason.values) for reason in found)


def action_text(action: Event | None, t: Language) -> str:
    """A play or a cube action in words. None is not doubling."""
    match action:
        case Played(_, steps):
            return t.play(format_play(steps)) or t("no move")
        case Doubled():
            return t("cube|double")
        case Beavered():
            return t("beaver")
        case Took():
            return t("cube|take")
        case Passed():
            return t("cube|pass")
    return t("no double")


def play_hint_text(match: Match, found: Hint, t: Language) -> Text:
    """A hint for a roll, with as many plays as fit. Finding reasons is slow, so call it in a thread."""
    plays = found.plays
    why = reasons_text(match, plays[1], plays[0], t) if len(plays) > 1 and not are_level(plays) else ""
    return first_that_fits(
        lines(
            bold(t("Best plays for {dice}", dice=dice_text(match.tree.dice))),
            stakes_text(match, t),
            "",
            plays_text(match, plays[:count], t),
            lines("", t("Why the first, and not the second? {reasons}", reasons=why)) if why else None,
            "",
            depth_text(found, t),
            code(write_position(match)),
        )
        for count in range(len(plays), 0, -1)
    )


def cube_hint_text(match: Match, found: Hint, t: Language) -> Text:
    """A hint for a cube decision."""
    own, verdict = found.prospects, cube_verdict(match, found.best, found.cube, t)
    return lines(
        bold(t("Best: {action}", action=verdict)),
        stakes_text(match, t),
        "",
        t("Your equity: {equity}", equity=f"{own.equity:+z.3f}"),
        t("Your chances: {chances}", chances=chances_text(match, own.chances, t)),
        chances_key(match, t),
        lines("", cube_text(match, found.cube, t)) if found.cube else None,
        "",
        depth_text(found, t),
        code(write_position(match)),
    )


def depth_text(found: Hint, t: Language) -> str:
    """How far the computer looked for a hint."""
    if found.is_exact:
        return t("Depth: to the end of the game.")
    ahead = t.plural("{n} roll ahead", "{n} rolls ahead", found.depth) if found.depth else t("this position only")
    if found.has_short_rollouts:
        return t("Depth: {ahead}, then short rollouts.", ahead=ahead)
    return t("Depth: {ahead}.", ahead=ahead)


def unrating_text(games: Sequence[StoredMatch], t: Language) -> Text:
    """The warning before advice that bears on these games against the computer."""
    return lines(
        t("This hint would help you in:"),
        *(joined(terms_text(Terms.of(stored), t), seat_names(stored, t)[1], by=" · ") for stored in games),
        "",
        t("If you take it, a win there will be unrated. A loss will still count."),
    )
