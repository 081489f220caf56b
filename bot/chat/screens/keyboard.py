"""The buttons under a board.

Undo and Done are the first row, so they keep their places however many steps are left. Double, Take and Pass are on
the second, so that one tap too many on Done or Roll never lands on them.
"""

import math

from bot.engine import Phase, Step
from bot.engine.position import point_name
from bot.engine.turn import current_stage
from bot.play.pace import Due
from bot.play.table import Status
from bot.play.turns import WHOLE_PLAYS

from .. import tokens
from ..screen import Button, Rows, Tone
from .phrases import in_rows, step_label
from .viewing import Viewing

_WIDEST = 5
_COMFORTABLE = 4
_HALF_ROW_LETTERS = 16


def keyboard(viewing: Viewing) -> Rows:
    t, table, match = viewing.t, viewing.table, viewing.board.match
    if table.row.status == Status.FINISHED and match.is_over:
        rematch = Button(t("Rematch"), tokens.REMATCH(table.id), Tone.MAIN)
        return ((rematch, Button(t("Review"), tokens.REVIEW(table.id))),)
    if not viewing.in_play:
        return ()
    extras = _extras(viewing)
    last_row = (extras,) if extras else ()
    if table.awaits_computer or not viewing.serves(match.game.to_act):
        return last_row
    turn, cube = (table.id, match.turn), match.game.cube.value
    if match.game.phase is Phase.MOVE:
        return (*_moves(viewing, viewing.platform.most_rows - 1 - len(last_row)), *last_row)
    if match.game.phase is Phase.ROLL:
        roll = Button(t("Roll"), tokens.ROLL(*turn), Tone.MAIN, gesture="roll")
        return ((roll,), (Button(t("Double"), tokens.DOUBLE(*turn)),), *last_row)
    take = Button(t("Take (play for {stake})", stake=cube * 2), tokens.TAKE(*turn), Tone.GOOD)
    drop = Button(t("Pass (lose {stake})", stake=cube), tokens.PASS(*turn), Tone.GRAVE)
    return ((Button(t("What is a double?"), tokens.STAKES(cube)),), (take, drop), *last_row)


def _moves(viewing: Viewing, rows: int) -> Rows:
    t, match, picked = viewing.t, viewing.board.match, viewing.board.picked
    turn, made, tree = (viewing.table.id, match.turn), match.game.steps, match.tree
    live = viewing.platform.live_board
    whole = len(tree.plays) <= WHOLE_PLAYS and not live
    complete = tree.is_complete(current_stage(match))
    controls = (
        Button(t("Undo"), tokens.UNDO(*turn, whole), enabled=bool(made) or picked is not None, gesture="undo"),
        Button(t("Done"), tokens.DONE(*turn), Tone.GOOD if complete else Tone.PLAIN, complete, gesture="done"),
    )
    if whole:
        plays = [
            Button(
                " ".join(map(step_label, play.steps)),
                tokens.WHOLE(*turn, ".".join(f"{step.source}-{step.target}" for step in play.steps)),
                Tone.MAIN if play.steps == made else Tone.PLAIN,
            )
            for play in tree.plays
        ]
        one_each = len(plays) <= rows and max(len(play.label) for play in plays) > _HALF_ROW_LETTERS
        return (controls, *in_rows(plays, 1 if one_each else 2))

    steps = [step for step in tree.next_steps(made) if picked in (None, step.source)]
    if live or len(steps) <= rows * _WIDEST:
        buttons = [_step_button(turn, step) for step in steps]
    else:
        sources = dict.fromkeys(step.source for step in steps)
        buttons = [Button(f"{point_name(source)} …", tokens.PICK(*turn, source)) for source in sources]
    needed = math.ceil(len(buttons) / _COMFORTABLE) or 1
    width = math.ceil(len(buttons) / (needed if live else min(needed, rows)))
    return (controls, *in_rows(buttons, width or 1))


def _step_button(turn: tuple[int, int], step: Step) -> Button:
    return Button(step_label(step), tokens.STEP(*turn, *step[:2]), gesture="step", step=(step.source, step.target))


def _extras(viewing: Viewing) -> tuple[Button, ...]:
    t, table, match = viewing.t, viewing.table, viewing.board.match
    turn, offer = (table.id, match.turn), match.game.offer
    buttons = []
    if offer and viewing.serves(1 - offer.seat):
        buttons.append(Button(t("Accept resignation"), tokens.ANSWER(*turn, offer.seat, True), Tone.GOOD))
        buttons.append(Button(t("Play on"), tokens.ANSWER(*turn, offer.seat, False)))
    if table.row.due == Due.FORFEIT and viewing.serves(1 - match.game.to_act):
        buttons.append(Button(t("Claim the match"), tokens.CLAIM(*turn), Tone.GRAVE))
    if table.row.due == Due.RETRY:
        buttons.append(Button(t("Try again"), tokens.RETRY(table.id), Tone.MAIN))
    # A group's allowance makes its boards lag, which private chats escape.
    if viewing.viewer is None and viewing.platform.allowance(viewing.chat) and not buttons:
        buttons.append(Button(t("Continue in DMs"), tokens.GO_PRIVATE(table.id)))
    return tuple(buttons)
