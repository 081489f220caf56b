"""/learn: a guided first game, and the coach's buttons under its board."""

from bot.computer import Computer
from bot.engine import VARIANTS, Refusal, Variant
from bot.engine.errors import N_
from bot.i18n.text import bold, joined, lines
from bot.play.lobby import challenges
from bot.play.lobby.seating import AlreadyPlaying
from bot.play.matches import coaching, turns
from bot.play.matches.lesson import Check
from bot.play.matches.steps_word import read_steps, steps_word
from bot.play.store import Store
from bot.presentation.phrases import in_rows
from bot.presentation.screen import Button, Keyboard, Screen, Tone
from bot.presentation.viewing import Viewing

from .. import tokens
from ..exchange import Exchange
from ..menus import GAME
from ..options import game_option
from ..ports import Command
from ..registry import button, command
from ..tokens import Verb
from . import play

LEARN = Verb("learn", "wn", owned=True)
"""The game, and the match against the computer that is given up for it, or 0."""
HINT = Verb("coach", "nn", on_board=True)
TAKE_BACK = Verb("take-back", "nn", on_board=True)
INSIST = Verb("insist", "nnw", on_board=True)
"""Play it anyway, with the play that its message shows."""
ANYWAY = Verb("anyway", "nn", on_board=True)
"""The same without the play. It is only on messages that are already posted."""


@command(
    "learn",
    N_("A guided first game"),
    GAME,
    order=5,
    help=N_("/learn guides you through a first game."),
)
async def learn(exchange: Exchange, command: Command, *, store: Store, computer: Computer) -> None:
    if variant := game_option(command):
        await _begin(exchange, store, computer, variant)
    else:
        await open_menu(exchange)


async def open_menu(exchange: Exchange) -> None:
    t = exchange.t
    text = lines(
        bold(t("🎓 Which game would you like to learn?")),
        t("You play the computer, unrated, and I explain each rule when it first matters."),
        "",
        *(joined(bold(f"{t(variant.title)}:"), t(variant.summary)) for variant in VARIANTS.values()),
    )
    buttons = [learn_button(exchange, variant, t(variant.title)) for variant in VARIANTS.values()]
    await exchange.post(Screen(text, in_rows(buttons, 2), private=True))


def learn_button(exchange: Exchange, variant: Variant, label: str) -> Button:
    return Button(label, LEARN(exchange.actor.id, variant.name, 0))


@button(LEARN)
async def choose(exchange: Exchange, game: str, giving_up: int, *, store: Store, computer: Computer) -> None:
    await _begin(exchange, store, computer, VARIANTS[tokens.one_of(game, VARIANTS)], giving_up)


async def _begin(exchange: Exchange, store: Store, computer: Computer, variant: Variant, giving_up: int = 0) -> None:
    if refusal := await computer.unavailable(variant):
        raise refusal
    try:
        await challenges.learn(store, exchange.actor, variant, giving_up or None)
    except AlreadyPlaying as playing:
        old = playing.stored
        if not old.level:
            raise
        if old.lesson and old.match.variant is variant and play.has_just_begun(old, store):
            raise Refusal("That game has already started. Its board is here.") from None
        anew = LEARN(exchange.actor.id, variant.name, old.id)
        return await exchange.post(await play.go_on_or_give_up(exchange, old, anew, store))
    if giving_up:
        await exchange.update(Screen(exchange.t.text("The new game has started.")))
    return await exchange.confirm()


def doubt_keyboard(viewing: Viewing) -> Keyboard:
    """In place of the moves. The one that takes Done's place is the one that loses nothing."""
    t, stored = viewing.t, viewing.stored
    if not (stored.lesson and stored.lesson.check is Check.DOUBTED):
        return ()
    turn = stored.id, stored.match.turn
    anyway = Button(t("Play it anyway"), INSIST(*turn, steps_word(stored.match.game.steps)))
    return (Button(t("Take it back"), TAKE_BACK(*turn), Tone.MAIN),), (anyway,)


def buttons(viewing: Viewing) -> tuple[Button, ...]:
    stored = viewing.stored
    if stored.lesson and stored.lesson.check is None and not stored.awaits_computer:
        return (Button(f"💡 {viewing.t('Hint')}", HINT(stored.id, stored.match.turn)),)
    return ()


@button(HINT)
async def show_hint(exchange: Exchange, match_id: int, turn: int, *, store: Store, computer: Computer) -> None:
    await coaching.hint(store, computer, exchange.actor, match_id, turn)
    await exchange.confirm()


@button(TAKE_BACK)
async def take_back(exchange: Exchange, match_id: int, turn: int, *, store: Store) -> None:
    await coaching.take_back(store, exchange.actor, match_id, turn)
    await exchange.confirm()


@button(INSIST)
async def insist(exchange: Exchange, match_id: int, turn: int, play: str, *, store: Store) -> None:
    await coaching.play_anyway(store, exchange.actor, match_id, turn, read_steps(play))
    await exchange.confirm(exchange.t.text("Your turn is played."))


@button(ANYWAY)
async def play_anyway(exchange: Exchange, match_id: int, turn: int, *, store: Store) -> None:
    shown = await turns.steps_shown(store, exchange.actor, match_id, turn)
    await coaching.play_anyway(store, exchange.actor, match_id, turn, shown)
    await exchange.confirm(exchange.t.text("Your turn is played."))
