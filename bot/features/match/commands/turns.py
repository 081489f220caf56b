"""Moving checkers in a chat, by buttons or with /move, and the buttons that explain the cube."""

from collections.abc import Awaitable, Callable

from bot.computer import Computer
from bot.core.hooks import Hook
from bot.core.people import Chat
from bot.core.store import Store
from bot.engine import Match, Phase, Refusal, format_play
from bot.engine.errors import N_
from bot.features.match.actions import queries, turns
from bot.features.match.model.snapshot import read_steps, steps_word
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.buttons import MoveTokens, move_buttons
from bot.features.match.screens.phrases import turn_toast
from bot.features.match.screens.scenes import ShownGame
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, lines
from bot.i18n.words import in_english
from bot.messaging import registry
from bot.messaging.context import Context, text_option
from bot.messaging.flood import FloodGuard
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, Option, button, command, play_suggesters
from bot.messaging.screen import Button, Keyboard

# Each names the match, the turn, and the move.
PICK = ButtonType("pick", "nnn", on_board=True)
STEP = ButtonType("step", "nnnn", on_board=True)
WHOLE = ButtonType("whole", "nnw", on_board=True)
UNDO = ButtonType("undo", "nnn", on_board=True)
FINISH = ButtonType("finish", "nnw", on_board=True)
"""Done, with the steps that its message shows."""
DONE = ButtonType("done", "nn", on_board=True)
"""Done without them. It is only on messages that are already posted."""
STAKES = ButtonType("stakes", "n")
BEAVER_STAKES = ButtonType("beavers", "n")

_SUGGESTIONS = 25

typed_play_takers = Hook[Callable[[Context, Store, Computer, str], Awaitable[bool]]]()
"""Each is shown the play of a /move first, and returns whether it was meant for something other than a match."""
refused_play_notes = Hook[Callable[[Context, Command, Store], Awaitable[Text]]]()
"""Each returns a line, or (), for under the reason why a /move was refused."""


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


def cube_help(match: Match, t: Language) -> Keyboard:
    """Return the row that explains a double or a beaver to the player who must answer it."""
    stake = match.game.cube.value
    if match.game.phase is Phase.BEAVERED:
        return ((Button(t("What is a beaver?"), BEAVER_STAKES(stake)),),)
    if match.game.phase is not Phase.DOUBLED:
        return ()
    beaver = [Button(t("What is a beaver?"), BEAVER_STAKES(2 * stake))] if match.may_beaver else []
    return ((Button(t("What is a double?"), STAKES(stake)), *beaver),)


def checker_buttons(shown_game: ShownGame, rows: int) -> Keyboard:
    """Return the mover's buttons, in at most this many rows."""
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
    for take in typed_play_takers:
        if await take(ctx, store, computer, play):
            return
    try:
        stored = await match_here(ctx, store)
        if not play:
            raise Refusal("Give the play after the command, like this: /move 8/5 6/5")
        played = await turns.typed_play(store, ctx.actor, stored.id, stored.match.turn, play)
    except Refusal as refusal:
        notes = [await note(ctx, command, store) for note in refused_play_notes]
        await ctx.note(lines(ctx.t.refusal(refusal), *filter(None, notes)))
    else:
        await _confirm(ctx, flood, played, stored.match.turn)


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


async def _confirm(ctx: Context, flood: FloodGuard, stored: StoredMatch, turn: int) -> None:
    if stored.awaits_coach or stored.match.turn != turn or stored.match.game.phase is not Phase.MOVE:
        flood.forgive(ctx.actor.id)
    await ctx.confirm(turn_toast(stored, turn, ctx.t))
