"""A game as one board shows it, and the scene that the renderer draws of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import renderer
from bot.core import profiles
from bot.core.people import Chat, Profile
from bot.core.store import Store
from bot.engine import BAR, OFF, SINGLE_GAME, Match, Phase, Position, Step, Variant
from bot.engine.position import occupied, pips
from bot.engine.referee import current_stage
from bot.engine.variant import Contact
from bot.features.match.model.rows import RatedResult
from bot.features.match.model.snapshot import Snapshot
from bot.features.match.model.stored import StoredMatch
from bot.i18n.language import Language
from bot.i18n.text import Text
from bot.messaging.appearance import Appearance
from renderer import Arrow, ArrowKind, Die, Scene, can_draw

from .phrases import colour, seat_names

_LONGEST = 1024


def position_scene(
    match: Match, appearance: Appearance, names: tuple[str, str] = ("", ""), viewer: int | None = None
) -> Scene:
    """The checkers with any provisional steps made, the dice, the cube and the score, and no marks.

    A viewer gets their own numbers and their home at the bottom. With none, the board never flips and the numbers are
    the mover's.
    """
    game, t = match.game, appearance.t
    position, unplayed = current_stage(match)
    by_seat = (position, position.flipped()) if game.mover == 0 else (position.flipped(), position)
    light, dark = (
        _side(by_seat[seat], names[seat], None if match.is_single_game else match.shown_score[seat]) for seat in (0, 1)
    )
    return Scene(
        sides=(light, dark),
        same_way=match.variant.same_way,
        has_bar=match.variant.contact is Contact.HIT,
        bottom=viewer or 0,
        numbering=numbering_of(match, viewer),
        home_left=appearance.home_left,
        theme=appearance.theme,
        turn=None if game.phase is Phase.OVER else game.to_act,
        dice=_dice(match, unplayed),
        cube=cube_of(match),
        title=title_of(match, t),
        note=t("Crawford game") if game.crawford else "",
        pips_label=t("pips"),
    )


def title_of(match: Match, t: Language) -> str:
    title = t(match.variant.title)
    if match.money:
        return t("{game} · money", game=title)
    return title if match.length == SINGLE_GAME else t("{game} · to {n}", game=title, n=match.length)


def numbering_of(match: Match, viewer: int | None) -> int:
    """Whose numbers a picture has: its viewer's, else the mover's, and at the end the winner's."""
    result = match.game.result
    return next(seat for seat in (viewer, result.winner if result else None, match.game.mover) if seat is not None)


def with_marks(scene: Scene, match: Match, picked: int | None = None) -> Scene:
    """Mark the checkers that may move next and where they may land, or only those of one picked checker."""
    if match.game.phase is not Phase.MOVE:
        return scene
    steps = [step for step in match.tree.next_steps(match.game.steps) if picked in (None, step.source)]
    return replace(
        scene, movable=frozenset(step.source for step in steps), landings=frozenset(step.target for step in steps)
    )


def with_arrows(scene: Scene, seat: int, steps: Iterable[Step], kind: ArrowKind) -> Scene:
    arrows = (Arrow(seat, step.source, step.target, step.captures, kind) for step in steps)
    return replace(scene, arrows=(*scene.arrows, *arrows))


def _side(position: Position, name: str, score: int | None) -> renderer.Side:
    return renderer.Side(position.mover, position.mover_pins, name, pips(position.mover), score)


def _dice(match: Match, unplayed: tuple[int, ...]) -> tuple[Die, ...]:
    if match.game.dice is None:
        return ()
    uses = match.variant.dice_to_play(match.game.dice)
    return tuple(
        Die(value, match.game.mover, used=uses[index:].count(value) > unplayed.count(value))
        for index, value in enumerate(uses)
    )


def cube_of(match: Match) -> renderer.Cube | None:
    game = match.game
    if not match.cube_in_play:
        return None
    if game.phase in (Phase.DOUBLED, Phase.BEAVERED):
        return renderer.Cube(game.cube.value * 2, game.cube.owner, offered_to=game.to_act)
    return renderer.Cube(game.cube.value, game.cube.owner)


def describe(scene: Scene, variant: Variant, t: Language) -> str:
    """Every checker, in the numbers printed on the picture, then the dice and the cube."""
    told = [t("{game} board, numbered for {colour}.", game=t(variant.title), colour=colour(scene.numbering, t))]
    for seat, side in enumerate(scene.sides):
        stacks = []
        for point in occupied(side.counts):
            count, printed = side.counts[point], point if seat == scene.numbering else variant.facing[point]
            if point == BAR:
                stacks.append(t("{count} on the bar", count=count))
            elif point in side.captives:
                stacks.append(t("1 pinned on {point}", point=printed))
            else:
                stacks.append(t("{count} on {point}", count=count, point=printed))
        if side.counts[OFF]:
            stacks.append(t("{count} off", count=side.counts[OFF]))
        told.append(f"{colour(seat, t)}: {t.comma.join(stacks)}.")
    if unplayed := [str(die.value) for die in scene.dice if not die.used]:
        told.append(t("{colour} to play {dice}.", colour=colour(scene.dice[0].seat, t), dice="-".join(unplayed)))
    if scene.cube and scene.cube.value > 1:
        told.append(t("The cube shows {value}.", value=scene.cube.value))
    return " ".join(told)[:_LONGEST]


def plate_name(name: str, profile: Profile | None) -> str:
    """Return the name for a picture: the username, if there is one and the fonts cannot draw the name."""
    username = profile and (profile.username or profile.handle)
    return f"@{username}" if username and not can_draw(name) else name


async def plate_names(store: Store, stored: StoredMatch, t: Language) -> tuple[str, str]:
    first, second = [
        name if name.isascii() or can_draw(name) else plate_name(name, await profiles.stored_profile(store, player))
        for name, player in zip(seat_names(stored, t), stored.players, strict=True)
    ]
    return first, second


@dataclass(frozen=True, slots=True)
class ShownGame:
    """One game of a match, with all that decides how a board shows it."""

    stored: StoredMatch
    snapshot: Snapshot
    """The match's own, or that of an earlier game."""
    chat: Chat
    appearance: Appearance
    viewer: int | None = None
    """None for a message that both players share."""
    alert: int | None = None
    parked: bool = False
    results: tuple[RatedResult, ...] = ()
    notes: tuple[Text, ...] = ()
    """What has become of an ended match's result, such as its review or a director's award."""
    most_rows: int = 5
    has_board_beside: bool = False
    """Whether the web board stands beside its chat."""
    rationed: bool = False
    """Whether its chat's rate limit makes it lag."""
    whole_turn: bool = False
    """Whether its buttons have to last a whole turn, because its steps may not be drawn."""
    plates: tuple[str, str] | None = None
    """The names for its picture, if they may differ from the seats'."""
    previous: Match | None = None
    """On a card, where no message stays as a game's record: how the game before this one ended."""
    picture_name: str | None = None
    """On a card: the name under which the web server has its picture."""
    clock_time: float = 0
    """The moment at which its caption reads the game clock."""

    @property
    def t(self) -> Language:
        return self.appearance.t

    @property
    def in_play(self) -> bool:
        """Whether the message shows a game that is still to be played in it."""
        return self.stored.is_live and self.snapshot.match.game.result is None and not self.parked

    @property
    def between_games(self) -> bool:
        """Whether it shows the game after which the match is waiting."""
        return self.stored.between_games and self.snapshot.match.number == self.stored.match.number and not self.parked

    @property
    def numbering(self) -> int:
        return numbering_of(self.snapshot.match, self.viewer)

    def serves(self, seat: int) -> bool:
        """Whether this seat's buttons belong on the message."""
        return self.viewer in (None, seat)
