"""/play, /invite and /join."""

from bot.computer import Computer, Level
from bot.delivery.ports import Platforms
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.i18n.text import bold, lines
from bot.play.lobby import challenges, invitations
from bot.play.lobby.challenges import Invitee
from bot.play.lobby.terms import Terms, last_terms
from bot.play.people import tidy_name
from bot.play.store import Store
from bot.presentation.phrases import LEVELS, PACE_LABELS, terms_text
from bot.presentation.screen import Button, Keyboard, Screen, Tone

from .. import tokens
from ..exchange import Exchange
from ..menus import GAME
from ..options import play_options, text_option
from ..ports import Command
from ..registry import Option, button, command
from ..tokens import Verb
from .challenge import invitation_text, read_terms, terms_buttons, terms_fields

MENU = Verb("menu", "wnw", owned=True)
BEGIN = Verb("begin", "wnww", owned=True)

_INVITE, _QUEUE = "invite", "queue"
_OPTIONS = (
    Option("opponent", N_("Whom to challenge"), "person"),
    GAME,
    Option("length", N_("Points to play to; leave it out for a single game"), "number"),
    Option("level", N_("Play the computer at this level"), choices=LEVELS),
    Option("pace", N_("Time for a turn"), choices=PACE_LABELS),
)


@command(
    "play",
    N_("Challenge someone, or play the computer"),
    *_OPTIONS,
    order=10,
    help=N_("/play challenges someone here, or with a level plays the computer."),
)
@command(
    "invite",
    N_("Invite anyone to play by private chat"),
    *_OPTIONS,
    order=15,
    online=True,
    help=N_("/invite and /join pair you with anyone, by private chat."),
)
async def play(exchange: Exchange, command: Command, *, store: Store, computer: Computer, platforms: Platforms) -> None:
    options = play_options(command, await last_terms(store, exchange.chat))
    other, level = command.other, options.level
    invitee = Invitee(options.username.lower(), options.username) if options.username else None
    if other and other.is_us:
        # Naming the bot is asking for the computer.
        level = level or "medium"
    elif (other and (other.is_bot or other.anonymous)) or (invitee and invitee.key.endswith("bot")):
        # A bare username cannot be looked up, but Telegram keeps those that end in "bot" for bots.
        raise Refusal("Only a person can be challenged. To play the computer, name a level: easy, medium or hard.")
    elif other:
        invitee = Invitee(other.id, tidy_name(other.name))
    if invitee and level:
        raise Refusal("Name either an opponent or a level of the computer, not both.")
    if invitee:
        challenges.require_other(exchange.actor, invitee)

    if level:
        await _play_computer(exchange, options.terms, level, store, computer)
    elif command.name == "invite" or (invitee and exchange.chat.private):
        await _invite(exchange, options.terms, store, platforms)
    elif exchange.chat.private:
        await exchange.post(_menu(exchange, options.terms))
    else:
        await challenges.challenge(store, exchange.actor, options.terms, invitee)
        await exchange.confirm()


@command(
    "join",
    N_("Take up an invitation, or find an opponent"),
    Option("code", N_("The invitation's code")),
    order=16,
    online=True,
)
async def join(exchange: Exchange, command: Command, *, store: Store) -> None:
    if code := text_option(command, "code"):
        await join_by_code(exchange, code.removeprefix("/join"), store)
    else:
        await _queue(exchange, await last_terms(store, exchange.chat), store)


async def join_by_code(exchange: Exchange, code: str, store: Store) -> None:
    invitation, word = await invitations.find(store, exchange.actor, code)
    await invitations.join(store, exchange.actor, invitation.id, await exchange.private_chat(), word)
    await _point_to_private(exchange)


async def open_menu(exchange: Exchange, store: Store) -> None:
    await exchange.post(_menu(exchange, await last_terms(store, exchange.chat)))


@button(MENU)
async def change_menu(exchange: Exchange, variant: str, length: int, pace: str) -> None:
    await exchange.update(_menu(exchange, read_terms(variant, length, pace)))


@button(BEGIN)
async def begin(
    exchange: Exchange,
    variant: str,
    length: int,
    pace: str,
    against: str,
    *,
    store: Store,
    computer: Computer,
    platforms: Platforms,
) -> None:
    terms = read_terms(variant, length, pace)
    if against == _QUEUE:
        await _queue(exchange, terms, store)
    elif against != _INVITE:
        await _play_computer(exchange, terms, tokens.one_of(against, LEVELS), store, computer)
    elif exchange.chat.private:
        await _invite(exchange, terms, store, platforms)
    else:
        await challenges.challenge(store, exchange.actor, terms, None)
        await exchange.confirm()


async def _play_computer(exchange: Exchange, terms: Terms, level: str, store: Store, computer: Computer) -> None:
    if refusal := await computer.unavailable(terms.variant):
        raise refusal
    await challenges.play_computer(store, exchange.actor, terms, Level(level))
    await exchange.confirm()


async def _invite(exchange: Exchange, terms: Terms, store: Store, platforms: Platforms) -> None:
    stored = await invitations.invite(store, exchange.actor, terms, await exchange.private_chat())
    if not exchange.chat.private:
        await exchange.post(Screen(invitation_text(stored, platforms, exchange.t), private=True))
    await exchange.confirm()


async def _queue(exchange: Exchange, terms: Terms, store: Store) -> None:
    await invitations.join_queue(store, exchange.actor, terms, await exchange.private_chat())
    await _point_to_private(exchange)


async def _point_to_private(exchange: Exchange) -> None:
    if not exchange.chat.private:
        await exchange.note(exchange.t.text("See our private chat."))
    await exchange.confirm()


def _menu(exchange: Exchange, terms: Terms) -> Screen:
    t, me = exchange.t, exchange.actor.id

    def starts(label: str, against: str, tone: Tone = Tone.PLAIN) -> Button:
        return Button(label, BEGIN(me, *terms_fields(terms), against), tone)

    rows: Keyboard = (
        terms_buttons(terms, t, lambda changed: MENU(me, *terms_fields(changed))),
        tuple(starts(f"🤖 {t(label)}", level, Tone.MAIN) for level, label in LEVELS.items()),
    )
    if not exchange.chat.private:
        rows += ((starts(t("Challenge anyone here"), _INVITE),),)
    elif exchange.platform.start_link(""):
        rows += ((starts(t("Invite a friend"), _INVITE), starts(t("Find an opponent"), _QUEUE)),)
    text = lines(bold(terms_text(terms, t)), t("Change the terms with the first row, then choose an opponent."))
    return Screen(text, rows, private=True)
