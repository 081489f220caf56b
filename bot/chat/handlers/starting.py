"""/play, /invite and /join, and the buttons of a challenge."""

from bot.engine import Refusal
from bot.play import challenges
from bot.play.challenges import Invitee
from bot.play.people import platform_of, tidy_name
from bot.play.table import Kind, Remark, Status, Table
from bot.play.terms import Terms, last_terms

from .. import tokens
from ..ask import Ask
from ..command_list import LEVELS
from ..ports import Command, DeliveryFailed
from ..screen import Button, Rows, Screen, Tone
from ..screens.challenge import invitation_text, read_terms, terms_buttons, terms_fields
from ..screens.phrases import bold, lines, terms_text
from ..words import play_options, text_option

_INVITE, _QUEUE = "invite", "queue"


async def play(ask: Ask, command: Command) -> None:
    options = play_options(command, await last_terms(ask.club, ask.chat))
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
        challenges.require_other(ask.actor, invitee)

    if level:
        await _play_computer(ask, options.terms, level)
    elif command.name == "invite" or (invitee and ask.chat.private):
        await _invite(ask, options.terms)
    elif ask.chat.private:
        await ask.post(_menu(ask, options.terms))
    else:
        await ask.show(await challenges.challenge(ask.club, ask.actor, options.terms, invitee))


async def join(ask: Ask, command: Command) -> None:
    if code := text_option(command, "code"):
        await join_by_code(ask, code.removeprefix("/join"))
    else:
        await _queue(ask, await last_terms(ask.club, ask.chat))


async def join_by_code(ask: Ask, code: str) -> None:
    invitation, word = await challenges.find_invitation(ask.club, ask.actor, code)
    await _show_in_private(ask, await challenges.join(ask.club, ask.actor, invitation, await ask.private_chat(), word))


async def open_menu(ask: Ask) -> None:
    await ask.post(_menu(ask, await last_terms(ask.club, ask.chat)))


async def change_menu(ask: Ask, game: str, length: int, pace: str) -> None:
    await ask.update(_menu(ask, read_terms(game, length, pace)))


async def begin(ask: Ask, game: str, length: int, pace: str, against: str) -> None:
    terms = read_terms(game, length, pace)
    if against == _QUEUE:
        await _queue(ask, terms)
    elif against != _INVITE:
        await _play_computer(ask, terms, tokens.one_of(against, LEVELS))
    elif ask.chat.private:
        await _invite(ask, terms)
    else:
        await ask.show(await challenges.challenge(ask.club, ask.actor, terms, None))


async def accept(ask: Ask, match_id: int, game: str, length: int, pace: str) -> None:
    table = await challenges.accept(ask.club, ask.actor, match_id, read_terms(game, length, pace))
    await ask.show(table, ask.t.text("The match is on. You play ⚫."))


async def decline(ask: Ask, match_id: int) -> None:
    await ask.show(await challenges.turn_down(ask.club, ask.actor, match_id, Remark.DECLINED))


async def withdraw(ask: Ask, match_id: int) -> None:
    await ask.show(await challenges.turn_down(ask.club, ask.actor, match_id, Remark.WITHDRAWN))


async def change_terms(ask: Ask, match_id: int, game: str, length: int, pace: str) -> None:
    terms = read_terms(game, length, pace)
    await ask.show(await challenges.change_terms(ask.club, ask.actor, match_id, terms), lines(terms_text(terms, ask.t)))


async def rematch(ask: Ask, match_id: int) -> None:
    """A new challenge on the same terms. If the opponent has already made that one, this accepts it."""
    old = await ask.club.load(match_id)
    terms, seat = Terms.of(old), 1 - old.seat_of(ask.actor.id)
    if old.row.status != Status.FINISHED:
        raise Refusal("Finish this match first.")
    if old.row.level:
        # The button stays in the chat, and a second tap on it must not lose the match that the first began.
        return await _play_computer(ask, terms, old.row.level, abandon=False)
    opponent = old.players[seat]
    if opponent is None:
        raise Refusal("Your opponent is no longer here. Start a new match with /play.")
    kind = Kind.INVITATION if ask.chat.private else Kind.CHALLENGE
    for table in await ask.club.open_tables(opponent):
        here = ask.chat.private or (table.row.chat, table.row.topic) == (ask.chat.key, ask.chat.topic)
        if table.is_waiting and here and (table.row.kind, table.row.invited) == (kind, ask.actor.id):
            return await accept(ask, table.id, *terms_fields(terms))
    invitee = Invitee(opponent, old.names[seat])
    if not ask.chat.private:
        return await ask.show(await challenges.challenge(ask.club, ask.actor, terms, invitee))
    try:
        theirs = await ask.services.platforms[platform_of(opponent)].private_chat(opponent)
    except (KeyError, DeliveryFailed):
        raise Refusal("I cannot reach your opponent just now.") from None
    return await ask.show(await challenges.invite_again(ask.club, ask.actor, terms, invitee, theirs))


async def _play_computer(ask: Ask, terms: Terms, level: str, *, abandon: bool = True) -> None:
    if refusal := await ask.services.computer.unavailable(terms.variant):
        raise refusal
    await ask.show(await challenges.play_computer(ask.club, ask.actor, terms, level, abandon=abandon))


async def _invite(ask: Ask, terms: Terms) -> None:
    table = await challenges.invite(ask.club, ask.actor, terms, await ask.private_chat())
    if not ask.chat.private:
        await ask.post(Screen(invitation_text(table, ask.services.platforms.values(), ask.t), private=True))
    await ask.show(table)


async def _queue(ask: Ask, terms: Terms) -> None:
    await _show_in_private(ask, await challenges.join_queue(ask.club, ask.actor, terms, await ask.private_chat()))


async def _show_in_private(ask: Ask, table: Table) -> None:
    if not ask.chat.private:
        await ask.note(ask.t.text("See our private chat."))
    await ask.show(table)


def _menu(ask: Ask, terms: Terms) -> Screen:
    t, me = ask.t, ask.actor.id

    def starts(label: str, against: str, tone: Tone = Tone.PLAIN) -> Button:
        return Button(label, tokens.BEGIN(me, *terms_fields(terms), against), tone)

    rows: Rows = (
        terms_buttons(terms, t, lambda changed: tokens.MENU(me, *terms_fields(changed))),
        tuple(starts(f"🤖 {t(label)}", level, Tone.MAIN) for level, label in LEVELS.items()),
    )
    if not ask.chat.private:
        rows += ((starts(t("Challenge anyone here"), _INVITE),),)
    elif ask.platform.start_link(""):
        rows += ((starts(t("Invite a friend"), _INVITE), starts(t("Find an opponent"), _QUEUE)),)
    text = lines(bold(terms_text(terms, t)), t("Change the terms with the first row, then choose an opponent."))
    return Screen(text, rows, private=True)
