"""The words under a board: who plays, what happened, and who must do what now."""

from bot.engine import (
    SINGLE_GAME,
    Ending,
    Match,
    Opened,
    Phase,
    Played,
    Result,
)
from bot.engine.match import CRAWFORD, ONE_POINT_MATCH
from bot.engine.referee import current_stage
from bot.features.match.model.stored import Place, Status, StoredMatch, Timer
from bot.features.match.model.timers import COUNTDOWN_SECONDS, pace_of
from bot.i18n.direction import sent_length
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text

from .coach_lines import lesson_lines
from .outcome import after_result, cancelled_text, outcome_line, untimed_lines, win_text
from .phrases import (
    DISCS,
    commitment_text,
    duration_text,
    match_terms_text,
    play_text,
    seat_names,
)
from .recap import recap_lines
from .rolls import roll_text
from .scenes import ShownGame

# Telegram's 1024, less room for what an adapter adds: its name after commands, and marks that keep names inert.
_LONGEST = 900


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


def _heading(shown_game: ShownGame, names: tuple[Text, Text]) -> list[Text]:
    t, stored, match = shown_game.t, shown_game.stored, shown_game.snapshot.match
    game = t("game {number}", number=match.number) if not (match.is_single_game or stored.lesson) else None
    cube = t("cube {value}", value=match.game.cube.value) if match.game.cube.value > 1 else None
    has_score = match.is_over or not (match.is_single_game or stored.lesson)
    return [
        joined(names[0], bold(f"{match.shown_score[0]} : {match.shown_score[1]}") if has_score else "–", names[1]),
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
    if snapshot.match.number == 1 and not (chosen or stored.lesson):
        said.append(commitment_text(stored.dice.seed, t))
    said += untimed_warning(stored, t)
    for line in lesson_lines(shown_game):
        said += [(), line, ()] if said and said[-1] else [line, ()]
    return [*said, *_turn_lines(shown_game, names)]


def untimed_warning(stored: StoredMatch, t: Language) -> list[Text]:
    """Say that a match is untimed, until both players have moved."""
    have_moved = all(seat.has_moved or stored.is_computer(number) for number, seat in enumerate(stored.seats))
    return [] if have_moved else untimed_lines(stored, t)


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
