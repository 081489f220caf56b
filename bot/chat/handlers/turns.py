"""The buttons at the board, and /move."""

import re

from bot.engine import Doubled, Passed, Phase, Refusal, Took
from bot.engine.turn import current_stage
from bot.play import keeper, places, turns
from bot.play.table import Table

from .. import tokens
from ..ask import Ask
from ..ports import Command
from ..screens.phrases import dice_text, step_label
from ..words import text_option


async def move(ask: Ask, command: Command) -> None:
    play = text_option(command, "play")
    table = await places.live_table(ask.club, ask.actor)
    if not play:
        raise Refusal("Give the play after the command, like this: /move 8/5 6/5")
    await _show(ask, await turns.typed_play(ask.club, ask.actor, table.id, table.match.turn, play), table.match.turn)


async def roll(ask: Ask, match_id: int, turn: int) -> None:
    await _show(ask, await turns.roll(ask.club, ask.actor, match_id, turn), turn)


async def double(ask: Ask, match_id: int, turn: int) -> None:
    await ask.show(await turns.use_cube(ask.club, ask.actor, match_id, turn, Doubled), ask.t.text("You double."))


async def take(ask: Ask, match_id: int, turn: int) -> None:
    await ask.show(await turns.use_cube(ask.club, ask.actor, match_id, turn, Took), ask.t.text("You take."))


async def drop(ask: Ask, match_id: int, turn: int) -> None:
    await ask.show(await turns.use_cube(ask.club, ask.actor, match_id, turn, Passed), ask.t.text("You pass."))


async def explain_double(ask: Ask, stake: int) -> None:
    text = ask.t.text(
        "A double raises the stake from {stake} to {doubled}. Take: play on, and only you may double next. "
        "Pass: give up this game for {stake}.",
        stake=stake,
        doubled=stake * 2,
    )
    await ask.note(text)


async def pick(ask: Ask, match_id: int, turn: int, source: int) -> None:
    table = await turns.pick(ask.club, ask.actor, match_id, turn, source)
    await ask.show(table, ask.t.text("Now choose where that checker goes."))


async def step(ask: Ask, match_id: int, turn: int, source: int, target: int) -> None:
    await _show(ask, await turns.step(ask.club, ask.actor, match_id, turn, source, target), turn)


async def whole_play(ask: Ask, match_id: int, turn: int, play: str) -> None:
    steps = [(int(source), int(target)) for source, target in re.findall(r"(\d+)-(\d+)", play)]
    if not steps:
        raise tokens.unknown_button()
    await _show(ask, await turns.whole_play(ask.club, ask.actor, match_id, turn, steps), turn)


async def undo(ask: Ask, match_id: int, turn: int, whole: int) -> None:
    await _show(ask, await turns.undo(ask.club, ask.actor, match_id, turn, whole=bool(whole)), turn)


async def done(ask: Ask, match_id: int, turn: int) -> None:
    await _show(ask, await turns.done(ask.club, ask.actor, match_id, turn), turn)


async def retry_computer(ask: Ask, match_id: int) -> None:
    await ask.show(await keeper.retry_computer(ask.club, ask.actor, match_id))


async def _show(ask: Ask, table: Table, turn: int) -> None:
    """The toast says where the turn stands, because in a busy group the picture can be seconds behind."""
    t, match, game = ask.t, table.match, table.match.game
    if match.turn != turn or game.phase is not Phase.MOVE or game.dice is None:
        ask.services.flood.forgive(ask.actor.id)
        return await ask.show(table, t.text("Your turn is played."))
    stage, made = current_stage(match), " ".join(map(step_label, game.steps))
    if not game.steps:
        return await ask.show(table, t.text("You have {dice} to play.", dice=dice_text(game.dice)))
    if match.tree.is_complete(stage):
        return await ask.show(table, t.text("{play}: press Done.", play=made))
    return await ask.show(
        table, t.text("{play}, with {dice} left to play.", play=made, dice="-".join(map(str, stage[1])))
    )
