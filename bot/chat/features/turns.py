"""The buttons of a turn, and /move.

Undo and Done are the first row, so they keep their places however many steps are left. Double, Take and Pass are on
the second, so that one tap too many on Done or Roll never lands on them.
"""

from bot.computer import Computer
from bot.engine import Beavered, Doubled, Passed, Phase, Refusal, Took, format_play
from bot.engine.errors import N_
from bot.engine.referee import current_stage
from bot.i18n.words import in_english
from bot.play.matches import computer_turns, finding, turns
from bot.play.matches.steps_word import read_steps, steps_word
from bot.play.matches.stored import Duty, StoredMatch
from bot.play.store import Store
from bot.presentation.phrases import dice_text, step_label
from bot.presentation.screen import Button, Keyboard, Tone
from bot.presentation.viewing import Viewing

from .. import tokens
from ..exchange import Exchange
from ..flood import FloodGuard
from ..move_buttons import MoveTokens, move_buttons
from ..options import text_option
from ..ports import Chat, Command
from ..registry import Option, button, command
from ..tokens import Verb
from ..whereabouts import match_here
from . import puzzle

# Each names the match, the turn, and the move.
ROLL = Verb("roll", "nn", on_board=True)
DOUBLE = Verb("double", "nn", on_board=True)
TAKE = Verb("take", "nn", on_board=True)
PASS = Verb("pass", "nn", on_board=True)
PICK = Verb("pick", "nnn", on_board=True)
STEP = Verb("step", "nnnn", on_board=True)
WHOLE = Verb("whole", "nnw", on_board=True)
UNDO = Verb("undo", "nnn", on_board=True)
FINISH = Verb("finish", "nnw", on_board=True)
"""Done, with the steps that its message shows."""
DONE = Verb("done", "nn", on_board=True)
"""Done without them. It is only on messages that are already posted."""
RETRY = Verb("retry", "n", on_board=True)
BEAVER = Verb("beaver", "nn", on_board=True)
HOLD = Verb("hold", "n", on_board=True)
STAKES = Verb("stakes", "n")
BEAVER_STAKES = Verb("beavers", "n")

_SUGGESTIONS = 25


def keyboard(viewing: Viewing, rows: int) -> Keyboard:
    """For the player who is to act, in at most this many rows."""
    t, match = viewing.t, viewing.snapshot.match
    turn, cube = (viewing.stored.id, match.turn), match.game.cube.value
    if match.game.phase is Phase.MOVE:
        return _moves(viewing, rows)
    if match.game.phase is Phase.ROLL:
        return (Button(t("Roll"), ROLL(*turn), Tone.MAIN),), (Button(t("cube|Double"), DOUBLE(*turn)),)
    take = Button(t("Take (play for {stake})", stake=cube * 2), TAKE(*turn), Tone.GOOD)
    drop = Button(t("Pass (lose {stake})", stake=cube), PASS(*turn), Tone.GRAVE)
    if match.game.phase is Phase.BEAVERED:
        return (Button(t("What is a beaver?"), BEAVER_STAKES(cube)),), (take, drop)
    asking = Button(t("What is a double?"), STAKES(cube))
    if not match.may_beaver:
        return (asking,), (take, drop)
    beaver = Button(t("Beaver (play for {stake})", stake=cube * 4), BEAVER(*turn))
    return (asking, Button(t("What is a beaver?"), BEAVER_STAKES(cube * 2))), (take, drop), (beaver,)


def hold_buttons(viewing: Viewing) -> tuple[Button, ...]:
    """For a player whose dice roll themselves although they could double. It never shows that it was pressed."""
    stored = viewing.stored
    seats = [seat for seat in (0, 1) if viewing.serves(seat) and stored.seats[seat].auto_roll]
    if any(stored.match.why_no_double(seat) is None for seat in seats):
        return (Button(viewing.t("Stop before my roll"), HOLD(stored.id)),)
    return ()


def retry_buttons(viewing: Viewing) -> tuple[Button, ...]:
    stored = viewing.stored
    return (Button(viewing.t("Try again"), RETRY(stored.id), Tone.MAIN),) if stored.duty is Duty.RETRY else ()


def _moves(viewing: Viewing, rows: int) -> Keyboard:
    match = viewing.snapshot.match
    turn = (viewing.stored.id, match.turn)
    carried = MoveTokens(
        step=lambda step: STEP(*turn, *step[:2]),
        pick=lambda source: PICK(*turn, source),
        whole=lambda steps: WHOLE(*turn, steps_word(steps)),
        undo=lambda whole: UNDO(*turn, whole),
        done=FINISH(*turn, steps_word(match.game.steps)),
    )
    return move_buttons(match, viewing.snapshot.picked, carried, viewing.t, rows, whole_turn=viewing.whole_turn)


async def suggestions(store: Store, player: str, chat: Chat, typed: str) -> list[str]:
    """Legal plays for completing /move."""
    for stored in (await finding.open_here(store, player, chat))[:1]:
        game = stored.match.game
        if stored.is_live and game.phase is Phase.MOVE and stored.players[game.mover] == player:
            plays = [format_play(play.steps) for play in stored.match.tree.plays]
            parts = in_english(typed).replace("-", "/").replace("→", "/").split()
            return [play for play in plays if all(part in play for part in parts)][:_SUGGESTIONS]
    return []


@command(
    "move",
    N_("Type a whole play"),
    Option("play", N_("Such as 8/5 6/5"), "play", required=True),
    order=30,
    help=N_("/move takes a typed play, and /resign gives up."),
)
async def move(exchange: Exchange, command: Command, *, store: Store, computer: Computer, flood: FloodGuard) -> None:
    play = text_option(command, "play")
    if await puzzle.answer_typed(exchange, store, computer, play):
        return
    stored = await match_here(exchange, store)
    if not play:
        raise Refusal("Give the play after the command, like this: /move 8/5 6/5")
    await _confirm(
        exchange,
        flood,
        await turns.typed_play(store, exchange.actor, stored.id, stored.match.turn, play),
        stored.match.turn,
    )


@button(ROLL)
async def roll(exchange: Exchange, match_id: int, turn: int, *, store: Store, flood: FloodGuard) -> None:
    await _confirm(exchange, flood, await turns.roll(store, exchange.actor, match_id, turn), turn)


@button(DOUBLE)
async def double(exchange: Exchange, match_id: int, turn: int, *, store: Store) -> None:
    await turns.use_cube(store, exchange.actor, match_id, turn, Doubled)
    await exchange.confirm(exchange.t.text("You double."))


@button(TAKE)
async def take(exchange: Exchange, match_id: int, turn: int, *, store: Store) -> None:
    await turns.use_cube(store, exchange.actor, match_id, turn, Took)
    await exchange.confirm(exchange.t.text("You take."))


@button(PASS)
async def drop(exchange: Exchange, match_id: int, turn: int, *, store: Store) -> None:
    await turns.use_cube(store, exchange.actor, match_id, turn, Passed)
    await exchange.confirm(exchange.t.text("You pass."))


@button(BEAVER)
async def beaver(exchange: Exchange, match_id: int, turn: int, *, store: Store) -> None:
    await turns.use_cube(store, exchange.actor, match_id, turn, Beavered)
    await exchange.confirm(exchange.t.text("You beaver."))


@button(HOLD)
async def hold_roll(exchange: Exchange, match_id: int, *, store: Store) -> None:
    await turns.hold_roll(store, exchange.actor, match_id)
    await exchange.note(exchange.t.text("I will stop before your next roll, so that you can double."))


@button(BEAVER_STAKES)
async def explain_beaver(exchange: Exchange, stake: int) -> None:
    text = exchange.t.text(
        "A beaver takes a double and redoubles at once, keeping the cube. The doubler then plays on for {doubled}, "
        "or passes and pays {stake}.",
        stake=stake,
        doubled=stake * 2,
    )
    await exchange.note(text)


@button(STAKES)
async def explain_double(exchange: Exchange, stake: int) -> None:
    text = exchange.t.text(
        "A double raises the stake from {stake} to {doubled}. Take: play on, and only you may double next. "
        "Pass: give up this game for {stake}.",
        stake=stake,
        doubled=stake * 2,
    )
    await exchange.note(text)


@button(PICK)
async def pick(exchange: Exchange, match_id: int, turn: int, source: int, *, store: Store) -> None:
    await turns.pick(store, exchange.actor, match_id, turn, source)
    await exchange.confirm(exchange.t.text("Now choose where that checker goes."))


@button(STEP)
async def step(
    exchange: Exchange, match_id: int, turn: int, source: int, target: int, *, store: Store, flood: FloodGuard
) -> None:
    await _confirm(exchange, flood, await turns.step(store, exchange.actor, match_id, turn, source, target), turn)


@button(WHOLE)
async def whole_play(
    exchange: Exchange, match_id: int, turn: int, play: str, *, store: Store, flood: FloodGuard
) -> None:
    steps = read_steps(play)
    if not steps:
        raise tokens.unknown_button()
    await _confirm(exchange, flood, await turns.whole_play(store, exchange.actor, match_id, turn, steps), turn)


@button(UNDO)
async def undo(exchange: Exchange, match_id: int, turn: int, whole: int, *, store: Store, flood: FloodGuard) -> None:
    await _confirm(exchange, flood, await turns.undo(store, exchange.actor, match_id, turn, whole=bool(whole)), turn)


@button(FINISH)
async def finish(exchange: Exchange, match_id: int, turn: int, play: str, *, store: Store, flood: FloodGuard) -> None:
    stored = await turns.done_in_chat(store, exchange.actor, match_id, turn, read_steps(play))
    await _confirm(exchange, flood, stored, turn)


@button(DONE)
async def done(exchange: Exchange, match_id: int, turn: int, *, store: Store, flood: FloodGuard) -> None:
    shown = await turns.steps_shown(store, exchange.actor, match_id, turn)
    await _confirm(exchange, flood, await turns.done_in_chat(store, exchange.actor, match_id, turn, shown), turn)


@button(RETRY)
async def retry_computer(exchange: Exchange, match_id: int, *, store: Store) -> None:
    await computer_turns.retry(store, exchange.actor, match_id)
    await exchange.confirm()


async def _confirm(exchange: Exchange, flood: FloodGuard, stored: StoredMatch, turn: int) -> None:
    """The toast says where the turn stands, because in a busy group the picture can be seconds behind."""
    t, match, game = exchange.t, stored.match, stored.match.game
    if stored.awaits_coach:
        flood.forgive(exchange.actor.id)
        return await exchange.confirm()
    if match.turn != turn or game.phase is not Phase.MOVE or game.dice is None:
        flood.forgive(exchange.actor.id)
        return await exchange.confirm(t.text("Your turn is played."))
    stage, made = current_stage(match), t.play(" ".join(map(step_label, game.steps)))
    if not game.steps:
        return await exchange.confirm(t.text("You have {dice} to play.", dice=dice_text(game.dice)))
    if match.tree.is_complete(stage):
        return await exchange.confirm(t.text("{play}: press Done.", play=made))
    return await exchange.confirm(
        t.text("{play}, with {dice} left to play.", play=made, dice="-".join(map(str, stage[1])))
    )
