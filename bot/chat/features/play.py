"""/play, /invite and /join."""

from bot.computer import Computer, Level
from bot.delivery.ports import Platforms
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.i18n.text import bold, joined, lines
from bot.play.lobby import challenges, invitations
from bot.play.lobby.challenges import Invitee
from bot.play.lobby.seating import AlreadyPlaying
from bot.play.lobby.terms import Terms, last_terms
from bot.play.matches.stored import StoredMatch
from bot.play.people import tidy_name
from bot.play.store import Store
from bot.presentation.phrases import LEVELS, PACE_LABELS, match_terms_text, seat_names, terms_text
from bot.presentation.screen import Button, Keyboard, Screen, Tone

from .. import tokens
from ..exchange import Exchange
from ..menus import GAME
from ..options import play_options, terms_named, text_option
from ..ports import Command
from ..registry import Option, button, command
from ..terms import PACE_NAMES, read_terms, require_prompt, terms_buttons, terms_fields
from ..tokens import Verb
from . import endings, games
from .invitation import invitation_text

MENU = Verb("menu", "wnw", owned=True)
BEGIN = Verb("begin", "wnww", owned=True)
ANEW = Verb("anew", "nwnww", owned=True)
"""Names the match against the computer that is given up for the new one."""

_INVITE, _QUEUE = "invite", "queue"
_DOUBLE_TAP_SECONDS = 10
_OFFERS = 4
_OPTIONS = (
    Option("opponent", N_("Whom to challenge"), "person"),
    GAME,
    Option("length", N_("Points to play to, single, or money")),
    Option("level", N_("Play the computer at this level"), choices=LEVELS),
    Option("pace", N_("Time for a turn"), choices=PACE_LABELS),
    Option("rated", N_("Whether it counts for the ratings"), "flag"),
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

    terms = options.terms
    if not options.pace_is_given and (level or not platforms.is_prompt(exchange.chat)):
        terms = terms.without_clock()
    if command.name == "play" or level:
        require_prompt(terms, exchange.chat, platforms)

    if level:
        await _play_computer(exchange, terms, level, store, computer)
    elif command.name == "invite" or (invitee and exchange.chat.private):
        await _invite(exchange, terms, store, platforms, invitee)
    elif exchange.chat.private:
        await exchange.post(_menu(exchange, terms, platforms))
    else:
        await challenges.challenge(store, exchange.actor, terms, invitee)
        await exchange.confirm()


@command(
    "join",
    N_("Take up an invitation, or find an opponent"),
    Option("code", N_("The invitation's code")),
    order=16,
    online=True,
)
async def join(exchange: Exchange, command: Command, *, store: Store) -> None:
    text, last = text_option(command, "code"), await last_terms(store, exchange.chat)
    if terms := terms_named(text, last):
        await _queue(exchange, terms, store)
    else:
        await join_by_code(exchange, text.removeprefix("/join"), store)


async def join_by_code(exchange: Exchange, code: str, store: Store) -> None:
    invitation, word = await invitations.find(store, exchange.actor, code)
    await invitations.join(store, exchange.actor, invitation.id, await exchange.private_chat(), word)
    await _point_to_private(exchange)


async def open_menu(exchange: Exchange, store: Store, platforms: Platforms) -> None:
    await exchange.post(_menu(exchange, await last_terms(store, exchange.chat), platforms))


@button(MENU)
async def change_menu(exchange: Exchange, variant: str, length: int, pace: str, *, platforms: Platforms) -> None:
    await exchange.update(_menu(exchange, read_terms(variant, length, pace), platforms))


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
    require_prompt(terms, exchange.chat, platforms)
    if against == _QUEUE:
        await _queue(exchange, terms, store)
    elif against != _INVITE:
        await _play_computer(exchange, terms, tokens.one_of(against, LEVELS), store, computer)
    elif exchange.chat.private:
        await invitations.invite(store, exchange.actor, terms, exchange.chat, None, by_button=True)
        await exchange.confirm()
    else:
        await challenges.challenge(store, exchange.actor, terms, None)
        await exchange.confirm()


@button(ANEW)
async def begin_anew(
    exchange: Exchange,
    match_id: int,
    variant: str,
    length: int,
    pace: str,
    level: str,
    *,
    store: Store,
    computer: Computer,
) -> None:
    terms, level = read_terms(variant, length, pace), tokens.one_of(level, LEVELS)
    await _play_computer(exchange, terms, level, store, computer, giving_up=match_id)


async def _play_computer(
    exchange: Exchange, terms: Terms, level: str, store: Store, computer: Computer, giving_up: int | None = None
) -> None:
    if refusal := await computer.unavailable(terms.variant):
        raise refusal
    try:
        await challenges.play_computer(store, exchange.actor, terms, Level(level), giving_up)
    except AlreadyPlaying as playing:
        old = playing.stored
        if not old.level:
            raise
        if (Terms.of(old), old.level) == (terms, level) and has_just_begun(old, store):
            raise Refusal("That game has already started. Its board is here.") from None
        anew = ANEW(exchange.actor.id, old.id, *terms_fields(terms), level)
        return await exchange.post(await go_on_or_give_up(exchange, old, anew, store))
    if giving_up:
        await exchange.update(Screen(exchange.t.text("The new game has started.")))
    return await exchange.confirm()


def has_just_begun(stored: StoredMatch, store: Store) -> bool:
    return store.uptime.now() - stored.created_at < _DOUBLE_TAP_SECONDS and not stored.seats[0].has_moved


async def go_on_or_give_up(exchange: Exchange, old: StoredMatch, anew_token: str, store: Store) -> Screen:
    t, me = exchange.t, exchange.actor.id
    text = lines(
        t.text(
            "You are still playing {opponent} here: {terms}, {score}.",
            opponent=seat_names(old, t)[1],
            terms=match_terms_text(old, t),
            score=" : ".join(map(str, old.match.score)),
        ),
        joined(t("Go on with it, or give it up and start the new game?"), await endings.loss_text(store, old, 0, t)),
        None if old.lesson else endings.price_text(old.match, 0, t),
    )
    go_on = Button(t("Go on with it"), games.SWITCH(me, old.id), Tone.MAIN)
    anew = Button(t("Give it up and start anew"), anew_token, Tone.GRAVE)
    return Screen(text, ((go_on,), (anew,)), private=True)


async def _invite(
    exchange: Exchange, terms: Terms, store: Store, platforms: Platforms, invitee: Invitee | None
) -> None:
    stored = await invitations.invite(store, exchange.actor, terms, await exchange.private_chat(), invitee)
    if not exchange.chat.private and not invitee:
        await exchange.post(Screen(invitation_text(stored, platforms, exchange.t), private=True))
    await exchange.confirm()


async def _queue(exchange: Exchange, terms: Terms, store: Store) -> None:
    t, me = exchange.t, exchange.actor.id
    stored = await invitations.join_queue(store, exchange.actor, terms, await exchange.private_chat())
    if stored.is_waiting and (others := await invitations.others_waiting(store, me, _OFFERS)):
        rows = tuple(
            (Button(f"{terms_text(each, t)} · {t(PACE_NAMES[each.pace])}", BEGIN(me, *terms_fields(each), _QUEUE)),)
            for each in others
        )
        text = t.text("Someone is waiting on other terms. Choose one to play now instead:")
        await exchange.post(Screen(text, rows, private=True))
    await _point_to_private(exchange)


async def _point_to_private(exchange: Exchange) -> None:
    if not exchange.chat.private:
        await exchange.note(exchange.t.text("See our private chat."))
    await exchange.confirm()


def _menu(exchange: Exchange, terms: Terms, platforms: Platforms) -> Screen:
    t, me = exchange.t, exchange.actor.id

    def starts(label: str, against: str, tone: Tone = Tone.PLAIN) -> Button:
        return Button(label, BEGIN(me, *terms_fields(terms), against), tone)

    rows: Keyboard = (
        *terms_buttons(
            terms, t, lambda changed: MENU(me, *terms_fields(changed)), clocks=platforms.is_prompt(exchange.chat)
        ),
        tuple(starts(f"🤖 {t(label)}", level, Tone.MAIN) for level, label in LEVELS.items()),
    )
    if not exchange.chat.private:
        rows += ((starts(t("Challenge anyone here"), _INVITE),),)
    elif exchange.platform.start_link(""):
        rows += ((starts(t("Invite a friend"), _INVITE), starts(t("Find an opponent"), _QUEUE)),)
    text = lines(
        bold(terms_text(terms, t)),
        t(PACE_LABELS[terms.pace]) if terms.has_clock else None,
        t("Change the terms with the ↻ buttons, then choose an opponent."),
    )
    return Screen(text, rows, private=True)
