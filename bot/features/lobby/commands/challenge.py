"""The buttons of a waiting match, joining by a code, and /fair."""

from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.lobby.actions import challenges, invitations
from bot.features.lobby.screens import dice_screen
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.features.match.commands.board import challenge_screens
from bot.features.match.model.stored import EndReason, Origin, StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.model.timers import PACES
from bot.features.match.screens.caption import cancelled_text, series_text
from bot.features.match.screens.phrases import PACE_LABELS, commitment_text, duration_text, seat_names, terms_text
from bot.features.match.screens.shown_game import ShownGame
from bot.features.match.screens.terms import read_terms, require_prompt, terms_buttons, terms_fields
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, bold, code, joined, lines, user_text
from bot.messaging.context import Context, PrivateChatClosed, text_option
from bot.messaging.menus import DISMISS
from bot.messaging.platform import Command, Platforms, Press
from bot.messaging.registry import ButtonType, Option, button, command
from bot.messaging.screen import Button, Screen, Tone

# Each names the match, and then its game, length and pace.
ACCEPT = ButtonType("accept", "nwnw", on_board=True)
TERMS = ButtonType("terms", "nwnw", on_board=True)
DECLINE = ButtonType("decline", "n", on_board=True)
WITHDRAW = ButtonType("withdraw", "n", on_board=True)
JOIN = ButtonType("join", "wwnw", owned=True)
"""Names an invitation's code, and then its terms."""

TAKE_UP = ButtonType("takeup", "n", on_board=True)
"""Accepts an invitation without naming its terms. Only messages that are already posted have it."""


@button(ACCEPT)
async def accept(ctx: Context, match_id: int, variant: str, length: int, pace: str, *, store: Store) -> None:
    stored, terms = await get_match(store, match_id), read_terms(variant, length, pace)
    if stored.code and (stored.invited or not stored.is_waiting):
        challenges.require_settled_terms(invitations.joinable(stored, ctx.actor), store.uptime.now())
        await _join(ctx, store, stored, terms)
    else:
        await challenges.accept(store, ctx.actor, match_id, terms)
        await ctx.confirm(ctx.t.text("The match is on. You play ⚫."))


@button(TAKE_UP)
async def accept_first_terms(ctx: Context, match_id: int, *, store: Store) -> None:
    await _join(ctx, store, invitations.joinable(await get_match(store, match_id), ctx.actor), None)


@button(JOIN)
async def accept_new_terms(ctx: Context, code: str, variant: str, length: int, pace: str, *, store: Store) -> None:
    invitation, _ = await invitations.find(store, ctx.actor, code)
    await _join(ctx, store, invitation, read_terms(variant, length, pace))


async def join_by_code(ctx: Context, text: str, store: Store) -> None:
    """Accept the invitation whose code begins the text."""
    invitation, word = await invitations.find(store, ctx.actor, text)
    await _join(ctx, store, invitation, None, word)


async def _join(ctx: Context, store: Store, invitation: StoredMatch, shown: Terms | None, word: str = "") -> None:
    """Seat the asker in an invitation, or ask them first if its terms are not those that they were told."""
    try:
        invitations.require_terms(invitation, shown)  # Before the private chat is told to expect a board.
        await invitations.join(store, ctx.actor, invitation.id, await ctx.private_chat(), word, shown)
    except challenges.TermsChanged as changed:
        if word:
            await invitations.keep_word(store, ctx.actor, invitation.id, word)
        await ctx.post(new_terms_screen(changed.stored, ctx.actor.id, ctx.t))
    except PrivateChatClosed:
        if isinstance(ctx.request, Press):
            await ctx.confirm(link=ctx.platform.start_link(invitation.code or ""))
        raise
    else:
        await point_to_private(ctx)


async def point_to_private(ctx: Context) -> None:
    """Confirm a request, and in a group say that it goes on in the private chat."""
    if not ctx.chat.private:
        await ctx.note(ctx.t.text("See our private chat."))
    await ctx.confirm()


def new_terms_screen(invitation: StoredMatch, me: str, t: Language) -> Screen:
    """The question to someone who has sent the code of an invitation that has been changed since it was made."""
    terms, name = Terms.of(invitation), user_text(seat_names(invitation, t)[0])
    text = lines(
        t.text("{name} has changed this invitation since making it. Play on these terms?", name=name),
        bold(terms_text(terms, t)),
        t(PACE_LABELS[terms.pace]),
    )
    accept = Button(t("Accept"), JOIN(me, (invitation.code or "").lower(), *terms_fields(terms)), Tone.GOOD)
    return Screen(text, ((accept, Button(t("Cancel"), DISMISS(me))),), private=True)


@button(DECLINE)
async def decline(ctx: Context, match_id: int, *, store: Store) -> None:
    await challenges.turn_down(store, ctx.actor, match_id, EndReason.DECLINED)
    await ctx.confirm()


@button(WITHDRAW)
async def withdraw(ctx: Context, match_id: int, *, store: Store) -> None:
    await challenges.turn_down(store, ctx.actor, match_id, EndReason.WITHDRAWN)
    await ctx.confirm()


@button(TERMS)
async def change_terms(
    ctx: Context, match_id: int, variant: str, length: int, pace: str, *, store: Store, platforms: Platforms
) -> None:
    terms = read_terms(variant, length, pace)
    require_prompt(terms, ctx.chat, platforms)
    await challenges.change_terms(store, ctx.actor, match_id, terms)
    await ctx.confirm(lines(terms_text(terms, ctx.t)))


@challenge_screens.add()
def challenge_screen(shown_game: ShownGame, platforms: Platforms) -> Screen:
    """A challenge, an invitation or a place in the queue while it waits, or why it was closed."""
    t, stored = shown_game.t, shown_game.stored
    terms, challenger = Terms.of(stored), user_text(seat_names(stored, t)[0])
    what = bold(terms_text(terms, t))
    if not stored.is_waiting:
        why = {
            EndReason.WITHDRAWN.value: t.text("{name} withdrew the challenge.", name=challenger),
            EndReason.DECLINED.value: t.text("The challenge from {name} was declined.", name=challenger),
            EndReason.EXPIRED.value: t.text("The challenge from {name} expired.", name=challenger),
        }.get(stored.end_reason or "", cancelled_text(stored, t))
        return Screen(lines(why, terms_text(terms, t)))

    opponent = user_text(stored.names[1], stored.invited if shown_game.alert == 1 else None)
    if stored.code and shown_game.serves(1):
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
    if shown_game.serves(1):
        answers.append(Button(t("Accept"), ACCEPT(stored.id, *terms_fields(terms)), Tone.GOOD))
        answers += [Button(t("Decline"), DECLINE(stored.id))] if stored.invited else []
    if not shown_game.serves(0):
        text = lines(text, t.text("To stop a player's challenges, send /block."))
        return Screen(text, (tuple(answers),))
    answers.append(Button(t("Withdraw"), WITHDRAW(stored.id)))
    if stored.origin is Origin.QUEUE:
        # A ↻ button passes through terms that its player does not want, and a stranger could take those up.
        return Screen(text, (tuple(answers),))
    clocks = platforms.is_prompt(shown_game.chat)
    changes = terms_buttons(terms, t, lambda changed: TERMS(stored.id, *terms_fields(changed)), clocks=clocks)
    return Screen(text, (tuple(answers), *changes), actor=stored.invited)


def invitation_text(stored: StoredMatch, platforms: Platforms, t: Language) -> Text:
    """An invitation's code and links, for its maker to pass on."""
    invitation_code = stored.code or ""
    if stored.invited:
        reachable = [platforms[stored.chat.platform]]
        call = t.text("✉️ Your invitation is ready. Ask {name} to send me this:", name=user_text(stored.names[1]))
    else:
        reachable = list(platforms.values())
        call = t.text("✉️ Your invitation is ready. A friend sends me this:")
    ways = []
    for platform in reachable:
        if link := platform.start_link(invitation_code):
            ways.append(t.text("On {platform}: {link}", platform=platform.name.title(), link=Span(link, Style.LINK)))
        if link and platform.install_link and not stored.invited:
            advice = t.text(
                "My commands appear there only for someone who shares a server with me. This adds me to one: {link}",
                link=Span(platform.install_link, Style.LINK),
            )
            ways.append(advice)
    return lines(
        call,
        code(f"/join {invitation_code}"),
        *ways,
        t("They may put a word of their own after the code, to mix it into the dice."),
    )


@command("fair", N_("Check the dice"), Option("word", N_("A word of yours to mix into the dice")), order=130)
async def fair(ctx: Context, command: Command, *, store: Store) -> None:
    t = ctx.t
    if word := text_option(command, "word"):
        await challenges.add_word(store, ctx.actor, word)
        await ctx.note(t.text("Your word is mixed into the dice."))
        return await ctx.confirm()

    current = next(iter(await queries.open_here(store, ctx.actor.id, ctx.chat)), None)
    finished = await queries.last_finished(store, ctx.actor)
    if not (current or finished):
        raise Refusal("Each match's dice are fixed by a secret seed, which I show here once it is over. Try /play.")
    events = (await queries.record_of(store, finished, seat_names(finished, t))).events if finished else ()
    return await ctx.post(dice_screen(current, finished, events, ctx.actor.id, t))
