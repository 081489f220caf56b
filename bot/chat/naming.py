"""The person whom a command names."""

from bot.engine import Refusal
from bot.engine.errors import excerpt
from bot.play import blocks, profiles
from bot.play.people import Profile, platform_of, tidy_name
from bot.play.store import Store

from .exchange import Exchange
from .ports import Command


async def named_player(exchange: Exchange, command: Command, store: Store) -> Profile:
    """By an option, a reply or a mention, or by the @username of someone who is stored."""
    other, typed = command.other, command.text.strip()
    if other and (other.is_bot or other.anonymous):
        raise Refusal("Name a person, not a bot or a chat.")
    if other:
        stored = await profiles.stored_profile(store, other.id)
        return stored or Profile(other.id, tidy_name(other.name), other.username and other.username.lower())
    found = await blocks.find_by_username(store, typed)
    if found is None or platform_of(found.id) != exchange.chat.platform:
        raise Refusal("I know no player called “{name}”. Send the command in reply to them.", name=excerpt(typed))
    return found
