"""A director's menus and questions, and the announcement of each act."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from bot.core.consequences import digest
from bot.core.people import Profile
from bot.engine import Refusal
from bot.features.tournament.model import changes, divisions, round_robin, season
from bot.features.tournament.model.changes import Act, DirectorAction, overruled
from bot.features.tournament.model.consequences import consequences_of_act
from bot.features.tournament.model.stored import Overview, StoredTournament
from bot.features.tournament.model.tournament import Format, State, Tournament
from bot.i18n.language import Language
from bot.i18n.text import Text, joined, lines, plain, user_text
from bot.messaging.menus import page_buttons
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen, Tone, in_rows

from .draft import EDIT
from .outcome import struck_text
from .phrases import division_name, ending_text, give_up_button, give_up_text, name_of, span_text, title_of, versus

MENU = ButtonType("t-menu", "nw", owned=True)
"""The tournament, and the user whom the menu is narrowed to, if any."""
CHOOSE = ButtonType("t-choose", "nwwn", owned=True)
"""The tournament, the kind of act, that user, and the page."""
WINNER = ButtonType("t-winner", "nn", owned=True)
DIVISION = ButtonType("t-division", "nn", owned=True)
"""The tournament, and the entrant to move."""
ASK = ButtonType("t-ask", "nwnnw", owned=True)
"""The tournament and an `Act`."""
DO = ButtonType("t-do", "nwnnwn", owned=True)
"""The same, and how many acts there had been."""
DO_AS_SHOWN = ButtonType("t-act", "nwnnwnw", owned=True)
"""Like `DO`, and then the digest of its consequences."""

_PAGE = 8


class DirectorScreens:
    """The menus and questions that one director sees for one tournament."""

    def __init__(self, overview: Overview, director: str, t: Language) -> None:
        self._overview, self._stored, self._me, self._t = overview, overview.stored, director, t

    def menu(self) -> Screen:
        t, stored = self._t, self._stored
        buttons = self._result_buttons("") or [Button(t("Edit"), EDIT(self._me, stored.id))]
        buttons += [
            self._chooses(t("Add a player"), DirectorAction.ADD),
            self._chooses(t("Drop a player"), DirectorAction.DROP),
        ]
        if stored.tournament.format is Format.LEAGUE:
            buttons.append(self._chooses(t("Change division"), DirectorAction.MOVE))
        if stored.tournament.is_running or stored.schedule:
            buttons.append(self._asks(t("Extend the time"), Act(DirectorAction.EXTEND)))
        if season.awaited_back(stored.tournament):
            buttons.append(self._asks(t("End the season"), Act(DirectorAction.END)))
        buttons.append(self._asks(t("Cancel the tournament"), Act(DirectorAction.CANCEL)))
        text = t.text("You are directing {title}. I ask before each act.", title=title_of(stored, t))
        return Screen(text, in_rows(buttons, 2), private=True)

    def player_menu(self, player: Profile) -> Screen:
        """Offer the acts that concern one player, or say why they cannot be added or dropped."""
        t, stored, entrant = self._t, self._stored, self._stored.number_of(player.id)
        text = t.text(
            "{title}: choose what to do about {name}.", title=title_of(stored, t), name=user_text(player.name)
        )
        buttons = [] if entrant is None else self._result_buttons(player.id)
        if entrant is not None and entrant in stored.tournament.active:
            if stored.tournament.format is Format.LEAGUE:
                buttons.append(Button(t("Change division"), DIVISION(self._me, stored.id, entrant)))
            label, act = t("Drop {name}", name=player.name), Act(DirectorAction.DROP, entrant=entrant)
        else:
            label, act = t("Add {name}", name=player.name), Act(DirectorAction.ADD, player=player.id)
        try:
            changes.after_act(stored, self._me, act)
        except Refusal as reason:
            text = lines(text, t.refusal(reason))
        else:
            buttons.append(self._asks(label, act))
        return Screen(text, in_rows(buttons, 2), private=True)

    def choices(self, kind: DirectorAction, player: str, page: int) -> Screen:
        """List a page of the players or matches to act on: all, or only this player's."""
        players = {
            DirectorAction.ADD: self._asking,
            DirectorAction.DROP: self._droppable,
            DirectorAction.MOVE: self._movable,
        }
        text, buttons = players[kind]() if kind in players else self._matches(kind, player)
        if not buttons:
            raise Refusal("There is nothing to choose from yet.")
        pages = in_rows(buttons, _PAGE)
        page %= len(pages)
        turns = page_buttons(page, len(pages), lambda to: self._chooses("", kind, player, to).token)
        return Screen(text, (*in_rows(pages[page], 2), (self._back(player), *turns)), private=True)

    def winners(self, number: int) -> Screen:
        """Ask to whom a pairing is awarded."""
        t, pairing = self._t, self._stored.tournament.pairing(number)
        if pairing is None:
            raise Refusal("That match is no longer part of this tournament.")
        row = tuple(self._about(each, Act(DirectorAction.AWARD, number, each)) for each in pairing.present)
        text = t.text("Who gets {match}?", match=versus(self._overview, pairing.present, t))
        return Screen(text, (row, (self._back(""),)), private=True)

    def divisions(self, entrant: int) -> Screen:
        """Ask to which division an entrant is moved."""
        t, tournament = self._t, self._stored.tournament
        if entrant not in tournament.active:
            raise Refusal("That player is not in this tournament.")
        numbers = [each for each in range(1, divisions.count(tournament) + 1) if each != self._division_of(entrant)]
        if not numbers:
            raise Refusal("This league has only one division.")
        buttons = [self._asks(division_name(each, t), Act(DirectorAction.MOVE, each, entrant)) for each in numbers]
        text = t.text("To which division does {name} go?", name=name_of(self._overview, entrant, t))
        return Screen(text, in_rows([*buttons, self._back("")], 3), private=True)

    def question(self, act: Act, added: Profile | None, no: Button) -> Screen:
        """Ask for an act to be confirmed, or refuse one that cannot be done."""
        t, stored = self._t, self._stored
        after = changes.after_act(stored, self._me, act).tournament
        tone = Tone.GOOD if act.kind in (DirectorAction.ADD, DirectorAction.EXTEND, DirectorAction.MOVE) else Tone.GRAVE
        foreseen = consequences_of_act(stored, self._me, act)
        token = DO_AS_SHOWN(self._me, stored.id, *_fields(act), stored.acts, digest(foreseen))
        gives_up = foreseen.gives_up
        yes = give_up_button(token, t) if gives_up else Button(t("Confirm"), token, tone)
        text = lines(
            _question_text(self._overview, self._me, act, after, added, t),
            ending_text(stored, t) if foreseen.ends else None,
            give_up_text(stored, t) if gives_up else None,
            t("The chat will be told."),
        )
        return Screen(text, ((yes,), (no,)) if gives_up else ((yes, no),), private=True)

    def _asking(self) -> tuple[Text, list[Button]]:
        """Offer those who wait to be admitted."""
        stored = self._stored
        players = {each: player for each in stored.tournament.asking if (player := stored.players[each])}
        if not players:
            raise Refusal("To add someone, send /tournament and give their @name as its player.")
        buttons = [self._about(each, Act(DirectorAction.ADD, player=player)) for each, player in players.items()]
        return self._t.text("Admit whom? To add anyone else, send /tournament with their @name."), buttons

    def _movable(self) -> tuple[Text, list[Button]]:
        """Offer those who have not begun their matches, each with their division."""
        tournament = self._stored.tournament
        begun = {entrant for each in tournament.pairings if each.state is not State.WAITING for entrant in each.present}
        buttons = [
            Button(
                f"{name_of(self._overview, each, self._t).text} · {self._division_of(each)}",
                DIVISION(self._me, self._stored.id, each),
            )
            for each in sorted({*tournament.active} - begun, key=lambda each: (self._division_of(each), each))
        ]
        return self._t.text("Move whom? Each name has its division beside it."), buttons

    def _division_of(self, entrant: int) -> int:
        planned = (number for number, members in enumerate(self._overview.divisions, 1) if entrant in members)
        return next(planned, self._stored.tournament.entrants[entrant].division)

    def _droppable(self) -> tuple[Text, list[Button]]:
        """Offer all except the director. If that leaves nobody, refuse with the reason."""
        tournament, own = self._stored.tournament, self._stored.number_of(self._me)
        offered = [entrant for entrant in tournament.active if entrant != own]
        if tournament.active and not offered:
            changes.drop(tournament, tournament.active[0], own)
        buttons = [self._about(entrant, Act(DirectorAction.DROP, entrant=entrant)) for entrant in offered]
        return self._t.text("Drop whom?"), sorted(buttons, key=lambda each: each.label.casefold())

    def _matches(self, kind: DirectorAction, player: str) -> tuple[Text, list[Button]]:
        """Offer the matches to award or replay: those in progress first, and then the latest."""
        t, stored, is_award = self._t, self._stored, kind is DirectorAction.AWARD
        entrant, own = stored.number_of(player), stored.number_of(self._me)
        pairings = stored.tournament.pairings if entrant is None else stored.tournament.pairings_of(entrant)
        offered = [
            each for each in pairings if len(each.present) == 2 and (is_award or each.state is not State.WAITING)
        ]
        if offered and not (offered := [each for each in offered if own not in each.present]):
            raise changes.own_match()
        offered.sort(key=lambda each: (each.state is not State.PLAYING, each.state is State.WAITING, -each.round))
        meetings = Counter(frozenset(each.present) for each in offered)
        buttons = []
        for each in offered:
            label = plain(versus(self._overview, each.present, t))
            if meetings[frozenset(each.present)] > 1:
                label += f" · {each.round}"
            if is_award:
                token = WINNER(self._me, stored.id, each.number)
            else:
                token = ASK(self._me, stored.id, *_fields(Act(kind, each.number)))
            buttons.append(Button(label, token, Tone.MAIN if each.state is State.PLAYING else Tone.PLAIN))
        question = t("Award which match?") if is_award else t("Replay which match?")
        return lines(question, t("Those in progress come first, and then the latest.")), buttons

    def _result_buttons(self, player: str) -> list[Button]:
        if not self._stored.tournament.is_running:
            return []
        buttons = [self._chooses(self._t("Award a match"), DirectorAction.AWARD, player)]
        if self._stored.tournament.season.closed_at is None:
            buttons.append(self._chooses(self._t("Replay a match"), DirectorAction.REPLAY, player))
        return buttons

    def _chooses(self, label: str, kind: DirectorAction, player: str = "", page: int = 0) -> Button:
        return Button(label, CHOOSE(self._me, self._stored.id, kind, _user(player), page))

    def _asks(self, label: str, act: Act) -> Button:
        return Button(label, ASK(self._me, self._stored.id, *_fields(act)))

    def _about(self, entrant: int, act: Act) -> Button:
        return self._asks(name_of(self._overview, entrant, self._t).text, act)

    def _back(self, player: str) -> Button:
        return Button(self._t("Back"), MENU(self._me, self._stored.id, _user(player)))


def which_tournament_screen(directed: Mapping[int, StoredTournament], me: str, player: Profile, t: Language) -> Screen:
    """Ask in which tournament to act on a player. Each has its number in the list of /tournament."""
    buttons = [
        Button(f"{number}. {title_of(stored, t).text}", MENU(me, stored.id, _user(player.id)))
        for number, stored in directed.items()
    ]
    return Screen(t.text("In which tournament?"), in_rows(buttons, 1), private=True)


def _user(player: str) -> str:
    """Return a player's id without its platform, which a button has no room for."""
    return player.partition(":")[2]


def _fields(act: Act) -> tuple[str, int, int, str]:
    return act.kind, act.pairing, act.entrant, _user(act.player)


def _question_text(
    overview: Overview, director: str, act: Act, after: Tournament, added: Profile | None, t: Language
) -> Text:
    """Ask about an act, naming each match that it would stop and each result that it would take back."""
    stored, tournament = overview.stored, overview.stored.tournament
    title, more = title_of(stored, t), span_text(stored.timing.extension, t)
    pairing = tournament.pairing(act.pairing) if act.kind in (DirectorAction.AWARD, DirectorAction.REPLAY) else None
    match = versus(overview, pairing.present if pairing else (), t)
    own = [each for each in tournament.playing if stored.number_of(director) in each.present]
    but_own = t("Your own match gets no more time.") if own else None
    match act.kind:
        case DirectorAction.ADD:
            name = user_text(added.name if added else t("A former player"))
            return t.text("Add {name} to {title}?", name=name, title=title)
        case DirectorAction.DROP:
            question = t.text("Drop {name} from {title}?", name=name_of(overview, act.entrant, t), title=title)
        case DirectorAction.DECLINE:
            return t.text("Decline the request of {name}?", name=name_of(overview, act.entrant, t))
        case DirectorAction.MOVE:
            name = name_of(overview, act.entrant, t)
            return t.text("Move {name} to division {number}?", name=name, number=act.pairing)
        case DirectorAction.EXTEND if tournament.is_running and tournament.format is Format.LEAGUE:
            question = t.text("Make the season a week longer, and give every match in progress {time} more?", time=more)
            return joined(question, but_own)
        case DirectorAction.EXTEND if tournament.is_running:
            return joined(t.text("Give every match in progress {time} more?", time=more), but_own)
        case DirectorAction.EXTEND:
            return t.text("Put the start off by {time}?", time=more)
        case DirectorAction.AWARD:
            question = t.text("Award {match} to {name}?", match=match, name=name_of(overview, act.entrant, t))
        case DirectorAction.REPLAY:
            question = t.text("Have {match} played again from the start?", match=match)
        case DirectorAction.END:
            away = joined(*(name_of(overview, each, t) for each in sorted(season.awaited_back(tournament))), by=t.comma)
            return t.text(
                "End the season now? These could still come back, and their results would then count again: {names}.",
                names=away,
            )
        case DirectorAction.CANCEL:
            return joined(
                t.text("Cancel {title}? This cannot be undone.", title=title),
                t("Its matches in progress stop, unrated.") if tournament.playing != own else None,
                t("Your own match counts as conceded, unless you finish it first.") if own else None,
                t("It will not repeat.") if stored.schedule and stored.schedule.weekly else None,
            )
    stopped = [each for each in tournament.playing if each not in after.playing or {*each.present} - {*after.active}]
    others = [versus(overview, each.present, t) for each in stopped if each is not pairing and each not in own]
    return lines(
        question,
        struck_text(after, t) if act.kind is DirectorAction.DROP and act.entrant in round_robin.struck(after) else None,
        t("That match stops, unrated.") if pairing in stopped else None,
        *(t.text("{match} stops, unrated.", match=other) for other in others),
        *(
            t.text("The result of {match} is taken back, with any rating.", match=versus(overview, each.present, t))
            for each in overruled(tournament, after)
            if each.state is State.PLAYED
        ),
    )


def log_text(overview: Overview, detail: Mapping[str, Any], t: Language) -> Text:
    """Announce an act from the `detail` that `directing.direct` stores. Whoever is added or dropped is notified."""
    kind, more = DirectorAction(detail["deed"]), span_text(overview.stored.timing.extension, t)
    by = user_text(detail["by"] or t("A former player"))
    match = versus(overview, detail["entrants"], t)
    match kind:
        case DirectorAction.ADD:
            said = t.text("{by} added {name}.", by=by, name=name_of(overview, detail["entrant"], t, called=True))
        case DirectorAction.DROP:
            said = t.text("{by} dropped {name}.", by=by, name=name_of(overview, detail["entrant"], t, called=True))
        case DirectorAction.DECLINE:
            name = name_of(overview, detail["entrant"], t, called=True)
            said = t.text("{by} declined the request of {name}.", by=by, name=name)
        case DirectorAction.MOVE:
            name = name_of(overview, detail["entrant"], t, called=True)
            said = t.text("{by} moved {name} to division {number}.", by=by, name=name, number=detail["division"])
        case DirectorAction.EXTEND if detail["running"] and overview.stored.tournament.format is Format.LEAGUE:
            said = t.text("{by} made the season a week longer.", by=by)
        case DirectorAction.EXTEND if detail["running"]:
            said = t.text("{by} gave the matches in progress {time} more.", by=by, time=more)
        case DirectorAction.EXTEND:
            said = t.text("{by} put the start off by {time}.", by=by, time=more)
        case DirectorAction.AWARD:
            name = name_of(overview, detail["entrant"], t)
            said = t.text("{by} awarded {match} to {name}.", by=by, match=match, name=name)
        case DirectorAction.REPLAY:
            said = t.text("{by} ordered {match} to be played again.", by=by, match=match)
        case DirectorAction.END:
            said = t.text("{by} ended the season.", by=by)
        case DirectorAction.CANCEL:
            said = t.text("{by} cancelled the tournament.", by=by)
    return joined(joined("📋", title_of(overview.stored, t)), said, by=": ")


def gave_up_text(overview: Overview, entrant: int, t: Language) -> Text:
    said = t.text(
        "{name} has given up their own place, by ruling on their own opponent.", name=name_of(overview, entrant, t)
    )
    return joined(joined("📋", title_of(overview.stored, t)), said, by=": ")
