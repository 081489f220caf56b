"""What a league says: its rules and divisions, each player's matches, the calls to play, and who goes up or down."""

from collections.abc import Sequence
from itertools import groupby

from bot.core.clocks import DAY
from bot.features.tournament.model import next_event, season
from bot.features.tournament.model.standings import division_tables
from bot.features.tournament.model.stored import Overview, StoredTournament
from bot.features.tournament.model.tournament import Format, Stage, Tournament
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Keyboard, Screen, Tone, in_rows
from bot.messaging.zones import moment_text

from .phrases import LONGEST_TEXT, division_name, fitted, mentions, name_of, title_of

# Each names the league first.
READY = ButtonType("tl-ready", "nn", owned=True)
"""Then an opponent."""
READY_FOR_ALL = ButtonType("tl-all", "n", owned=True)
NOT_READY = ButtonType("tl-not", "n", owned=True)
ANSWER = ButtonType("tl-answer", "nn")
"""Under the call of the entrant whom it names."""
NEXT_SEASON = ButtonType("tl-next", "n")


def scoring_text(t: Language) -> str:
    return t(
        "A win is 2 points, and a loss 1. An unplayed match earns nothing, but is yours if you waited {days} days "
        "longer than your opponent for an answer to Ready.",
        days=season.LONG_WAIT // DAY,
    )


def end_text(overview: Overview, t: Language) -> Text:
    times = overview.stored.tournament.season
    if times.closed_at is not None and season.reported(overview.stored.tournament):
        return t.text("The season is over. It still waits for reports to be confirmed, and for any match in progress.")
    if times.closed_at is not None:
        return t.text("The season is over. Only the matches in progress are still played out.")
    return t.text("The season ends on {time}.", time=moment_text(times.ends_at, overview.zone, t))


def divisions_text(overview: Overview, names: Sequence[Text], t: Language) -> Text:
    """List a sign-up's players by division. `names` are theirs in that order, and may be cut short."""
    numbers = [number for number, members in enumerate(overview.divisions, 1) for _ in members]
    listed = groupby(zip(numbers, names, strict=False), lambda each: each[0])
    return lines(
        *(
            joined(bold(division_name(number, t)), joined(*(name for _, name in members), by=t.comma), by=": ")
            for number, members in listed
        )
    )


def matches_screen(overview: Overview, me: str, playing: Sequence[Text], now: float, t: Language) -> Screen:
    """Show an entrant their matches in progress and whom they have left, with a button to be ready for each."""
    stored, tournament = overview.stored, overview.stored.tournament
    entrant = stored.players.index(me)
    left = season.left_to(tournament, entrant) if tournament.season.closed_at is None else {}
    waiting = {other: season.who_waits(each) for other, each in left.items()}
    ready = {other: season.who_is_ready(each, now) for other, each in left.items()}
    theirs, mine = [each for each in left if ready[each] == each], [each for each in left if ready[each] == entrant]

    def names(others: Sequence[int]) -> Text:
        return joined(*(name_of(overview, other, t) for other in others), by=t.comma)

    lapsed = [other for other in left if ready[other] is None]
    owed = [other for other in lapsed if waiting[other] == other]
    awaited = [other for other in lapsed if waiting[other] == entrant]
    unasked = [other for other in lapsed if waiting[other] is None]
    until = min((offer.until for other in mine if (offer := left[other].offer)), default=0)
    head = (
        joined(
            joined("🏆", title_of(stored, t)), bold(division_name(tournament.entrants[entrant].division, t)), by=" · "
        ),
        end_text(overview, t),
        "",
        t.plural("You have {n} match left to start.", "You have {n} matches left to start.", len(left))
        if left
        else t("You have no match left to start."),
        t.text("Ready for you now: {names}", names=names(theirs)) if theirs else None,
        t.text("Waiting for your answer: {names}", names=names(owed)) if owed else None,
        t.text("You are ready until {time} for: {names}", time=moment_text(until, overview.zone, t), names=names(mine))
        if mine
        else None,
        t.text("Yet to answer you: {names}", names=names(awaited)) if awaited else None,
        t.text("Not yet asked: {names}", names=names(unasked)) if unasked else None,
    )
    stakes = scoring_text(t) if theirs or owed else None
    how = lines("", t("Press a name when you are ready. The match starts once you both are."), stakes)
    text = fitted(lambda items: lines(*head, *items, how if left else None), [*playing], LONGEST_TEXT, t)
    buttons = [
        Button(
            name_of(overview, other, t).text, READY(me, stored.id, other), Tone.GOOD if other in theirs else Tone.PLAIN
        )
        for other in (*theirs, *owed, *unasked, *awaited)
    ]
    last = [Button(t("Ready for anyone"), READY_FOR_ALL(me, stored.id), Tone.MAIN)] * (len(buttons) > 1)
    last += [Button(t("Not now"), NOT_READY(me, stored.id))] * bool(mine)
    return Screen(text, (*in_rows(buttons, 4 if len(buttons) > 12 else 3), *in_rows(last, 2)), private=True)


def offer_screen(overview: Overview, entrant: int, called: Sequence[int], t: Language) -> Screen | None:
    """Call those whom an entrant is waiting for. One whose offer has lapsed on the way is still owed an answer."""
    stored = overview.stored
    left = season.left_to(stored.tournament, entrant)
    offers = {each: left[each].offer for each in called if each in left and season.who_waits(left[each]) == entrant}
    if not offers:
        return None
    text = t.text(
        "🎲 {name} is ready to play you in {title}, until {time}.",
        name=name_of(overview, entrant, t),
        title=title_of(stored, t),
        time=moment_text(min(each.until for each in offers.values() if each), overview.zone, t),
    )
    answer = Button(t("Ready"), ANSWER(stored.id, entrant), Tone.GOOD)
    text = joined(text, t("Press Ready when you can play, now or later."))
    return Screen(lines(text, mentions(overview, [*offers], t)), ((answer,),))


def offer_taken_back_screen(overview: Overview, entrant: int, t: Language) -> Screen:
    name, title = name_of(overview, entrant, t), title_of(overview.stored, t)
    return Screen(t.text("{name} is no longer ready to play in {title}.", name=name, title=title))


def last_call_text(overview: Overview, called: Sequence[int], t: Language) -> Text:
    said = t.text("⏳ {title}: you have matches left to play.", title=title_of(overview.stored, t))
    return lines(joined(said, end_text(overview, t)), scoring_text(t), mentions(overview, called, t))


def new_season_text(overview: Overview, called: Sequence[int], t: Language) -> Text:
    said = t.text(
        "📋 You are entered in the next season of {title}. Press Leave if you will not play.",
        title=title_of(overview.stored, t),
    )
    return lines(said, mentions(overview, called, t))


def moves_text(overview: Overview, t: Language) -> list[Text]:
    """Say who goes to another division, a line for each division that they go up or down to."""
    tournament = overview.stored.tournament
    moved = next_event.moves(tournament)
    told = []
    for (division, is_down), entrants in groupby(
        moved, lambda each: (moved[each], moved[each] > tournament.entrants[each].division)
    ):
        names = joined(*(name_of(overview, each, t) for each in entrants), by=t.comma)
        told.append(
            t.text("↓ Down to division {number}: {names}", number=division, names=names)
            if is_down
            else t.text("↑ Up to division {number}: {names}", number=division, names=names)
        )
    return told


def place_text(tournament: Tournament, entrant: int, t: Language) -> str:
    """Say where one reader came in their division, and where they go."""
    division = tournament.entrants[entrant].division
    order = [each.entrant for each in division_tables(tournament)[division - 1]]
    place = t("Your place: {place} of {count}.", place=order.index(entrant) + 1, count=len(order))
    earned = next_event.moves(tournament).get(entrant, division)
    return f"{division_name(division, t)} · {place} {t('Next season: division {number}.', number=earned)}"


def next_season_rows(stored: StoredTournament, t: Language) -> Keyboard:
    """Return the button under a league that has finished, and nothing for any other tournament."""
    is_over = stored.tournament.format is Format.LEAGUE and stored.tournament.stage is Stage.FINISHED
    return ((Button(t("Next season"), NEXT_SEASON(stored.id)),),) if is_over else ()
