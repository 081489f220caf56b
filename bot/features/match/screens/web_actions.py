"""The listed actions as the web board's buttons. Each carries the order that the page sends back."""

from bot.features.match.action_list import MATCH_ACTIONS, Choice, MatchAction, Placement, SeatState
from bot.features.match.model.stored import Origin, StoredMatch
from bot.messaging.screen import Tone

from .web_parts import Json, Viewer, words

_TONES = {Tone.PLAIN: "", Tone.MAIN: "main", Tone.GOOD: "good", Tone.GRAVE: "grave"}


class ActionButtons:
    """Makes one page's buttons, and keeps those of an action for as long as what it `depends_on` stays the same."""

    def __init__(self) -> None:
        self._kept: dict[MatchAction, tuple[object, list[Json]]] = {}

    def of(
        self, viewer: Viewer, rematch: StoredMatch | None, rated_seats: tuple[int, ...], *, is_next: bool
    ) -> list[Json]:
        """Return the buttons. With `is_next`, `rematch` is the viewer's next match in a tournament."""
        t, stored, shared = viewer.t, viewer.shown_game.stored, len(viewer.seats) > 1
        states = [SeatState(stored, seat, t, True, shared, seat in rated_seats, rematch) for seat in viewer.seats]
        # Of two at one device, the menu is that of the one to act.
        with_menu = [states[stored.match.game.to_act]] if shared else states
        buttons: list[Json] = []
        if rematch and rematch.is_live:
            label = t("Go to the replay") if rematch.origin is Origin.ARRANGED else t("Go to the rematch")
            label = t("Go to your next match") if is_next else label
            buttons.append({"label": label, "place": "result", "tone": "main", "order": {"do": "follow"}})
        for action in MATCH_ACTIONS if states else ():
            offered_to = with_menu if action.placement is Placement.MENU else states
            if action.depends_on:
                buttons += self._reused(action, offered_to, [(at.seat, t, action.depends_on(at)) for at in offered_to])
            else:
                for choice, seat in action.choices(offered_to):
                    buttons.append(_button(action, choice, seat))
        # Among answers, the one that goes on with the game stands last, in Done's place.
        return sorted(buttons, key=lambda button: button["place"] == "answer" and button["tone"] in ("good", "main"))

    def _reused(self, action: MatchAction, states: list[SeatState], key: object) -> list[Json]:
        if action not in self._kept or self._kept[action][0] != key:
            self._kept[action] = key, [_button(action, choice, seat) for choice, seat in action.choices(states)]
        return self._kept[action][1]


def _button(action: MatchAction, choice: Choice, seat: int) -> Json:
    order = {"do": action.name, "seat": seat, **dict(zip(action.field_names, choice.fields, strict=True))}
    button: Json = {"label": choice.label, "place": str(action.placement), "tone": _TONES[choice.tone], "order": order}
    if choice.question:
        button["question"] = words(choice.question)
    if choice.pressed:
        button["done"] = True
    return button
