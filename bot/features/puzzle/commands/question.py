"""Answering a puzzle by the ordinary buttons. They carry the steps made so far, so nothing is stored until Done."""

from collections.abc import Callable
from typing import NamedTuple

from bot.core.store import Store
from bot.engine import Match, Phase, Refusal
from bot.engine.explain import why_incomplete
from bot.engine.referee import current_stage
from bot.features.match.model.snapshot import steps_word
from bot.features.match.screens.board import board_picture
from bot.features.match.screens.move_buttons import MoveTokens, move_buttons
from bot.features.puzzle import model
from bot.features.puzzle.screens import cube_choices, question_scene, question_text
from bot.i18n.text import Text, lines
from bot.messaging.context import Context
from bot.messaging.screen import Button, Keyboard, Screen


class Question(NamedTuple):
    match: Match
    heading: Text
    try_token: Callable[[str, int], str]
    """From the steps, and the picked checker or 0."""
    answer_token: Callable[[str], str]
    last_row: tuple[Button, ...] = ()

    async def screen(self, ctx: Context, store: Store, steps: str = "", picked: int = 0) -> Screen:
        t, match = ctx.t, model.with_steps(self.match, steps)
        moving = match.game.phase is Phase.MOVE
        source = picked if moving and picked in {s.source for s in match.tree.next_steps(match.game.steps)} else None
        extras = (self.last_row,) if self.last_row else ()
        rows = self._moves(ctx, match, source, len(extras)) if moving else self._cube(ctx)
        picture = await board_picture(question_scene(match, await ctx.appearance(store), source), match.variant, t)
        return Screen(lines(self.heading, question_text(match, t, source)), rows + extras, picture, private=True)

    def ends_at(self, ctx: Context, steps: str) -> bool:
        """Whether these steps are the answer, because they are a whole play and the player has quick play."""
        match = model.with_steps(self.match, steps)
        quick = ctx.actor.profile.quick_play and bool(match.game.steps)
        return bool(quick) and match.tree.is_complete(current_stage(match))

    def _moves(self, ctx: Context, match: Match, picked: int | None, spare_rows: int) -> Keyboard:
        made = match.game.steps
        undone = made if picked is not None else made[:-1]
        tokens = MoveTokens(
            step=lambda step: self.try_token(steps_word((*made, step)), 0),
            pick=lambda source: self.try_token(steps_word(made), source),
            whole=lambda steps: self.try_token(steps_word(steps), 0),
            undo=lambda whole: self.try_token("" if whole else steps_word(undone), 0),
            done=self.answer_token(steps_word(made)),
        )
        return move_buttons(match, picked, tokens, ctx.t, ctx.platform.most_rows - spare_rows)

    def _cube(self, ctx: Context) -> Keyboard:
        return (tuple(Button(label, self.answer_token(word)) for label, word in cube_choices(self.match, ctx.t)),)


def require_whole(match: Match, word: str) -> None:
    """Done carries the steps of the keyboard that it is on, which may be a tap behind."""
    if match.game.phase is Phase.MOVE and not match.tree.is_complete(
        stage := current_stage(model.with_steps(match, word))
    ):
        raise Refusal(
            "{reason} If you have just played it, press Done again.", reason=why_incomplete(match.tree, stage)
        )
