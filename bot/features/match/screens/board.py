"""The board message: picture, caption and buttons."""

from collections.abc import Callable
from dataclasses import replace

from bot.core.memory import release_memory
from bot.core.tasks import in_thread
from bot.engine import SINGLE_GAME, VARIANTS, Doubled, Match, Opened, Played, Record, Variant
from bot.engine.referee import with_game
from bot.i18n.language import Language, language
from bot.messaging.appearance import Appearance
from bot.messaging.screen import Keyboard, Picture, Screen
from renderer import THEMES, Scene, draw_board, draw_replay, is_painted, paint_in_advance

from .caption import caption
from .feats import feat_of
from .outcome import win_text
from .phrases import colour, cut_short_text, lesson_title, seat_names
from .scenes import ShownGame, describe, position_scene, with_arrows, with_marks


async def board_screen(shown_game: ShownGame, keyboard: Callable[[ShownGame], Keyboard]) -> Screen:
    match = shown_game.snapshot.match
    if match.game.steps and not (shown_game.in_play and shown_game.serves(match.game.mover)):
        # Provisional steps are their mover's own business.
        shown_game = replace(
            shown_game, snapshot=replace(shown_game.snapshot, match=with_game(match, steps=()), picked=None)
        )
    return Screen(
        caption(shown_game),
        keyboard(shown_game),
        await board_picture(board_scene(shown_game), match.variant, shown_game.t),
        actor=shown_game.stored.players[match.game.to_act] if shown_game.in_play else None,
        turn=(shown_game.stored.id, match.turn),
    )


async def board_picture(scene: Scene, variant: Variant, t: Language) -> Picture:
    # Once its board is painted a picture takes a few milliseconds, and a thread would only add to them.
    data = draw_board(scene) if is_painted(scene) else await in_thread(draw_board, scene)
    return Picture(data, describe(scene, variant, t), scene)


async def warm_up() -> None:
    """Paint the default theme's artwork at the start, so that no player waits for it."""
    for variant in VARIANTS.values():
        await in_thread(draw_board, position_scene(Match.new(variant), Appearance(language())))
    await in_thread(paint_in_advance, THEMES[0])
    release_memory()  # Painting wood takes several times the memory that it keeps.


def board_scene(shown_game: ShownGame) -> Scene:
    t, snapshot, match = shown_game.t, shown_game.snapshot, shown_game.snapshot.match
    game, names = match.game, shown_game.plates or seat_names(shown_game.stored, t)
    scene = position_scene(match, shown_game.appearance, names, shown_game.viewer)
    if shown_game.in_play and shown_game.serves(game.mover):
        scene = with_marks(scene, match, snapshot.picked)
    if lesson := shown_game.stored.lesson:
        # It may be a match to 1 point, but only so as to have no cube.
        scene, match = replace(scene, title=lesson_title(match.variant, t)), replace(match, length=SINGLE_GAME)
    plays = [event for event, _, _ in snapshot.recap if isinstance(event, Played) and event.steps]
    if game.steps:
        scene = with_arrows(scene, game.mover, game.steps, "provisional")
    elif lesson and lesson.advice and shown_game.in_play:
        scene = with_arrows(
            replace(scene, movable=frozenset(), landings=frozenset()), game.mover, lesson.advice.best, "hint"
        )
    elif plays:
        scene = with_arrows(scene, plays[-1].seat, plays[-1].steps, "played")
    if shown_game.stored.taken_back and match.is_over:
        return replace(scene, banner=t("Result taken back"))
    return with_result(scene, match, names, t)


def with_result(scene: Scene, match: Match, names: tuple[str, str], t: Language) -> Scene:
    """Return the scene with a banner, if the game is over."""
    game = match.game
    if game.result is None:
        return scene
    winner = game.result.winner
    if winner is None:
        return replace(scene, banner=t("Draw"))
    detail = win_text(match, game.result, t)
    if match.cut_short:
        detail = cut_short_text(match, winner, t)
    elif match.is_over and match.length != SINGLE_GAME:
        detail = t("the match, {won} : {lost}", won=match.score[winner], lost=match.score[1 - winner])
    banner, plain = (f"{t('{name} wins', name=name)}\n{detail}" for name in (names[winner], colour(winner, t)))
    if feat := feat_of(match):
        scene = replace(scene, stars=feat.stars, cup=feat.cup)
    return replace(scene, banner=banner, plain_banner=plain)


def replay_gif(record: Record, appearance: Appearance, viewer: int) -> bytes:
    scenes, last = [], record.start

    def scene_of(match: Match) -> Scene:
        return position_scene(match, appearance, record.names, viewer)

    for before, event, last in record.walk():
        if isinstance(event, Opened):
            scenes = [scene_of(last)]
        elif isinstance(event, Played):
            scenes.append(
                with_arrows(scene_of(with_game(before, steps=event.steps)), event.seat, event.steps, "played")
            )
        elif isinstance(event, Doubled):
            scenes.append(scene_of(last))
    return draw_replay([*scenes, with_result(scene_of(last), last, record.names, appearance.t)])
