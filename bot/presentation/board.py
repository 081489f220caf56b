"""The board message: picture, caption and buttons."""

from collections.abc import Callable
from dataclasses import replace

from bot.engine import SINGLE_GAME, VARIANTS, Match, Played, Variant
from bot.engine.referee import with_game
from bot.i18n.language import Language, language
from bot.runtime.collector import release_memory
from bot.runtime.threads import in_thread
from renderer import THEMES, Scene, draw_board, paint_in_advance

from .alt_text import describe
from .caption import caption, win_text
from .phrases import colour, lesson_title, seat_names
from .results import cut_short_text
from .scenes import Look, position_scene, with_arrows, with_marks
from .screen import Keyboard, Picture, Screen
from .viewing import Viewing


async def board_screen(viewing: Viewing, keyboard: Callable[[Viewing], Keyboard]) -> Screen:
    match = viewing.snapshot.match
    if match.game.steps and not (viewing.in_play and viewing.serves(match.game.mover)):
        # Provisional steps are their mover's own business.
        viewing = replace(viewing, snapshot=replace(viewing.snapshot, match=with_game(match, steps=()), picked=None))
    return Screen(
        caption(viewing),
        keyboard(viewing),
        await board_picture(board_scene(viewing), match.variant, viewing.t),
        actor=viewing.stored.players[match.game.to_act] if viewing.in_play else None,
        turn=(viewing.stored.id, match.turn),
    )


async def board_picture(scene: Scene, variant: Variant, t: Language) -> Picture:
    return Picture(await in_thread(draw_board, scene), describe(scene, variant, t), scene)


async def warm_up() -> None:
    """Paint the default theme's artwork at the start, so that no player waits for it."""
    for variant in VARIANTS.values():
        await in_thread(draw_board, position_scene(Match.new(variant), Look(language())))
    await in_thread(paint_in_advance, THEMES[0])
    release_memory()  # Painting wood takes several times the memory that it keeps.


def board_scene(viewing: Viewing) -> Scene:
    t, snapshot, match = viewing.t, viewing.snapshot, viewing.snapshot.match
    game, names = match.game, viewing.plates or seat_names(viewing.stored, t)
    scene = position_scene(match, viewing.look, names, viewing.viewer)
    if viewing.in_play and viewing.serves(game.mover):
        scene = with_marks(scene, match, snapshot.picked)
    if lesson := viewing.stored.lesson:
        # It may be a match to 1 point, but only so as to have no cube.
        scene, match = replace(scene, title=lesson_title(match.variant, t)), replace(match, length=SINGLE_GAME)
    plays = [event for event, _, _ in snapshot.recap if isinstance(event, Played) and event.steps]
    if game.steps:
        scene = with_arrows(scene, game.mover, game.steps, "provisional")
    elif lesson and lesson.advice and viewing.in_play:
        scene = with_arrows(
            replace(scene, movable=frozenset(), landings=frozenset()), game.mover, lesson.advice.best, "hint"
        )
    elif plays:
        scene = with_arrows(scene, plays[-1].seat, plays[-1].steps, "played")
    return with_result(scene, match, names, t)


def with_result(scene: Scene, match: Match, names: tuple[str, str], t: Language) -> Scene:
    """With a banner, if the game is over."""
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
    return replace(scene, banner=banner, plain_banner=plain)
