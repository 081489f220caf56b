"""A match that has not begun: a challenge, an invitation, or a place in the queue."""

import json
from collections.abc import Callable, Iterable

from bot.engine import SINGLE_GAME, VARIANTS
from bot.play.fair_dice import commitment
from bot.play.pace import PACES
from bot.play.table import Kind, Remark, Table
from bot.play.terms import Terms

from .. import tokens
from ..command_list import PACES as PACE_LABELS
from ..language import Language
from ..ports import Platform
from ..screen import Button, Screen, Span, Style, Text, Tone
from .phrases import bold, code, duration_text, following, joined, length_text, lines, seat_names, terms_text, user_text
from .viewing import Viewing


def challenge_screen(viewing: Viewing, platforms: Iterable[Platform]) -> Screen:
    t, table, row = viewing.t, viewing.table, viewing.table.row
    terms, challenger = Terms.of(table), user_text(seat_names(table, t)[0])
    what = bold(terms_text(terms, t))
    if not table.is_waiting:
        why = {
            Remark.WITHDRAWN.value: t.text("{name} withdrew the challenge.", name=challenger),
            Remark.DECLINED.value: t.text("The challenge from {name} was declined.", name=challenger),
            Remark.EXPIRED.value: t.text("The challenge from {name} expired.", name=challenger),
        }.get(row.remark, t.text("An admin cancelled this match. It is not rated."))
        return Screen(lines(why, terms_text(terms, t)))

    if row.invited:
        opponent = user_text(row.name1, row.invited if viewing.alert == 1 else None)
        call = t.text("🎲 {name} challenges {opponent}.", name=challenger, opponent=opponent)
    elif row.code:
        call = invitation_text(table, platforms, t)
    elif row.kind == Kind.QUEUE:
        call = t.text("Looking for an opponent. I will write as soon as someone sends /join.")
    else:
        call = t.text("🎲 {name} challenges anyone here.", name=challenger)
    words = len(json.loads(row.words))
    text = lines(
        call,
        what,
        joined(
            t(PACE_LABELS[row.pace]), t("open for {time}", time=duration_text(PACES[row.pace].challenge, t)), by=" · "
        ),
        "",
        t.text("Dice commitment: {hash}", hash=code(commitment(row.seed))),
        t.plural("{n} word has been mixed into the dice.", "{n} words have been mixed into the dice.", words)
        if words
        else t.text("To mix a word of your own into the dice, send /fair with that word."),
    )

    answers = []
    if viewing.serves(1):
        answers.append(Button(t("Accept"), tokens.ACCEPT(table.id, *terms_fields(terms)), Tone.GOOD))
        answers += [Button(t("Decline"), tokens.DECLINE(table.id))] if row.invited else []
    if not viewing.serves(0):
        return Screen(text, (tuple(answers),))
    answers.append(Button(t("Withdraw"), tokens.WITHDRAW(table.id)))
    changes = terms_buttons(terms, t, lambda changed: tokens.TERMS(table.id, *terms_fields(changed)))
    return Screen(text, (tuple(answers), changes), actor=row.invited)


def invitation_text(table: Table, platforms: Iterable[Platform], t: Language) -> Text:
    invitation_code = table.row.code or ""
    links = [Span(link, Style.LINK) for platform in platforms if (link := platform.start_link(invitation_code))]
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
        Button(f"↻ {t(terms.variant.title)}", token(terms.with_game(following(VARIANTS.values(), terms.variant)))),
        Button(f"↻ {length}", token(terms._replace(length=following(lengths, terms.length)))),
        Button(f"↻ {pace}", token(terms._replace(pace=following(PACES, terms.pace)))),
    )


def terms_fields(terms: Terms) -> tuple[str, int, str]:
    return terms.variant.name, terms.length, terms.pace


def read_terms(game: str, length: int, pace: str) -> Terms:
    """The terms that `terms_fields` put into a token."""
    variant = VARIANTS[tokens.one_of(game, VARIANTS)]
    if length != SINGLE_GAME and length not in variant.lengths:
        raise tokens.unknown_button()
    return Terms(variant, length, tokens.one_of(pace, PACES))
