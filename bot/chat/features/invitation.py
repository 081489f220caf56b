"""What an invitation says, and taking one up by its button in a group."""

from bot.delivery.ports import Platforms
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, code, lines, user_text
from bot.play.lobby import invitations
from bot.play.matches.stored import StoredMatch
from bot.play.store import Store

from ..exchange import Exchange, PrivateChatClosed
from ..registry import button
from ..tokens import Verb

TAKE_UP = Verb("takeup", "n", on_board=True)


@button(TAKE_UP)
async def take_up(exchange: Exchange, match_id: int, *, store: Store) -> None:
    invitation = invitations.joinable(await store.load(match_id), exchange.actor)
    try:
        private = await exchange.private_chat()
    except PrivateChatClosed:
        await exchange.confirm(link=exchange.platform.start_link(invitation.code or ""))
        raise
    await invitations.join(store, exchange.actor, match_id, private, "")
    await exchange.note(exchange.t.text("See our private chat."))


def invitation_text(stored: StoredMatch, platforms: Platforms, t: Language) -> Text:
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
