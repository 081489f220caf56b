"""The buttons that a viewer's board offers. Each carries the order that the page sends back."""

from collections.abc import Iterator

from bot.engine import Ending, Match, Phase, Result
from bot.features.match.model.stored import Origin, Status, StoredMatch, Timer
from bot.i18n.language import Language
from bot.i18n.text import Text

from .caption import win_text
from .web_parts import Json, Viewer, words


def actions(viewer: Viewer, rematch: StoredMatch | None) -> Iterator[Json]:
    stored, t = viewer.shown_game.stored, viewer.t
    match = stored.match
    if viewer.seats and stored.status is Status.FINISHED and stored.origin is not Origin.ARRANGED:
        yield from _rematch(viewer, rematch)
    has_play = match.number > 1 or any(seat.has_moved for seat in stored.seats)
    if viewer.seats and stored.status is Status.FINISHED and has_play:
        yield _action(t("Review"), "result", "review")
    if not stored.is_live:
        return
    if stored.between_games:
        yield from _between_games(viewer)
        return
    for seat in viewer.seats:
        yield from _answers(stored, seat, t)
    if match.game.to_act in viewer.seats and not stored.awaits_computer:
        yield from _cube(match, t)
        yield from _coach(stored, t)
    if len(viewer.seats) == 1 and match.game.to_act not in viewer.seats:
        yield from _holding(stored, viewer.seats[0], t)
    if viewer.seats:
        # Of two at one device, it is the one to move who may give up.
        yield from _giving_up(viewer, match.game.to_act if len(viewer.seats) > 1 else viewer.seats[0])


def _action(label: str, place: str, verb: str, tone: str = "", question: Text = (), **details: object) -> Json:
    action: Json = {"label": label, "place": place, "tone": tone, "order": {"do": verb, **details}}
    return action | {"question": words(question)} if question else action


def _cube(match: Match, t: Language) -> Iterator[Json]:
    turn, stake = match.turn, match.game.cube.value
    if match.game.phase is Phase.ROLL:
        yield _action(t("Roll"), "main", "roll", turn=turn)
        if match.may_double:
            yield _action(t("cube|Double"), "side", "double", turn=turn)
    elif match.game.phase in (Phase.DOUBLED, Phase.BEAVERED):
        yield _action(t("Pass (lose {stake})", stake=stake), "answer", "pass", "grave", turn=turn)
        if match.may_beaver:
            yield _action(t("Beaver"), "answer", "beaver", turn=turn)
        yield _action(t("Take (play for {stake})", stake=2 * stake), "answer", "take", "good", turn=turn)


def _coach(stored: StoredMatch, t: Language) -> Iterator[Json]:
    turn = stored.match.turn
    if stored.lesson and stored.lesson.check:
        held = [step[:2] for step in stored.match.game.steps]
        yield _action(t("Play it anyway"), "answer", "anyway", turn=turn, steps=held)
        yield _action(t("Take it back"), "answer", "back", "main", turn=turn)
    elif stored.lesson:
        yield _action(t("Hint"), "side", "hint", turn=turn)


def _answers(stored: StoredMatch, seat: int, t: Language) -> Iterator[Json]:
    turn, offer = stored.match.turn, stored.match.game.offer
    if offer and offer.seat != seat:
        yield _action(t("Play on"), "answer", "decline", turn=turn, seat=seat)
        yield _action(t("Accept resignation"), "answer", "accept", "good", turn=turn, seat=seat)
    if stored.timer is Timer.FORFEIT and seat != stored.match.game.to_act:
        yield _action(t("Claim the match"), "answer", "claim", "grave", turn=turn, seat=seat)
    if stored.timer is Timer.RETRY:
        yield _action(t("Try again"), "answer", "retry", "main", seat=seat)


def _holding(stored: StoredMatch, seat: int, t: Language) -> Iterator[Json]:
    """While the opponent plays, for someone whose dice roll themselves although they could double."""
    if stored.seats[seat].auto_roll and stored.match.why_no_double(seat) is None:
        if stored.seats[seat].holds_roll:
            yield _action(t("Will stop before my roll"), "side", "hold") | {"done": True}
        else:
            yield _action(t("Stop before my roll"), "side", "hold")


def _between_games(viewer: Viewer) -> Iterator[Json]:
    t, stored = viewer.t, viewer.shown_game.stored
    if waiting := [seat for seat in viewer.seats if seat != stored.snapshot.ready]:
        yield _action(t("Next game"), "result", "next", "main", game=stored.match.number, seat=waiting[0])
    if viewer.seats and stored.match.money:
        ask = t.text("End the session with the score as it stands?")
        yield _action(t("End session"), "result", "end", "", ask, game=stored.match.number)


def _giving_up(viewer: Viewer, seat: int) -> Iterator[Json]:
    t, match = viewer.t, viewer.shown_game.stored.match
    game, (name, opponent) = match.game, (viewer.names[seat], viewer.names[1 - seat])
    *smaller, largest = match.resignations(seat)
    for value in (*(smaller if seat not in game.offered and not game.offer else ()), largest):
        stake = win_text(match, Result(None, value, value * game.cube.value, Ending.RESIGNED), t)
        if value == largest:
            label = t("Resign: {stake}", stake=stake)
            ask = t.text(
                "{name}, resign this game? {opponent} wins {stake}.", name=name, opponent=opponent, stake=stake
            )
        else:
            label = t("Offer to resign: {stake}", stake=stake)
            ask = t.text("{name}, offer {opponent} this game for {stake}?", name=name, opponent=opponent, stake=stake)
        details = {"seat": seat, "game": match.number, "stake": game.cube.value, "value": value}
        yield _action(label, "menu", "resign", "", ask, **details)
    if match.length:
        ask = t.text("{name}, give up the whole match? {opponent} wins it.", name=name, opponent=opponent)
        yield _action(t("Concede the match"), "menu", "concede", "grave", ask, seat=seat)


def _rematch(viewer: Viewer, rematch: StoredMatch | None) -> Iterator[Json]:
    t, stored = viewer.t, viewer.shown_game.stored
    mine = stored.players[viewer.seats[0]]
    if rematch and rematch.is_live:
        yield _action(t("Go to the rematch"), "result", "follow", "main")
    elif rematch and rematch.invited == mine:
        yield _action(t("Accept the rematch"), "result", "rematch", "main")
    elif not rematch and (stored.level or all(stored.players)):
        yield _action(t("Rematch"), "result", "rematch", "main")
