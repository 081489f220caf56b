"""Registers the command menu in every language, and converts updates to requests."""

import hashlib
import logging
import re

import telegram
from telegram import Bot, BotCommand, CallbackQuery, ChatMember, ChatMemberUpdated, Message, MessageEntity, User

from bot.core.people import Chat, Person, tidy_name
from bot.features.all import COMMANDS
from bot.i18n.language import LANGUAGES, Language, language
from bot.i18n.words import bare
from bot.messaging.platform import Command, DeliveryFailed, Outage, Press, Upload
from bot.messaging.registry import MAIN_COMMANDS, SPECS
from bot.messaging.typed import implied_command, parse_command

from .comments import topic_under
from .transport import deliver

log = logging.getLogger(__name__)

_LATIN = re.compile("[a-z0-9_]+")

_NAMES = frozenset(spec.name for spec in COMMANDS)


def menu(t: Language) -> list[tuple[str, str]]:
    """Return the name and description of each main command, in one language. /help leads to the rest.

    Telegram lists only Latin names, though aliases in other letters work when typed.
    """
    aliases = {name: bare(t.word("command", name)).replace("-", "_") for name in (*MAIN_COMMANDS, "help")}
    return [(alias if _LATIN.fullmatch(alias) else name, t(SPECS[name].description)) for name, alias in aliases.items()]


async def register_commands(bot: Bot) -> None:
    """Replace each language's list if it differs from ours. Raises Outage if it should be tried again."""
    try:
        for code in LANGUAGES:
            wanted = menu(language(code))
            # English is also the list for every language that has none.
            audience = None if code == "en" else code
            present = await deliver(bot.get_my_commands(language_code=audience))
            if [(command.command, command.description) for command in present] != wanted:
                await deliver(bot.set_my_commands([BotCommand(*entry) for entry in wanted], language_code=audience))
    except Outage:
        raise
    except DeliveryFailed as error:
        log.warning("Telegram did not take the command list, so the old one stays until the next start: %s", error)


def chat_of(chat: telegram.Chat, message: object = None) -> Chat:
    topic = _topic(message) if isinstance(message, Message) else ""
    return Chat("telegram", str(chat.id), "" if chat.type == chat.PRIVATE else str(chat.id), topic)


def _topic(message: Message) -> str:
    # Replies outside a forum carry a thread id too, which Telegram refuses to take back.
    if message.is_topic_message:
        return str(message.message_thread_id or "")
    quoted, is_ours = message.reply_to_message, bool(message.from_user and message.from_user.id == message.get_bot().id)
    # A message of ours that has buttons is a reply only among comments.
    return topic_under(quoted.message_id) if quoted and (quoted.is_automatic_forward or is_ours) else ""


def person_of(user: User, bot: Bot) -> Person:
    name = tidy_name(user.full_name)
    return Person(f"telegram:{user.id}", name, user.username, user.language_code, user.is_bot, user.id == bot.id)


def author_of(message: Message, bot: Bot) -> Person | None:
    if message.from_user is None:
        return None
    if message.sender_chat:
        return Person(f"telegram:{message.from_user.id}", tidy_name(message.sender_chat.title or ""), anonymous=True)
    return person_of(message.from_user, bot)


def press_of(query: CallbackQuery, bot: Bot) -> Press | None:
    person = person_of(query.from_user, bot)
    if card := query.inline_message_id:
        visited = Chat.visited("telegram", query.chat_instance, card)
        return Press(f"telegram:{query.id}", person, visited, card, query.data or "")
    if query.message is None:
        return None
    chat = chat_of(query.message.chat, query.message)
    return Press(f"telegram:{query.id}", person, chat, str(query.message.message_id), query.data or "")


def command_of(message: Message, bot: Bot) -> Command | None:
    """Convert a message to a command. None if it is not meant for the bot."""
    if message.via_bot and message.via_bot.id == bot.id:
        return None  # It is one of the bot's own cards.
    person, chat = author_of(message, bot), chat_of(message.chat, message)
    other, text = _cut_mention(message, bot)
    if person is None or message.is_automatic_forward or (asked := _asked(message, text.strip(), chat, bot)) is None:
        return None
    name, words = asked
    if not name:
        words = message.text or message.caption or ""  # Ordinary text keeps its mentions.
    quoted = message.reply_to_message
    if quoted and (quoted.forum_topic_created or quoted.is_automatic_forward):
        # Every message in a topic looks like a reply to its opening, and every comment to its post.
        quoted = None
    # Under privacy mode people reply to the bot just to be heard, so that names nobody.
    if other is None and quoted and "@" not in words and (author := author_of(quoted, bot)) and not author.is_us:
        other = author
    upload = _upload(message, bot)
    if upload is None and quoted and (quoted.document or other):  # our own pictures are boards, not uploads
        upload = _upload(quoted, bot)
    return Command(_event_of(message), person, chat, name, words, other=other, upload=upload)


def is_present(member: ChatMember) -> bool:
    """Whether this member is in the chat. Restrictions outlast leaving it."""
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED) and getattr(member, "is_member", True)


def greeting_of(change: ChatMemberUpdated) -> Command | None:
    """Return a `/start` if the bot has just joined a group, where a bare command may not reach it until it has spoken.

    It is in the language of whoever added the bot, and anonymous, since they have asked for nothing.
    """
    is_group = change.chat.type in (change.chat.GROUP, change.chat.SUPERGROUP)
    if not is_group or is_present(change.old_chat_member) or not is_present(change.new_chat_member):
        return None
    person = Person(
        f"telegram:{change.new_chat_member.user.id}", "", language=change.from_user.language_code, anonymous=True
    )
    return Command(
        f"telegram:joined:{change.chat.id}:{change.date:%Y%m%d%H%M%S}", person, chat_of(change.chat), "start"
    )


def _event_of(message: Message) -> str:
    """Return an event id made from the message's, since update ids start afresh after a quiet week.

    It is hashed because it is stored, and a private chat's id is its user's.
    """
    return "telegram:" + hashlib.blake2s(f"{message.chat.id}:{message.message_id}".encode(), digest_size=12).hexdigest()


def _asked(message: Message, text: str, chat: Chat, bot: Bot) -> tuple[str, str] | None:
    """Return the command's name and words, or None if the message is no command of ours."""
    if typed := parse_command(text):
        name, addressee, words = typed
        ours = addressee.lower() == bot.username.lower() if addressee else chat.private or name in _NAMES
        return (name, words) if ours else None
    if chat.private and (text or message.document):
        return implied_command(text, has_file=bool(message.document))
    return None


def _cut_mention(message: Message, bot: Bot) -> tuple[Person | None, str]:
    """The person whom the text names, if Telegram says who that is, and the text without that name."""
    text = message.text or message.caption or ""
    units = text.encode("utf-16-le", "replace")
    for entity in message.entities or message.caption_entities:
        start, end = 2 * entity.offset, 2 * (entity.offset + entity.length)
        words = units[start:end].decode("utf-16-le", "replace")
        is_us = entity.type == MessageEntity.MENTION and words.lower() == bot.name.lower()
        if user := bot.bot if is_us else entity.user:
            return person_of(user, bot), (units[:start] + units[end:]).decode("utf-16-le", "replace")
    return None, text


def _upload(message: Message, bot: Bot) -> Upload | None:
    # A photo is passed on too, so that its sender learns why it cannot be reviewed.
    attached = message.document or (message.photo[-1] if message.photo else None)
    if attached is None:
        return None

    async def read() -> bytes:
        file = await deliver(bot.get_file(attached.file_id))
        return bytes(await deliver(file.download_as_bytearray()))

    name = (message.document.file_name or "file") if message.document else "photo.jpg"
    return Upload(name, attached.file_size or 0, read)
