"""Finding the match that a command means, or saying where it is."""

from bot.computer import Computer
from bot.core.people import Chat
from bot.core.store import Store
from bot.engine import Beavered, Doubled, Passed, Phase, Refusal, Took, format_play
from bot.engine.errors import N_
from bot.engine.referee import current_stage
from bot.features.match.actions import computer_turns, queries, turns
from bot.features.match.model.snapshot import read_steps, steps_word
from bot.features.match.model.stored import StoredMatch, Timer
from bot.features.match.screens.move_buttons import MoveTokens, move_buttons
from bot.features.match.screens.phrases import dice_text, step_label
from bot.features.match.screens.shown_game import ShownGame
from bot.features.puzzle.commands import puzzle
from bot.i18n.text import Span, Style
from bot.i18n.words import in_english
from bot.messaging import registry
from bot.messaging.context import Context, text_option
from bot.messaging.flood import FloodGuard
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, Option, button, command, play_suggesters
from bot.messaging.screen import Button, Keyboard, Tone

# Each names the match, the turn, and the move.
ROLL = ButtonType("roll", "nn", on_board=True)
DOUBLE = ButtonType("double", "nn", on_board=True)
TAKE = ButtonType("take", "nn", on_board=True)
PASS = ButtonType("pass", "nn", on_board=True)
PICK = ButtonType("pick", "nnn", on_board=True)
STEP = ButtonType("step", "nnnn", on_board=True)
WHOLE = ButtonType("whole", "nnw", on_board=True)
UNDO = ButtonType("undo", "nnn", on_board=True)
FINISH = ButtonType("finish", "nnw", on_board=True)
"""Done, with the steps that its message shows."""
DONE = ButtonType("done", "nn", on_board=True)
"""Done without them. It is only on messages that are already posted."""
RETRY = ButtonType("retry", "n", on_board=True)
BEAVER = ButtonType("beaver", "nn", on_board=True)
HOLD = ButtonType("hold", "n", on_board=True)
STAKES = ButtonType("stakes", "n")
BEAVER_STAKES = ButtonType("beavers", "n")

_SUGGESTIONS = 25


async def match_here(ctx: Context, store: Store, *, may_wait: bool = False) -> StoredMatch:
    """The asker's match in progress in this chat, or if it `may_wait` their challenge too.

    The refusal points to a match of theirs in another of the community's chats, such as a thread.
    """
    found = await queries.open_in_community(store, ctx.actor.id, ctx.chat)
    stored = next((each for each in found if each.is_live or may_wait), None)
    if stored is None:
        raise Refusal("You have no match in progress here. Start one with /play.")
    if ctx.chat.private or stored.chat.is_same(ctx.chat):
        return stored
    if address := ctx.platform.address_of(stored.chat):
        raise Refusal("Your match is in {link}. Send this there.", link=Span(address, Style.LINK))
    raise Refusal("Your match is in another chat of this community. Send this there.")


def keyboard(shown_game: ShownGame, rows: int) -> Keyboard:
    """For the player who is to act, in at most this many rows."""
    t, match = shown_game.t, shown_game.snapshot.match
    turn, cube = (shown_game.stored.id, match.turn), match.game.cube.value
    if match.game.phase is Phase.MOVE:
        return _moves(shown_game, rows)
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


def hold_buttons(shown_game: ShownGame) -> tuple[Button, ...]:
    """For a player whose dice roll themselves although they could double. It never shows that it was pressed."""
    stored = shown_game.stored
    seats = [seat for seat in (0, 1) if shown_game.serves(seat) and stored.seats[seat].auto_roll]
    if any(stored.match.why_no_double(seat) is None for seat in seats):
        return (Button(shown_game.t("Stop before my roll"), HOLD(stored.id)),)
    return ()


def retry_buttons(shown_game: ShownGame) -> tuple[Button, ...]:
    stored = shown_game.stored
    return (Button(shown_game.t("Try again"), RETRY(stored.id), Tone.MAIN),) if stored.timer is Timer.RETRY else ()


def _moves(shown_game: ShownGame, rows: int) -> Keyboard:
    match = shown_game.snapshot.match
    turn = (shown_game.stored.id, match.turn)
    carried = MoveTokens(
        step=lambda step: STEP(*turn, *step[:2]),
        pick=lambda source: PICK(*turn, source),
        whole=lambda steps: WHOLE(*turn, steps_word(steps)),
        undo=lambda whole: UNDO(*turn, whole),
        done=FINISH(*turn, steps_word(match.game.steps)),
    )
    return move_buttons(
        match, shown_game.snapshot.picked, carried, shown_game.t, rows, whole_turn=shown_game.whole_turn
    )


@play_suggesters.add()
async def suggestions(player: str, chat: Chat, typed: str, *, store: Store) -> list[str]:
    """Legal plays for completing /move."""
    for stored in (await queries.open_here(store, player, chat))[:1]:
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
async def move(ctx: Context, command: Command, *, store: Store, computer: Computer, flood: FloodGuard) -> None:
    play = text_option(command, "play")
    if await puzzle.answer_typed(ctx, store, computer, play):
        return
    stored = await match_here(ctx, store)
    if not play:
        raise Refusal("Give the play after the command, like this: /move 8/5 6/5")
    await _confirm(
        ctx,
        flood,
        await turns.typed_play(store, ctx.actor, stored.id, stored.match.turn, play),
        stored.match.turn,
    )


@button(ROLL)
async def roll(ctx: Context, match_id: int, turn: int, *, store: Store, flood: FloodGuard) -> None:
    await _confirm(ctx, flood, await turns.roll(store, ctx.actor, match_id, turn), turn)


@button(DOUBLE)
async def double(ctx: Context, match_id: int, turn: int, *, store: Store) -> None:
    await turns.use_cube(store, ctx.actor, match_id, turn, Doubled)
    await ctx.confirm(ctx.t.text("You double."))


@button(TAKE)
async def take(ctx: Context, match_id: int, turn: int, *, store: Store) -> None:
    await turns.use_cube(store, ctx.actor, match_id, turn, Took)
    await ctx.confirm(ctx.t.text("You take."))


@button(PASS)
async def drop(ctx: Context, match_id: int, turn: int, *, store: Store) -> None:
    await turns.use_cube(store, ctx.actor, match_id, turn, Passed)
    await ctx.confirm(ctx.t.text("You pass."))


@button(BEAVER)
async def beaver(ctx: Context, match_id: int, turn: int, *, store: Store) -> None:
    await turns.use_cube(store, ctx.actor, match_id, turn, Beavered)
    await ctx.confirm(ctx.t.text("You beaver."))


@button(HOLD)
async def hold_roll(ctx: Context, match_id: int, *, store: Store) -> None:
    await turns.hold_roll(store, ctx.actor, match_id)
    await ctx.note(ctx.t.text("I will stop before your next roll, so that you can double."))


@button(BEAVER_STAKES)
async def explain_beaver(ctx: Context, stake: int) -> None:
    text = ctx.t.text(
        "A beaver takes a double and redoubles at once, keeping the cube. The doubler then plays on for {doubled}, "
        "or passes and pays {stake}.",
        stake=stake,
        doubled=stake * 2,
    )
    await ctx.note(text)


@button(STAKES)
async def explain_double(ctx: Context, stake: int) -> None:
    text = ctx.t.text(
        "A double raises the stake from {stake} to {doubled}. Take: play on, and only you may double next. "
        "Pass: give up this game for {stake}.",
        stake=stake,
        doubled=stake * 2,
    )
    await ctx.note(text)


@button(PICK)
async def pick(ctx: Context, match_id: int, turn: int, source: int, *, store: Store) -> None:
    await turns.pick(store, ctx.actor, match_id, turn, source)
    await ctx.confirm(ctx.t.text("Now choose where that checker goes."))


@button(STEP)
async def step(
    ctx: Context, match_id: int, turn: int, source: int, target: int, *, store: Store, flood: FloodGuard
) -> None:
    await _confirm(ctx, flood, await turns.step(store, ctx.actor, match_id, turn, source, target), turn)


@button(WHOLE)
async def whole_play(ctx: Context, match_id: int, turn: int, play: str, *, store: Store, flood: FloodGuard) -> None:
    steps = read_steps(play)
    if not steps:
        raise registry.unknown_button()
    await _confirm(ctx, flood, await turns.whole_play(store, ctx.actor, match_id, turn, steps), turn)


@button(UNDO)
async def undo(ctx: Context, match_id: int, turn: int, whole: int, *, store: Store, flood: FloodGuard) -> None:
    await _confirm(ctx, flood, await turns.undo(store, ctx.actor, match_id, turn, whole=bool(whole)), turn)


@button(FINISH)
async def finish(ctx: Context, match_id: int, turn: int, play: str, *, store: Store, flood: FloodGuard) -> None:
    stored = await turns.done_in_chat(store, ctx.actor, match_id, turn, read_steps(play))
    await _confirm(ctx, flood, stored, turn)


@button(DONE)
async def done(ctx: Context, match_id: int, turn: int, *, store: Store, flood: FloodGuard) -> None:
    shown = await turns.steps_shown(store, ctx.actor, match_id, turn)
    await _confirm(ctx, flood, await turns.done_in_chat(store, ctx.actor, match_id, turn, shown), turn)


@button(RETRY)
async def retry_computer(ctx: Context, match_id: int, *, store: Store) -> None:
    await computer_turns.retry(store, ctx.actor, match_id)
    await ctx.confirm()


async def _confirm(ctx: Context, flood: FloodGuard, stored: StoredMatch, turn: int) -> None:
    """The toast says where the turn stands, because in a busy group the picture can be seconds behind."""
    t, match, game = ctx.t, stored.match, stored.match.game
    if stored.awaits_coach:
        flood.forgive(ctx.actor.id)
        return await ctx.confirm()
    if match.turn != turn or game.phase is not Phase.MOVE or game.dice is None:
        flood.forgive(ctx.actor.id)
        return await ctx.confirm(t.text("Your turn is played."))
    stage, made = current_stage(match), t.play(" ".join(map(step_label, game.steps)))
    if not game.steps:
        return await ctx.confirm(t.text("You have {dice} to play.", dice=dice_text(game.dice)))
    if match.tree.is_complete(stage):
        return await ctx.confirm(t.text("{play}: press Done.", play=made))
    return await ctx.confirm(t.text("{play}, with {dice} left to play.", play=made, dice="-".join(map(str, stage[1]))))
