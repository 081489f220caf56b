"""The screens of the lobby: the menu, a waiting match, the dice proof and the list of blocks."""

from collections import Counter
from datetime import UTC, datetime
from functools import partial

from bot.core.guests import is_guest
from bot.core.people import LOCAL, Actor, platform_of
from bot.engine import Event, Rolled
from bot.features.match.commands.board import challenge_screens, guest_buttons
from bot.features.match.model.fair_dice import Proof, commitment, rolls_in
from bot.features.match.model.stored import EndReason, Origin, StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.model.timers import pace_of
from bot.features.match.screens.buttons import PACE_NAMES, terms_buttons, terms_fields
from bot.features.match.screens.caption import named_series_text
from bot.features.match.screens.outcome import cancelled_text
from bot.features.match.screens.phrases import (
    LEVELS,
    PACE_LABELS,
    commitment_text,
    duration_text,
    seat_names,
    terms_text,
)
from bot.features.match.screens.scenes import ShownGame
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, bold, code, joined, lines, user_text
from bot.messaging.menus import DISMISS, page_buttons
from bot.messaging.platform import Platforms
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, File, Keyboard, Screen, Tone, in_rows

from .actions import blocks
from .actions.invitations import Waiting

BLOCK = ButtonType("block", "n", owned=True)
UNBLOCK = ButtonType("unblock", "n", owned=True)
BLOCKS_PAGE = ButtonType("blocks", "n", owned=True)
OPPONENTS_PAGE = ButtonType("block-whom", "n", owned=True)

_PAGE = 6
_SUGGESTED = 2
_QUEUE_OFFERS = 4
_QUEUE_NAMES = 3

_FACES = "⚀⚁⚂⚃⚄⚅"

# Each names the match. Any further fields are its game, length and pace.
ACCEPT = ButtonType("accept", "nwnw", on_board=True)
NEW_TERMS = ButtonType("new-terms", "nwnw", owned=True)
CHANGE_TERMS = ButtonType("change-terms", "n", on_board=True)
DECLINE = ButtonType("decline", "n", on_board=True)
WITHDRAW = ButtonType("withdraw", "n", on_board=True)
SHARE = ButtonType("share", "n", on_board=True)
JOIN = ButtonType("join", "wwnw", owned=True)
"""Names an invitation's code, and then its terms."""

MENU = ButtonType("menu", "wnw", owned=True)
BEGIN = ButtonType("begin", "wnww", owned=True)

INVITE = "invite"
QUEUE = "queue"


def _block_buttons(opponents: list[StoredMatch], me: str, t: Language) -> list[Button]:
    """A Block button for each opponent. Those who share a name are told apart by platform and last match."""
    namesakes = Counter(blocks.other_in(stored, me)[1] for stored in opponents)
    buttons = []
    for stored in opponents:
        other, name = blocks.other_in(stored, me)
        label = t("Block {name}", name=name)
        if namesakes[name] > 1:
            met = datetime.fromtimestamp(stored.created_at, UTC)
            label += f" · {platform_of(other or '').title()} · {met:%m-%d %H:%M}"
        buttons.append(Button(label, BLOCK(me, stored.id), Tone.GRAVE))
    return buttons


def opponents_screen(opponents: list[StoredMatch], page: int, me: str, t: Language) -> Screen:
    """A page of recent opponents to block."""
    pages = in_rows(_block_buttons(opponents, me, t), _PAGE) or ((),)
    page %= len(pages)
    turns = page_buttons(page, len(pages), partial(OPPONENTS_PAGE, me))
    last_row = (Button(t("Back"), BLOCKS_PAGE(me, 0)), *turns)
    return Screen(t.text("Block whom? The latest come first."), (*in_rows(pages[page], 2), last_row), private=True)


def _blocked_name(block: blocks.Block, t: Language) -> str:
    """The name of a blocked player, or what stands in for it."""
    if block.unnamed_since is None:
        return block.name or t("A former player")
    return t("Someone, since {date}", date=f"{datetime.fromtimestamp(block.unnamed_since, UTC):%Y-%m-%d}")


def blocks_screen(blocked: list[blocks.Block], opponents: list[StoredMatch], page: int, me: str, t: Language) -> Screen:
    """A page of a player's blocks, with their latest opponents to block."""
    pages = in_rows(blocked, _PAGE) or ((),)
    page %= len(pages)
    listed = {each.id: _blocked_name(each, t) for each in pages[page]}
    rows = in_rows([Button(t("Unblock {name}", name=name), UNBLOCK(me, key)) for key, name in listed.items()], 2)
    if recent := _block_buttons(opponents, me, t):
        more = Button(t("More opponents"), OPPONENTS_PAGE(me, 0))
        rows += ((*recent[:_SUGGESTED], *[more] * (len(recent) > _SUGGESTED)),)
    if len(pages) > 1:
        rows += (page_buttons(page, len(pages), partial(BLOCKS_PAGE, me)),)
    text = lines(
        bold(t("Blocked players")),
        *(map(user_text, listed.values()) if listed else [t("You have blocked nobody.")]),
        "",
        *([t("I keep no name of someone who has not played.")] * any(each.unnamed_since for each in pages[page])),
        t("A blocked player cannot challenge you, accept your challenges, meet you in the queue or send you phrases."),
    )
    return Screen(text, rows, private=True)


def dice_screen(
    current: StoredMatch | None, finished: StoredMatch | None, events: tuple[Event, ...], me: str, t: Language
) -> Screen:
    """The dice commitment of a player's current match, and the proof of their last finished one from its `events`."""
    parts: list[Text | str | None] = []
    if current:
        parts += [
            lines(bold(t("Your open challenge") if current.is_waiting else t("Your present match"))),
            t.text("Dice commitment: {hash}", hash=code(commitment(current.dice.seed))),
            t("Its first 16 digits stand after 🔒. It is the hash of a seed that fixes every roll."),
            t("Its seed stays secret until the match is over."),
            t.text("To mix a word of your own into the dice, send /fair with that word.")
            if current.is_waiting
            else None,
            "",
        ]
    file = None
    if finished:
        proof = Proof(commitment(finished.dice.seed), finished.dice.seed, finished.dice.seat_words, rolls_in(events))
        file = File(f"nardbot-{finished.id}-dice.json", proof.dumps().encode())
        parts += [
            lines(bold(t("Your last finished match"))),
            t.text("Dice commitment: {hash}", hash=code(proof.commitment)),
            t.text("Seed: {seed}", seed=code(proof.seed)),
            *_dice_counts(events, finished.seat_of(me), t),
            t.text(
                "Anyone who installs nardbot, this bot's program, can recompute every roll from the file with "
                "{command}.",
                command=code("nardbot verify FILE"),
            ),
            "",
        ]
    parts.append(t("This shows that no roll was chosen later. The host, who holds the seed, could still foresee them."))
    return Screen(lines(*parts), file=file, private=True)


def _dice_counts(events: tuple[Event, ...], seat: int, t: Language) -> list[Text]:
    """How often a seat rolled each face, and a double. Opening throws are shared and never doubles, so are left out."""
    rolls = [event.dice for event in events if isinstance(event, Rolled) and event.seat == seat]
    faces = Counter(die for dice in rolls for die in dice)
    counts = joined(*(f"{face} {faces[value]}" for value, face in enumerate(_FACES, 1)), by="  ")
    doubles = sum(first == second for first, second in rolls)
    return [
        t.text("Your dice: {counts} (expected: {expected} each)", counts=counts, expected=f"{len(rolls) / 3:.1f}"),
        t.text("Your doubles: {count} (expected: {expected})", count=doubles, expected=f"{len(rolls) / 6:.1f}"),
    ]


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
    words, pace = len(stored.dice.words), pace_of(stored)
    text = lines(
        call,
        joined(what, named_series_text(stored, t), by=" · "),
        joined(
            t(PACE_LABELS[stored.pace]),
            t("open for {time}", time=duration_text(pace.challenge, t)) if pace.challenge != pace.limit else None,
            by=" · ",
        ),
        commitment_text(stored.dice.seed, t),
        t.plural("{n} word has been mixed into the dice.", "{n} words have been mixed into the dice.", words)
        if words
        else None,
    )

    answers = []
    if shown_game.serves(1):
        answers.append(Button(t("Accept"), ACCEPT(stored.id, *terms_fields(terms)), Tone.GOOD))
        answers += [Button(t("Decline"), DECLINE(stored.id))] if stored.invited else []
    if not shown_game.serves(0):
        if not is_guest(stored.players[0]):
            text = lines(text, t.text("To stop a player's challenges, send /block."))
        return Screen(text, (tuple(answers),))
    answers += (each for buttons in guest_buttons for each in buttons(shown_game) if platforms.has_web_board)
    if stored.code and shown_game.chat.private:
        answers.append(Button(t("Share"), SHARE(stored.id), Tone.MAIN, share=stored.code))
    answers.append(Button(t("Withdraw"), WITHDRAW(stored.id)))
    if is_guest(stored.invited):  # Their rematch keeps its terms.
        return Screen(text, (tuple(answers),))
    if shown_game.chat.is_visited and not platforms[shown_game.chat.platform].shows_privately:
        return Screen(text, (tuple(answers),))  # No menu can be posted there.
    if stored.origin is Origin.QUEUE:
        # A menu passes through terms that its player does not want, and a stranger could take those up.
        return Screen(text, (tuple(answers),))
    return Screen(text, (tuple(answers), (Button(t("Change terms"), CHANGE_TERMS(stored.id)),)), actor=stored.invited)


def terms_menu_screen(stored: StoredMatch, me: str, t: Language, *, clocks: bool, more: bool = False) -> Screen:
    """The choices of a waiting match's terms, for its maker."""
    terms = Terms.of(stored)
    rows = terms_buttons(terms, t, partial(NEW_TERMS, me, stored.id), more=more, clocks=clocks)
    return Screen(lines(bold(terms_text(terms, t)), t(PACE_LABELS[terms.pace])), rows, private=True)


def invitation_text(stored: StoredMatch, platforms: Platforms, t: Language, *, in_full: bool = False) -> Text:
    """An invitation's code and links in one line, for its maker to pass on. Their own platform comes first.

    An install link would not fit the line, so it comes only `in_full`, by Share.
    """
    invitation_code, own = stored.code or "", stored.chat.platform
    if own == LOCAL and platforms.has_web_board and not stored.invited:
        return t.text("✉️ Your invitation is ready. Press Guest link, and send that to a friend.")
    ways: list[Text | Span] = [code(f"/join {invitation_code}")]
    for platform in sorted(platforms.values(), key=lambda platform: platform.name != own):
        link = platform.start_link(invitation_code)
        if link and (platform.name == own or not stored.invited):
            ways.append(joined(f"{platform.name.title()}:", Span(link, Style.LINK)))
        if platform.name == own and platform.install_link and in_full and not stored.invited:
            ways.append(t.text("if they share no server with me: {link}", link=Span(platform.install_link, Style.LINK)))
    if stored.invited:
        call = t.text("✉️ Ask {name} to send me this:", name=user_text(stored.names[1]))
    else:
        call = t.text("✉️ Pass this on to a friend:")
    return joined(call, joined(*ways, by=" · "))


def menu_screen(terms: Terms, actor: Actor, t: Language, *, clocks: bool, online: bool, more: bool = False) -> Screen:
    """The menu of a new match: its terms, and whom to play. With `more`, it is the page of all the terms."""
    me, fields = actor.id, terms_fields(terms)
    rows: Keyboard = terms_buttons(terms, t, partial(MENU, me), more=more, clocks=clocks)
    text = lines(bold(terms_text(terms, t)), t(PACE_LABELS[terms.pace]) if terms.has_clock or more else None)
    if more:
        return Screen(text, rows, private=True)
    rows += (_computer_row(terms, me, t),)
    if not actor.chat.private:
        rows += ((Button(t("Challenge anyone here"), BEGIN(me, *fields, INVITE)),),)
    elif online:
        # The local page reaches other people only as guests, who never join the queue.
        people = [(t("Invite a friend"), INVITE), *[(t("Find an opponent"), QUEUE)] * (actor.chat.platform != LOCAL)]
        rows += (tuple(Button(label, BEGIN(me, *fields, against)) for label, against in people),)
    return Screen(text, rows, private=True)


def _computer_row(terms: Terms, me: str, t: Language) -> tuple[Button, ...]:
    return tuple(
        Button(f"🤖 {t(label)}", BEGIN(me, *terms_fields(terms), level), Tone.MAIN) for level, label in LEVELS.items()
    )


def queue_screen(terms: Terms, others: list[Waiting], me: str, t: Language) -> Screen:
    """Show someone who waits on `terms` who waits on others, and offer the computer meanwhile."""
    said: list[Text] = []
    rows: Keyboard = ()
    for waiting in others[:_QUEUE_OFFERS]:
        label = f"{terms_text(waiting.terms, t)} · {t(PACE_NAMES[waiting.terms.pace])}"
        names = joined(*map(user_text, waiting.names[:_QUEUE_NAMES]), by=t.comma)
        said.append(joined(f"{waiting.players} × {label}", names, by=" · "))
        rows += ((Button(label, BEGIN(me, *terms_fields(waiting.terms), QUEUE)),),)
    if total := sum(waiting.players for waiting in others):
        heading = t("Waiting on other terms: {count}. Choose theirs to play now.", count=total)
    else:
        heading = t("Nobody else is waiting just now.")
    text = lines(heading, *said, t("You can play the computer meanwhile, and keep your place."))
    return Screen(text, (*rows, _computer_row(terms.without_clock(), me, t)), private=True)
