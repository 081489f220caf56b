"""How a game or a match ended, and how it was rated, in words."""

from collections.abc import Sequence

from bot.engine import (
    Ending,
    Match,
    Result,
)
from bot.features.match.model.rows import RatedResult
from bot.features.match.model.stored import (
    PAIR_GAIN,
    PAIR_LIMIT,
    EndReason,
    Origin,
    Status,
    StoredMatch,
    has_counted_games,
)
from bot.i18n.language import Language
from bot.i18n.text import Text, joined, user_text

from .coach_lines import lesson_lines
from .phrases import (
    points_text,
    seat_names,
    taken_back_sentence,
)
from .scenes import ShownGame


def win_text(match: Match, result: Result, t: Language) -> str:
    """What a win paid, and its name if it has one: `4 points (gammon)`."""
    named = result.ending in (Ending.BORNE_OFF, Ending.RESIGNED) and match.scoring.names.get(result.value)
    return points_text(result.points, t) + (f" ({t(named)})" if named else "")


def cancelled_text(stored: StoredMatch, t: Language) -> Text:
    if stored.taken_back:
        return taken_back_sentence(stored, t)
    if stored.rated_at_deadline:
        return t.text("This match was stopped at its deadline, and is rated as a win for whoever was ahead.")
    if has_counted_games(stored):
        return t.text("This session is cancelled. The games that were finished still count.")
    if stored.end_reason is EndReason.ABANDONED:
        return t.text("This match is cancelled: nobody moved for a month.")
    if stored.end_reason is EndReason.OUT_OF_REACH:
        return t.text("This match is cancelled, unrated: a player could not be reached for two weeks.")
    if stored.end_reason is EndReason.NO_SHOW:
        names = [user_text(name) for name in seat_names(stored, t)]
        absent = joined(*(names[seat] for seat in stored.absent), by=t.comma)
        return t.text("This match is forfeited by {names}, for not coming. It is not rated.", names=absent)
    return {
        EndReason.OVERTIME.value: t.text("This match was stopped at its deadline. It is not rated."),
        EndReason.OVER_THE_BOARD.value: t.text("This match was played over the board instead, and its score reported."),
        EndReason.RESTORED.value: t.text("This challenge is withdrawn: the bot was restored from a backup."),
        EndReason.BY_DIRECTOR.value: t.text("The tournament's director stopped this match. It is not rated."),
    }.get(stored.end_reason or "", t.text("An admin cancelled this match. It is not rated."))


def untimed_lines(stored: StoredMatch, t: Language) -> list[Text]:
    if not stored.untimed:
        return []
    if stored.level:
        return [t.text("Unrated, with no clock: I cannot remind you here.")]
    if stored.chat.is_visited:  # A newcomer reads this before their first move, so it is short.
        return [t.text("Unrated, with no clock. Next time, message me first.")]
    return [t.text("Unrated, with no clock: one of you gets no private messages from me.")]


def outcome_line(match: Match, result: Result, names: tuple[Text, Text], t: Language) -> Text:
    reason = t.text(key) if (key := match.special_reason) else None
    if result.winner is None:
        return reason or t.text("The game has no result.")
    winner, loser = names[result.winner], names[1 - result.winner]
    how = {
        Ending.PASSED: t.text("{name} passes.", name=loser),
        Ending.RESIGNED: t.text("{name} resigns.", name=loser),
        Ending.CONCEDED: t.text("{name} concedes.", name=loser),
        Ending.TIMED_OUT: t.text("{name} ran out of time.", name=loser),
    }.get(result.ending, reason)
    won = t.text("{name} wins {stake}.", name=winner, stake=win_text(match, result, t))
    return joined(how, None if match.cut_short else won)


def after_result(shown_game: ShownGame, names: tuple[Text, Text]) -> list[Text]:
    """What follows a game's result: any ratings, and how a session stands."""
    match = shown_game.snapshot.match
    if shown_game.stored.lesson:
        return lesson_lines(shown_game)
    if match.money:
        return [*_ratings(shown_game, names), *_session(shown_game, names)]
    said = _ratings(shown_game, names) if match.winner is not None else []
    if shown_game.between_games and (ready := shown_game.snapshot.ready) is not None:
        said.append(shown_game.t.text("{name} is ready.", name=names[ready]))
    if match.is_over and shown_game.stored.origin is Origin.ARRANGED and not shown_game.notes:
        said.append(shown_game.t.text("See /tournament for how the tournament stands."))
    return said


def _session(shown_game: ShownGame, names: tuple[Text, Text]) -> list[Text]:
    t, stored, match = shown_game.t, shown_game.stored, shown_game.snapshot.match
    if match.is_over:
        if match.winner is None:
            return [t.text("The session has ended level.")]
        lead = points_text(abs(match.score[0] - match.score[1]), t)
        return [t.text("🏆 The session has ended. {name} is ahead by {lead}.", name=names[match.winner], lead=lead)]
    if not shown_game.between_games:
        return [cancelled_text(stored, t)] if stored.status is Status.CANCELLED else []
    if (ready := shown_game.snapshot.ready) is not None:
        return [
            t.text("{name} is ready for the next game. {other}, play on?", name=names[ready], other=names[1 - ready])
        ]
    return [t.text("Play on, or end the session here.")]


def _ratings(shown_game: ShownGame, names: tuple[Text, Text]) -> list[Text]:
    t, stored = shown_game.t, shown_game.stored
    if stored.taken_back:
        return [taken_back_sentence(stored, t)]
    is_latest_game = shown_game.snapshot.match.number == stored.match.number
    unrated = unrated_lines(stored, t) if is_latest_game else None
    return rating_lines(shown_game.results, names, t) if unrated is None else unrated


def unrated_lines(stored: StoredMatch, t: Language) -> list[Text] | None:
    """Say why a result was not rated. None if it has no such reason."""
    match stored.end_reason:
        case EndReason.FRIENDLY if stored.start:
            return [t.text("Unrated: it began from a set position.")]
        case EndReason.FRIENDLY:
            return [t.text("Unrated: it was a friendly.")]
        case EndReason.UNTIMED:
            return untimed_lines(stored, t)
        case EndReason.PAIR_GAIN:
            return [t.text("Unrated: one player gains at most {limit} a day from another.", limit=PAIR_GAIN)]
        case EndReason.BARELY_BEGUN:
            return [t.text("Unrated: it ended before both players had moved.")]
        case EndReason.PAIR_LIMIT:
            return [t.text("Unrated: two players' matches count up to {limit} a day.", limit=PAIR_LIMIT)]
        case EndReason.HINTED:
            return [t.text("Unrated: a win with hints does not count.")]
    return None


def rating_lines(results: Sequence[RatedResult], names: Sequence[Text], t: Language) -> list[Text]:
    """Give the players' new ratings, and say if the change was capped."""
    changes = [joined(names[row.seat], f"{row.rating:.0f} ({row.change:+.1f})") for row in results]
    said = [t.text("Rating: {changes}", changes=joined(*changes, by=t.comma))] if changes else []
    if any(row.capped for row in results):
        said.append(
            t.text("That is less than usual: one player gains at most {limit} a day from another.", limit=PAIR_GAIN)
        )
    return said
