"""A match that has not begun: a challenge, an invitation, or a place in the queue."""

from collections.abc import Callable

from bot.delivery.ports import Platforms
from bot.engine import SINGLE_GAME, VARIANTS
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, bold, code, joined, lines, user_text
from bot.play.lobby import challenges
from bot.play.lobby.terms import Terms
from bot.play.matches.fair_dice import commitment
from bot.play.matches.pace import PACES
from bot.play.matches.stored import Origin, Remark, StoredMatch
from bot.play.store import Store
from bot.presentation.phrases import PACE_LABELS, duration_text, following, length_text, seat_names, terms_text
from bot.presentation.screen import Button, Screen, Tone
from bot.presentation.viewing import Viewing

from .. import tokens
from ..exchange import Exchange
from ..registry import button
from ..tokens import Verb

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
    exchange: Exchange, match_id: int, variant: str, length: int, pace: str, *, store: Store
) -> None:
    terms = read_terms(variant, length, pace)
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
        }.get(stored.remark or "", t.text("An admin cancelled this match. It is not rated."))
        return Screen(lines(why, terms_text(terms, t)))

    if stored.invited:
        opponent = user_text(stored.names[1], stored.invited if viewing.alert == 1 else None)
        call = t.text("🎲 {name} challenges {opponent}.", name=challenger, opponent=opponent)
    elif stored.code:
        call = invitation_text(stored, platforms, t)
    elif stored.origin is Origin.QUEUE:
        call = t.text("Looking for an opponent. I will write as soon as someone sends /join.")
    else:
        call = t.text("🎲 {name} challenges anyone here.", name=challenger)
    words = len(stored.dice.words)
    text = lines(
        call,
        what,
        joined(
            t(PACE_LABELS[stored.pace]),
            t("open for {time}", time=duration_text(PACES[stored.pace].challenge, t)),
            by=" · ",
        ),
        "",
        t.text("Dice commitment: {hash}", hash=code(commitment(stored.dice.seed))),
        t.plural("{n} word has been mixed into the dice.", "{n} words have been mixed into the dice.", words)
        if words
        else t.text("To mix a word of your own into the dice, send /fair with that word."),
    )

    answers = []
    if viewing.serves(1):
        answers.append(Button(t("Accept"), ACCEPT(stored.id, *terms_fields(terms)), Tone.GOOD))
        answers += [Button(t("Decline"), DECLINE(stored.id))] if stored.invited else []
    if not viewing.serves(0):
        return Screen(text, (tuple(answers),))
    answers.append(Button(t("Withdraw"), WITHDRAW(stored.id)))
    changes = terms_buttons(terms, t, lambda changed: TERMS(stored.id, *terms_fields(changed)))
    return Screen(text, (tuple(answers), changes), actor=stored.invited)


def invitation_text(stored: StoredMatch, platforms: Platforms, t: Language) -> Text:
    invitation_code = stored.code or ""
    links = [
        Span(link, Style.LINK) for platform in platforms.values() if (link := platform.start_link(invitation_code))
    ]
    return lines(
        t.text("✉️ Your invitation is ready. A friend sends me this, on Discord or Telegram:"),
        code(f"/join {invitation_code}"),
        *links,
        t("They may put a word of their own after the code, to mix it into the dice."),
    )


def terms_buttons(terms: Terms, t: Language, token: Callable[[Terms], str]) -> tuple[Button, ...]:
    """Each shows one of the terms, and a press moves it on to the next choice."""
    lengths = (SINGLE_GAME, *terms.variant.usual_lengths)
    length = length_text(terms.length, t).capitalize() if not terms.length else t("Match to {n}", n=terms.length)
    pace = t("Live") if terms.pace == "live" else t("Relaxed")
    return (
        Button(f"↻ {t(terms.variant.title)}", token(terms.with_variant(following(VARIANTS.values(), terms.variant)))),
        Button(f"↻ {length}", token(terms._replace(length=following(lengths, terms.length)))),
        Button(f"↻ {pace}", token(terms._replace(pace=following(PACES, terms.pace)))),
    )


def terms_fields(terms: Terms) -> tuple[str, int, str]:
    return terms.variant.name, terms.length, terms.pace


def read_terms(name: str, length: int, pace: str) -> Terms:
    """The terms that `terms_fields` put into a token."""
    variant = VARIANTS[tokens.one_of(name, VARIANTS)]
    if length != SINGLE_GAME and length not in variant.lengths:
        raise tokens.unknown_button()
    return Terms(variant, length, tokens.one_of(pace, PACES))
