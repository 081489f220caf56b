"""Small pieces of wording that many screens share."""

from collections.abc import Sequence

from bot.core.clocks import DAY, HOUR, MINUTE
from bot.engine import SINGLE_GAME, Dice, Ending, Match, Phase, Step, Variant, format_play
from bot.engine.errors import N_
from bot.engine.position import point_name
from bot.engine.referee import current_stage
from bot.features.match.model.fair_dice import SHORT_COMMITMENT, commitment
from bot.features.match.model.stored import EndReason, Origin, Overruled, Status, StoredMatch, leader
from bot.features.match.model.terms import Terms
from bot.i18n.language import Language
from bot.i18n.text import Span, Text, bold, code, joined, user_text

LEVELS = {"easy": N_("Easy"), "medium": N_("Medium"), "hard": N_("Hard")}
PACE_LABELS = {
    "live": N_("Live: 5 minutes a turn"),
    "relaxed": N_("Relaxed: 48 hours a turn"),
    "clock": N_("Clock: 12 free seconds a turn, then a bank of 2 minutes a point; an empty bank loses"),
    "blitz": N_("Blitz: 8 free seconds a turn, then a bank of 20 seconds a point; an empty bank loses"),
}
_OVERRULED = {
    Overruled.VOIDED: N_("voided by {by}"),
    Overruled.REPLAYED: N_("{by} ordered a replay"),
    Overruled.AWARDED: N_("{by} awarded the match to {name}"),
    Overruled.SET_ASIDE: N_("{by} changed an earlier result in the bracket"),
}
DISCS = ("⚪", "⚫")


def seat_names(stored: StoredMatch, t: Language) -> tuple[str, str]:
    first, second = (name or t("A former player") for name in stored.names)
    return first, t("Computer ({level})", level=t(LEVELS[stored.level]).lower()) if stored.level else second


def colour(seat: int, t: Language) -> str:
    return t("Black") if seat else t("White")


def dice_text(dice: Dice) -> str:
    return f"{max(dice)}-{min(dice)}"


def step_label(step: Step) -> str:
    return f"{point_name(step.source)}→{point_name(step.target)}{'*' * step.captures}"


def play_text(match: Match, seat: int, steps: Sequence[Step], numbering: int) -> str:
    """A seat's play in the point numbers of `numbering`."""
    return format_play(steps) if seat == numbering else format_play(steps, match.variant.facing)


def points_text(points: int, t: Language) -> str:
    return t.plural("{n} point", "{n} points", points)


def length_text(length: int, t: Language, *, money: bool = False) -> str:
    if money:
        return t("money session")
    return t("single game") if length == SINGLE_GAME else t.plural("match to {n} point", "match to {n} points", length)


def terms_text(terms: Terms, t: Language) -> str:
    told = (t(terms.variant.title), length_text(terms.length, t, money=terms.money), *[t("friendly")] * terms.friendly)
    return t.comma.join(told)


def match_terms_text(stored: StoredMatch, t: Language) -> str:
    if stored.start:
        return t.comma.join((terms_text(Terms.of(stored)._replace(friendly=False), t), t("from a set position")))
    return lesson_title(stored.match.variant, t) if stored.lesson else terms_text(Terms.of(stored), t)


def score_so_far(match: Match, seat: int = 0) -> str | None:
    """Return an unfinished match's score, with this seat's points first. A single game has none."""
    return None if match.is_single_game else f"{match.score[seat]} : {match.score[1 - seat]}"


def lesson_title(variant: Variant, t: Language) -> str:
    return t("{game} · lesson", game=t(variant.title))


def commitment_text(seed: str, t: Language) -> Text:
    """Return the start of the dice's commitment. /fair gives the whole, and explains it."""
    return joined(t("Dice"), "🔒", code(commitment(seed)[:SHORT_COMMITMENT]))


def duration_text(seconds: int, t: Language) -> str:
    if seconds > 2 * DAY:
        return t.plural("{n} day", "{n} days", seconds // DAY)
    if seconds >= HOUR:
        return t.plural("{n} hour", "{n} hours", seconds // HOUR)
    return t.plural("{n} minute", "{n} minutes", seconds // MINUTE)


def result_line(stored: StoredMatch, t: Language) -> Text:
    """Return an ended match as one line of a list."""
    names = seat_names(stored, t)
    said = winner_text(stored.match, names, t)
    if stored.status is Status.CANCELLED:
        said = _stopped(stored, (user_text(names[0]), user_text(names[1])), t)
    unrated = stored.end_reason and not (stored.friendly or stored.match.money or stored.rated_at_deadline)
    return joined(
        said,
        match_terms_text(stored, t),
        t("tournament") if stored.origin is Origin.ARRANGED else None,
        t("reported") if stored.reported else None,
        taken_back_text(stored, t) if stored.taken_back else t("unrated") if unrated else None,
        by=" · ",
    )


def taken_back_text(stored: StoredMatch, t: Language) -> Text:
    """Mark a result in a list as taken back, and say who did what."""
    return joined(bold(t("taken back")), _overruling_text(stored, t), by=": ")


def taken_back_sentence(stored: StoredMatch, t: Language) -> Text:
    """Say on a board that its result is taken back, and who did what."""
    if how := _overruling_text(stored, t):
        return t.text("This result no longer counts: {how}.", how=how)
    return t.text("This result has been taken back.")


def _overruling_text(stored: StoredMatch, t: Language) -> Text:
    if stored.overruling is None:
        return ()
    how, _, by, winner = stored.overruling
    name = user_text(seat_names(stored, t)[winner or 0])
    return t.text(_OVERRULED[how], by=user_text(by or t("A former player")), name=name)


def _stopped(stored: StoredMatch, names: tuple[Span, Span], t: Language) -> Text:
    if stored.end_reason is EndReason.NO_SHOW and len(stored.absent) == 1:
        winner, how = 1 - stored.absent[0], t("by forfeit")
    elif stored.end_reason is EndReason.OVERTIME:
        winner, how = leader(stored), t("ahead at the deadline")
    else:
        return joined(joined(*names, by=" – "), t("not played out"), by=" · ")
    return joined(t.text("{first} beat {second}", first=names[winner], second=names[1 - winner]), how, by=" · ")


def ruling_text(stored: StoredMatch, t: Language) -> Text:
    """Say who wins a tournament's match that a no-show or its deadline has stopped."""
    names = [user_text(name) for name in seat_names(stored, t)]
    if stored.end_reason is EndReason.OVERTIME:
        return t.text("⌛ The deadline has passed. {name} was ahead, and wins.", name=names[leader(stored)])
    if len(stored.absent) == 2:
        return t.text("Neither {first} nor {second} came, so both forfeit.", first=names[0], second=names[1])
    absent, other = names if stored.absent == (0,) else names[::-1]
    return t.text("{absent} did not come, so {name} wins by forfeit.", absent=absent, name=other)


def winner_text(match: Match, names: tuple[str, str], t: Language) -> Text:
    """Who beat whom, by what score and how."""
    seat = match.winner or 0
    pair = {"first": user_text(names[seat]), "second": user_text(names[1 - seat])}
    if match.cut_short:
        return joined(t.text("{first} beat {second}", **pair), cut_short_text(match, seat, t), by=" · ")
    score = bold(f"{match.score[seat]} : {match.score[1 - seat]}")
    if match.winner is None:
        said = t.text("{first} drew with {second} {score}", score=score, **pair)
    else:
        said = t.text("{first} beat {second} {score}", score=score, **pair)
    endings = {Ending.CONCEDED: t("conceded"), Ending.TIMED_OUT: t("on time")}
    return joined(said, endings.get(match.game.result.ending) if match.game.result else None, by=" · ")


def cut_short_text(match: Match, winner: int, t: Language) -> str:
    """Say how a match was cut short and at what score, with the winner's points first."""
    score = f"{match.shown_score[winner]} : {match.shown_score[1 - winner]}"
    if match.cut_short is Ending.TIMED_OUT:
        return t("on time, at {score}", score=score)
    return t("conceded at {score}", score=score)


def concession_price(match: Match, seat: int, t: Language) -> str:
    """Return what conceding costs where a game is paid for: the most that it could still be lost by."""
    return points_text(match.resignations(seat)[-1] * match.game.cube.value, t)


def rated_text(loss_is_rated: bool, t: Language) -> str:
    return t("The loss will be rated.") if loss_is_rated else t("The loss will not be rated.")


def turn_toast(stored: StoredMatch, turn: int, t: Language) -> Text:
    """Say where a turn stands after a tap, because in a busy group the picture can be seconds behind."""
    match, game = stored.match, stored.match.game
    if stored.awaits_coach:
        return ()
    if match.turn != turn or game.phase is not Phase.MOVE or game.dice is None:
        return t.text("Your turn is played.")
    if not game.steps:
        return t.text("You have {dice} to play.", dice=dice_text(game.dice))
    stage, made = current_stage(match), t.play(" ".join(map(step_label, game.steps)))
    if match.tree.is_complete(stage):
        return t.text("{play}: press Done.", play=made)
    return t.text("{play}, with {dice} left to play.", play=made, dice="-".join(map(str, stage[1])))
