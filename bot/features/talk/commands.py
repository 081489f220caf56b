"""/say, plain text in a private chat, and agreeing to talk."""

from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.match.actions.queries import open_of
from bot.features.match.actions.saving import NoSuchMatch, get_match
from bot.features.match.commands.turns import refused_play_notes
from bot.i18n.text import Text, user_text
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context, text_option
from bot.messaging.notices import Notice
from bot.messaging.platform import Command, Platforms
from bot.messaging.registry import Option, button, command, notice, text_takers
from bot.messaging.screen import Screen

from . import actions
from .model import TalkState
from .screens import AGREE, agree_screen, choose_screen, line_screen, state_screen


@command(
    "say",
    N_("Write to my opponent"),
    Option("message", N_("What to tell them"), required=True),
    order=35,
    online=True,
    help=N_("/say writes to your opponent from our private chat."),
)
async def say(ctx: Context, command: Command, *, store: Store, platforms: Platforms) -> None:
    if ctx.chat.private and await pass_on(ctx, command, store=store):
        return
    if platforms.has_web_board and any(
        stored.is_live and stored.chat.is_visited and not stored.level
        for stored in await open_of(store.reader, ctx.actor.id)
    ):
        raise Refusal("That was not sent. Write in the chat where you play, or by the speech button on the web board.")
    raise Refusal("/say works in our private chat, while you play someone there. /invite starts such a match.")


@text_takers.add()
async def pass_on(ctx: Context, command: Command, *, store: Store) -> bool:
    """Send a text to the asker's opponent, or say what must come first. Returns False if they have none."""
    t, me = ctx.t, ctx.actor.id
    partners = await actions.partners_of(store, me)
    if not partners:
        return False
    if command.upload:
        raise Refusal("That was not sent: I pass on only text.")
    partner = await actions.addressee(store, me, partners)
    if partner is None:
        await ctx.post(choose_screen(partners, t))
    elif await actions.state_between(store.reader, me, partner.id) is TalkState.UNASKED:
        await ctx.post(agree_screen(partner, t))
    else:
        text = await actions.send(store, ctx.actor, partner.match_id, text_option(command, "message"))
        # A named option leaves no message of the sender's own in the chat.
        if command.options or len(partners) > 1:
            sent = t.text("To {name}: {text}", name=user_text(partner.name), text=user_text(text))
            await ctx.post(choose_screen(partners, t, sent) if len(partners) > 1 else Screen(sent))
    return True


@refused_play_notes.add()
async def not_sent_note(ctx: Context, command: Command, store: Store) -> Text:
    """Tell someone who is in a talk that their text was read as a play, since a date or a score looks like one."""
    me = ctx.actor.id
    for partner in await actions.partners_of(store, me) if ctx.chat.private and command.text else ():
        if await actions.state_between(store.reader, me, partner.id) is TalkState.OPEN:
            return ctx.t.text("I read that as a play, so it was not sent. To send it as a message, put /say before it.")
    return ()


@button(AGREE)
async def agree(ctx: Context, match_id: int, *, store: Store) -> None:
    partner, state = await actions.agree(store, ctx.actor, match_id)
    await ctx.update(state_screen(state, partner, ctx.t))


@notice(actions.NOTICE_KIND)
async def deliver(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    try:
        line = await actions.line_of(store.reader, await get_match(store, notice.subject), notice)
    except NoSuchMatch:
        return None
    return line_screen(line, appearance.t) if line else None
