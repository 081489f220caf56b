"""A match that has not begun: a challenge, an invitation, or a place in the queue."""

from bot.delivery.ports import Platforms
from bot.i18n.text import bold, joined, lines, user_text
from bot.play.lobby import challenges
from bot.play.lobby.terms import Terms
from bot.play.matches.pace import PACES
from bot.play.matches.stored import Origin, Remark
from bot.play.store import Store
from bot.presentation.caption import cancelled_text, series_text
from bot.presentation.phrases import (
    PACE_LABELS,
    commitment_text,
    duration_text,
    seat_names,
    terms_text,
)
from bot.presentation.screen import Button, Screen, Tone
from bot.presentation.viewing import Viewing

from ..exchange import Exchange
from ..registry import button
from ..terms import read_terms, require_prompt, terms_buttons, terms_fields
from ..tokens import Verb
from .invitation import TAKE_UP, invitation_text

# Each names the match, and then its game, length and pace.
ACCEPT = Verb("accept", "nwnw", on_board=True)
TERMS = Verb("terms", "nwnw", on_board=True)
DECLINE = Verb("decline", "n", on_board=True)
WITHDRAW = Verb("withdraw", "n", on_board=True)


@button(ACCEPT)
async def accept(exchange: Exchange, match_id: int, variant: str, length: int, pace: str, *, store: Store) -> None:
    await challenges.accept(store, exchange.actor, match_id, read_terms(variant, length, pace))
    await exchange.confirm(exchange.t.text("The match is on. You play ⚫."))


@button(DECLINE)
async def decline(exchange: Exchange, match_id: int, *, store: Store) -> None:
    await challenges.turn_down(store, exchange.actor, match_id, Remark.DECLINED)
    await exchange.confirm()


@button(WITHDRAW)
async def withdraw(exchange: Exchange, match_id: int, *, store: Store) -> None:
    await challenges.turn_down(store, exchange.actor, match_id, Remark.WITHDRAWN)
    await exchange.confirm()


@button(TERMS)
async def change_terms(
    exchange: Exchange, match_id: int, variant: str, length: int, pace: str, *, store: Store, platforms: Platforms
) -> None:
    terms = read_terms(variant, length, pace)
    require_prompt(terms, exchange.chat, platforms)
    await challenges.change_terms(store, exchange.actor, match_id, terms)
    await exchange.confirm(lines(terms_text(terms, exchange.t)))


def challenge_screen(viewing: Viewing, platforms: Platforms) -> Screen:
    t, stored = viewing.t, viewing.stored
    terms, challenger = Terms.of(stored), user_text(seat_names(stored, t)[0])
    what = bold(terms_text(terms, t))
    if not stored.is_waiting:
        why = {
            Remark.WITHDRAWN.value: t.text("{name} withdrew the challenge.", name=challenger),
            Remark.DECLINED.value: t.text("The challenge from {name} was declined.", name=challenger),
            Remark.EXPIRED.value: t.text("The challenge from {name} expired.", name=challenger),
        }.get(stored.remark or "", cancelled_text(stored, t))
        return Screen(lines(why, terms_text(terms, t)))

    opponent = user_text(stored.names[1], stored.invited if viewing.alert == 1 else None)
    if stored.code and viewing.serves(1):
        call = t.text("✉️ {name} invites {opponent} to play in private chats.", name=challenger, opponent=opponent)
    elif stored.code:
        call = invitation_text(stored, platforms, t)
    elif stored.invited:
        call = t.text("🎲 {name} challenges {opponent}.", name=challenger, opponent=opponent)
    elif stored.origin is Origin.QUEUE:
        call = t.text("Looking for an opponent on these terms. To choose others, send /play.")
    else:
        call = t.text("🎲 {name} challenges anyone here.", name=challenger)
    words = len(stored.dice.words)
    text = lines(
        call,
        joined(what, series_text(stored, t), by=" · "),
        joined(
            t(PACE_LABELS[stored.pace]),
            t("open for {time}", time=duration_text(PACES[stored.pace].challenge, t)),
            by=" · ",
        ),
        "",
        commitment_text(stored.dice.seed, t),
        t.plural("{n} word has been mixed into the dice.", "{n} words have been mixed into the dice.", words)
        if words
        else t.text("To mix a word of your own into the dice, send /fair with that word."),
    )

    answers = []
    if viewing.serves(1):
        accepts = TAKE_UP(stored.id) if stored.code else ACCEPT(stored.id, *terms_fields(terms))
        answers.append(Button(t("Accept"), accepts, Tone.GOOD))
        answers += [Button(t("Decline"), DECLINE(stored.id))] if stored.invited else []
    if not viewing.serves(0):
        text = lines(text, t.text("To stop a player's challenges, send /block."))
        return Screen(text, (tuple(answers),))
    answers.append(Button(t("Withdraw"), WITHDRAW(stored.id)))
    if stored.origin is Origin.QUEUE:
        # A ↻ button passes through terms that its player does not want, and a stranger could take those up.
        return Screen(text, (tuple(answers),))
    clocks = platforms.is_prompt(viewing.chat)
    changes = terms_buttons(terms, t, lambda changed: TERMS(stored.id, *terms_fields(changed)), clocks=clocks)
    return Screen(text, (tuple(answers), *changes), actor=stored.invited)
