"""The words under a board: who plays, what happened, and who must do what now."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from bot.core.hooks import Hook
from bot.engine import (
    SINGLE_GAME,
    Beavered,
    Declined,
    Dice,
    Doubled,
    Ending,
    Match,
    Opened,
    Phase,
    Played,
    Position,
    Result,
    Step,
    Took,
    Variant,
    format_play,
)
from bot.engine.explain import why_forced
from bot.engine.match import CRAWFORD, ONE_POINT_MATCH
from bot.engine.plays import PlayTree
from bot.engine.referee import current_stage
from bot.features.match.model.snapshot import Happening, Snapshot
from bot.features.match.model.stored import PAIR_GAIN, PAIR_LIMIT, EndReason, Origin, Place, Status, StoredMatch, Timer
from bot.features.match.model.timers import COUNTDOWN_SECONDS, pace_of
from bot.i18n.direction import sent_length
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text

from .phrases import (
    DISCS,
    commitment_text,
    duration_text,
    match_terms_text,
    play_text,
    points_text,
    seat_names,
    taken_back_sentence,
)
from .rolls import roll_text
from .scenes import ShownGame

# Telegram's 1024, less room for what an adapter adds: its name after commands, and marks that keep names inert.
_LONGEST = 900


lesson_texts = Hook[Callable[[ShownGame, bool], list[Text]]]()
"""Each returns what the coach says in a guided game, given whether it is for the web board."""


def lesson_lines(shown_game: ShownGame, *, on_web: bool = False) -> list[Text]:
    return [line for lines_of in lesson_texts for line in lines_of(shown_game, on_web)]


def caption(shown_game: ShownGame) -> Text:
    """Return the text under a board, with as much of the recap as fits."""
    t, snapshot = shown_game.t, shown_game.snapshot
    first, second = (
        joined(disc, user_text(name)) for disc, name in zip(DISCS, seat_names(shown_game.stored, t), strict=True)
    )
    names = (first, second)
    heading, footer = _heading(shown_game, names), _footer(shown_game, names)
    for leave_out in range(len(snapshot.recap) + 1):
        recap = [] if shown_game.parked else recap_lines(snapshot, names, t, leave_out)
        text = lines(*heading, "" if recap else None, *recap, "", *footer)
        if sent_length(text) <= _LONGEST:
            break
    return text


def win_text(match: Match, result: Result, t: Language) -> str:
    """What a win paid, and its name if it has one: `4 points (gammon)`."""
    named = result.ending in (Ending.BORNE_OFF, Ending.RESIGNED) and match.scoring.names.get(result.value)
    return points_text(result.points, t) + (f" ({t(named)})" if named else "")


def _heading(shown_game: ShownGame, names: tuple[Text, Text]) -> list[Text]:
    t, stored, match = shown_game.t, shown_game.stored, shown_game.snapshot.match
    game = t("game {number}", number=match.number) if not (match.is_single_game or stored.lesson) else None
    cube = t("cube {value}", value=match.game.cube.value) if match.game.cube.value > 1 else None
    return [
        joined(names[0], bold(f"{match.shown_score[0]} : {match.shown_score[1]}"), names[1]),
        joined(match_terms_text(stored, t), game, cube, series_text(stored, t), by=" · "),
    ]


def series_text(stored: StoredMatch, t: Language, reader: int | None = None) -> str | None:
    """The running score of a run of rematches: the `reader`'s wins first, or else in the order of the seats."""
    first, second = stored.series[::-1] if reader else stored.series
    return t("series {first} : {second}", first=first, second=second) if any(s.series for s in stored.seats) else None


def named_series_text(stored: StoredMatch, t: Language) -> Text | None:
    """The same between the players' names, for where nothing else shows their order."""
    if not any(seat.series for seat in stored.seats):
        return None
    names, wins = [*map(user_text, seat_names(stored, t))], [*map(str, stored.series)]
    return t.text("series {first} : {second}", first=joined(names[0], wins[0]), second=joined(wins[1], names[1]))


def has_counted_games(stored: StoredMatch) -> bool:
    """Whether a money session has finished games. They are rated one by one, so cancelling does not take them back."""
    return stored.match.money and any(stored.match.score)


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
        EndReason.BY_DIRECTOR.value: t.text("The tournament's director stopped this match. It is not rated."),
    }.get(stored.end_reason or "", t.text("An admin cancelled this match. It is not rated."))


def _footer(shown_game: ShownGame, names: tuple[Text, Text]) -> list[Text]:
    """Return the lines under the recap: the result, or else what must be done now."""
    t, stored, snapshot = shown_game.t, shown_game.stored, shown_game.snapshot
    if stored.taken_back and snapshot.match.is_over:
        return [*shown_game.notes, cancelled_text(stored, t)]
    if (result := snapshot.match.game.result) and not (shown_game.parked and stored.is_live):
        return [*_ending(shown_game, result, names), *shown_game.notes]
    if stored.status is Status.CANCELLED:
        return [cancelled_text(stored, t)]
    if shown_game.parked and shown_game.chat.is_visited:
        return [t.text("Play on your own boards. The score shows here.")]
    if shown_game.parked and stored.place is Place.SHARED:
        return [t.text("This match is played in a thread of its own. Its result will be posted here.")]
    if shown_game.parked:
        return [t.text("This match continues in private chats. Its result will be posted here.")]
    said = []
    if (previous := shown_game.previous) and previous.game.result:
        said.append(t.text("Last game: {outcome}", outcome=outcome_line(previous, previous.game.result, names, t)))
    if not stored.lesson and any(isinstance(happening.event, Opened) for happening in snapshot.recap):
        said += _cube_limits(snapshot.match, names, t)
    chosen = any(
        isinstance(event, Played) and not forced and not stored.is_computer(event.seat)
        for event, _, forced in snapshot.recap
    )
    if snapshot.match.number == 1 and not chosen:
        said.append(commitment_text(stored.dice.seed))
    said += untimed_warning(stored, t)
    for line in lesson_lines(shown_game):
        said += [(), line, ()] if said and said[-1] else [line, ()]
    return [*said, *_turn_lines(shown_game, names)]


def untimed_warning(stored: StoredMatch, t: Language) -> list[Text]:
    """Say that a match is untimed, until both players have moved."""
    have_moved = all(seat.has_moved or stored.is_computer(number) for number, seat in enumerate(stored.seats))
    return [] if have_moved else untimed_lines(stored, t)


def untimed_lines(stored: StoredMatch, t: Language) -> list[Text]:
    if not stored.untimed:
        return []
    if stored.level:
        return [t.text("Unrated, with no clock: I cannot remind you here.")]
    if stored.chat.is_visited:  # A newcomer reads this before their first move, so it is short.
        return [t.text("Unrated, with no clock: I cannot remind you both.")]
    return [t.text("Unrated, with no clock: one of you gets no private messages from me.")]


def _cube_limits(match: Match, names: tuple[Text, Text], t: Language) -> list[Text]:
    """Return why a player cannot double in the game that has just begun."""
    if (reason := match.why_no_double(match.game.mover)) in (CRAWFORD, ONE_POINT_MATCH):
        return [t.text(reason)]
    leaders = [name for name, score in zip(names, match.score, strict=True) if score == match.length - 1]
    return [
        t.text("{name} needs one point, and so cannot double.", name=name) for name in leaders if match.cube_in_play
    ]


def _turn_lines(shown_game: ShownGame, names: tuple[Text, Text]) -> list[Text]:
    """Return whose turn it is, with any offer, deadline and clock."""
    t, stored, match = shown_game.t, shown_game.stored, shown_game.snapshot.match
    game = match.game
    if stored.timer is Timer.RETRY:
        return [t.text("The computer could not think just now. Your game is safe, and it will try again shortly.")]
    if stored.awaits_coach:
        return [t.text("I am looking at your play…")]
    if stored.awaits_computer:
        return [t.text("{name} is thinking…", name=names[1])]

    def called(seat: int) -> Text:
        disc, space, name = names[seat]
        return (disc, space, name._replace(mention=stored.players[seat])) if shown_game.alert == seat else names[seat]

    said = [joined("▶", _turn_text(shown_game, called(game.to_act)))]
    said += [offer_line(match, names, t), deadline_line(stored, called(1 - game.to_act), t)]
    if clock := stored.clock:
        left = (int(clock.bank(seat, shown_game.clock_time)) for seat in (0, 1))
        banks = (f"{disc} {bank // 60}:{bank % 60:02}" for disc, bank in zip(DISCS, left, strict=True))
        said.append(
            t.text("⏱ {banks}, after {n} free seconds a turn", banks=" · ".join(banks), n=int(clock.control.delay))
        )
    return [line for line in said if line]


def offer_line(match: Match, names: tuple[Text, Text], t: Language) -> Text:
    if not (offer := match.game.offer):
        return ()
    stake = win_text(match, Result(None, offer.value, offer.value * match.game.cube.value, Ending.RESIGNED), t)
    return t.text("{name} offers to resign for {stake}.", name=names[offer.seat], stake=stake)


def deadline_line(stored: StoredMatch, claimant: Text, t: Language) -> Text:
    if stored.timer is Timer.FORFEIT:
        return t.text("⌛ The time is up. {name} may claim the match.", name=claimant)
    if stored.timer is not Timer.TIME_UP:
        return ()
    left = duration_text(pace_of(stored).limit - pace_of(stored).warn, t)
    if stored.level:
        return t.text("⏳ Time left: {time}. After that this match counts as given up.", time=left)
    return t.text("⏳ Time left: {time}. After that the match can be claimed.", time=left)


def _turn_text(shown_game: ShownGame, name: Text) -> Text:
    t, match = shown_game.t, shown_game.snapshot.match
    game = match.game
    if game.phase is Phase.BEAVERED:
        return t.text("{name} to take or pass the beaver.", name=name)
    if game.phase is Phase.DOUBLED:
        return t.text("{name} to take or pass.", name=name)
    if game.dice is None:
        return t.text("{name} to roll or double.", name=name)
    task = t.text("{name} to play {dice}.", name=name, dice=bold(roll_text(game.dice, t)))
    if shown_game.snapshot.picked is not None and shown_game.serves(game.mover):
        return joined(task, t("Now choose where that checker goes."))
    if not game.steps:
        return task
    play = t.play(play_text(match, game.mover, game.steps, shown_game.numbering))
    if shown_game.stored.lesson and shown_game.stored.lesson.check:
        return joined(task, t("{play}: take it back?", play=play))
    if match.tree.is_complete(current_stage(match)):
        return joined(task, t("{play}: press Done.", play=play))
    return joined(task, t("So far: {play}.", play=play))


def _ending(shown_game: ShownGame, result: Result, names: tuple[Text, Text]) -> list[Text]:
    t, match = shown_game.t, shown_game.snapshot.match
    said = [outcome_line(match, result, names, t)]
    if match.is_over and match.length != SINGLE_GAME and result.winner is not None and not shown_game.stored.lesson:
        said.append(t.text("🏆 {name} wins the match.", name=names[result.winner]))
    said += after_result(shown_game, names)
    if shown_game.between_games and shown_game.stored.counts_down:
        said.append(t.text("⏳ The next game begins in {n} seconds, or once both are ready.", n=COUNTDOWN_SECONDS))
    return said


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
    t = shown_game.t
    if shown_game.stored.taken_back:
        return [taken_back_sentence(shown_game.stored, t)]
    match shown_game.stored.end_reason if shown_game.snapshot.match.number == shown_game.stored.match.number else None:
        case EndReason.FRIENDLY if shown_game.stored.start:
            return [t.text("Unrated: it began from a set position.")]
        case EndReason.FRIENDLY:
            return [t.text("Unrated: it was a friendly.")]
        case EndReason.UNTIMED:
            return untimed_lines(shown_game.stored, t)
        case EndReason.PAIR_GAIN:
            return [t.text("Unrated: one player gains at most {limit} a day from another.", limit=PAIR_GAIN)]
        case EndReason.BARELY_BEGUN:
            return [t.text("Unrated: it ended before both players had moved.")]
        case EndReason.PAIR_LIMIT:
            return [t.text("Unrated: two players' matches count up to {limit} a day.", limit=PAIR_LIMIT)]
        case EndReason.HINTED:
            return [t.text("Unrated: a win with hints does not count.")]
    changes = [joined(names[row.seat], f"{row.rating:.0f} ({row.change:+.1f})") for row in shown_game.results]
    said = [t.text("Rating: {changes}", changes=joined(*changes, by=t.comma))] if changes else []
    if any(row.capped for row in shown_game.results):
        said.append(
            t.text("That is less than usual: one player gains at most {limit} a day from another.", limit=PAIR_GAIN)
        )
    return said


def recap_lines(snapshot: Snapshot, names: tuple[Text, Text], t: Language, leave_out: int = 0) -> list[Text]:
    """A line for each happening. The first `leave_out` are only counted."""
    skipped = snapshot.skipped + sum(isinstance(happening.event, Played) for happening in snapshot.recap[:leave_out])
    said: list[Text] = []
    if skipped:
        said.append(joined(t.plural("{n} earlier turn is not shown.", "{n} earlier turns are not shown.", skipped)))
    explained: set[str | None] = {None}
    for happening in snapshot.recap[leave_out:]:
        line = happening_line(happening, names, t)
        if happening.forced_from and happening.dice:
            rule = forced_rule(snapshot.match.variant, happening.forced_from, happening.dice)
            line = joined(line, t(rule) if rule and rule not in explained else None)
            explained.add(rule)
        if line:
            said.append(line)
    return said


def arrowed(steps: Sequence[Step]) -> str:
    """Each checker's way, written as on the buttons: `24→18 17→15`."""
    return format_play(steps).replace("/", "→")


def happening_line(happening: Happening, names: tuple[Text, Text], t: Language) -> Text:
    """Tell what happened. A play is in its player's own numbers, as they would say it."""
    match happening.event:
        case Opened((first, second)) if first == second:
            return t.text("Opening throw: {die} each, so again.", die=first)
        case Opened((first, second)):
            template_values = {"first": first, "second": second, "name": names[second > first]}
            return t.text("Opening throw: ⚪ {first}, ⚫ {second}. {name} starts.", **template_values)
        case Played(seat, steps) if happening.dice:
            values = {"name": names[seat], "dice": roll_text(happening.dice, t)}
            play = t.play(format_play(steps))
            if not steps:
                return t.text("{name} rolled {dice} and cannot move.", **values)
            if happening.forced_from:
                return t.text("{name} rolled {dice}: {play}, the only legal play.", play=play, **values)
            return t.text("{name} rolled {dice}: {play}", play=play, **values)
        case Doubled(seat):
            return t.text("{name} doubles.", name=names[seat])
        case Beavered(seat):
            return t.text("{name} beavers.", name=names[seat])
        case Took(seat):
            return t.text("{name} takes.", name=names[seat])
        case Declined(seat):
            return t.text("{name} turns the resignation down.", name=names[seat])
    return ()


@lru_cache(maxsize=256)
def forced_rule(variant: Variant, position: Position, dice: Dice) -> str | None:
    """Return the catalogue key of the rule that forced a play. It is cached, since each board of the match asks."""
    return why_forced(PlayTree(variant, position, dice))
