"""/hint."""

from bot.computer import Chances, Computer, Hint
from bot.engine import BACKGAMMON, Match, Phase, Played, Refusal, Variant, format_play
from bot.engine.errors import N_
from bot.engine.referee import with_game
from bot.formats import read_position
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines
from bot.play.matches import hints
from bot.play.store import Store
from bot.presentation.board import board_picture
from bot.presentation.phrases import dice_text
from bot.presentation.review import action_text
from bot.presentation.scenes import position_scene, with_arrows
from bot.presentation.screen import Screen

from ..exchange import Exchange
from ..menus import GAME
from ..options import hint_options
from ..ports import Command
from ..registry import Option, command


@command(
    "hint",
    N_("The best plays"),
    GAME,
    Option("position", N_("Position text, an XGID or a GNU ID")),
    Option("dice", N_("The roll, such as 31")),
    order=100,
    help=N_("/hint and /review coach you, and /export gives a match as a file."),
)
async def hint(exchange: Exchange, command: Command, *, store: Store, computer: Computer) -> None:
    t = exchange.t
    variant, position, dice = hint_options(command)
    if position:
        match = read_position(variant or BACKGAMMON, position, dice)
        found = await hints.games_at(store, exchange.actor, match)
    elif dice:
        raise Refusal("Give a position with those dice, or send /hint alone for your own game.")
    else:
        found = [await hints.own_game(store, exchange.actor, variant)]
        match = with_game(found[0].match, steps=())
    if refusal := await computer.unavailable(match.variant):
        raise refusal
    advice = await computer.hint(match)
    for stored in found:
        await hints.mark_hinted(store, stored.id)

    scene = position_scene(match, await exchange.look(store), viewer=match.game.to_act)
    if isinstance(advice.best, Played):
        scene = with_arrows(scene, advice.best.seat, advice.best.steps, "hint")
    text = lines(
        *_advice(match, advice, t), *(["", t("A win in this match no longer counts for the tables.")] if found else [])
    )
    await exchange.post(Screen(text, picture=await board_picture(scene, match.variant, t), private=True))


def _advice(match: Match, advice: Hint, t: Language) -> list[Text]:
    if match.game.phase is Phase.MOVE and match.game.dice:
        best = advice.plays[0].prospects.equity
        told = [joined(bold(t("Best plays for {dice}", dice=dice_text(match.game.dice))))]
        for place, (play, prospects) in enumerate(advice.plays, 1):
            equity = f"{prospects.equity:+.3f}" + (f" ({prospects.equity - best:+.3f})" if place > 1 else "")
            words = bold(format_play(play.steps) or t("no move"))
            told.append(joined(f"{place}.", words, equity, "·", _chances(match.variant, prospects.chances, t)))
        return told
    told = [joined(bold(t("Best: {action}", action=action_text(advice.best, t))))]
    if cube := advice.cube:
        told += [
            t.text("The doubler's equity:"),
            t.text("No double: {equity}", equity=f"{cube.no_double:+.3f}"),
            t.text("Double, take: {equity}", equity=f"{cube.double_take:+.3f}"),
            t.text("Double, pass: {equity}", equity=f"{cube.double_pass:+.3f}"),
        ]
    equity = f"{advice.prospects.equity:+.3f}"
    chances = _chances(match.variant, advice.prospects.chances, t)
    return [*told, t.text("The player to roll: {equity} · {chances}", equity=equity, chances=chances)]


def _chances(variant: Variant, chances: Chances, t: Language) -> str:
    told = t("wins {chance}", chance=f"{chances.win:.1%}")
    if name := variant.scoring.names.get(2):
        told += f", {t(name)} {chances.win_double:.1%}"
    return told + (", " + t("draws {chance}", chance=f"{chances.draw:.1%}") if chances.draw >= 0.001 else "")
