"""What the two ends of a talk are shown."""

from bot.i18n.language import Language
from bot.i18n.text import Text, joined, lines, user_text
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen, Tone, in_rows

from .model import Line, News, Partner, TalkState

AGREE = ButtonType("talk", "n")
"""Names a match. It agrees to talk with the opponent there, and chooses them as the one to write to."""

_MOST_CHOICES = 10


def said_text(name: str, text: str) -> Text:
    return joined("💬", joined(user_text(name), user_text(text), by=": "))


def line_text(line: Line, t: Language) -> Text:
    name = user_text(line.partner.name)
    match line.news:
        case News.TEXT:
            return said_text(line.partner.name, line.text)
        case News.ASKS:
            return t.text("💬 {name} would like to exchange messages with you.", name=name)
        case News.AGREES:
            return state_text(TalkState.OPEN, line.partner, t)
        case News.MISSED:
            return t.text("💬 Your message did not reach {name}: I cannot write to them in private.", name=name)


def state_text(state: TalkState, partner: Partner, t: Language, *, on_web: bool = False) -> Text:
    name = user_text(partner.name)
    if state is TalkState.OPEN:
        return t.text("💬 You and {name} can now write to each other.", name=name)
    if state is TalkState.WAITING:
        return t.text("💬 I have asked {name}, and will tell you when they agree.", name=name)
    if on_web:  # It has a button to end it, and its player may have no chat.
        return t.text("💬 Exchange messages with {name}? You must both agree.", name=name)
    return t.text("💬 Exchange messages with {name}? You must both agree, and /block ends it.", name=name)


def line_screen(line: Line, t: Language) -> Screen:
    """A line as a message in its reader's private chat."""
    if line.news is News.AGREES:
        return state_screen(TalkState.OPEN, line.partner, t)
    return Screen(line_text(line, t), ((_agree_button(line.partner, t),),) if line.news is News.ASKS else ())


def state_screen(state: TalkState, partner: Partner, t: Language) -> Screen:
    """How things stand once a player has agreed."""
    how = t.text("Use /say, or on Telegram just type. /block ends it.") if state is TalkState.OPEN else None
    return Screen(lines(state_text(state, partner, t), how))


def agree_screen(partner: Partner, t: Language) -> Screen:
    """The answer to a first message, which is not passed on."""
    text = lines(state_text(TalkState.UNASKED, partner, t), t("That one was not sent."))
    return Screen(text, ((_agree_button(partner, t),),))


def choose_screen(partners: list[Partner], t: Language, sent: Text = ()) -> Screen:
    """A button for each of several opponents: under a message that was `sent`, or for one that had no addressee."""
    buttons = [Button(f"💬 {partner.name}", AGREE(partner.match_id)) for partner in partners[:_MOST_CHOICES]]
    text = sent or t.text("That was not sent. Choose whom you agree to exchange messages with now, and send it again.")
    return Screen(text, in_rows(buttons, 2))


def _agree_button(partner: Partner, t: Language) -> Button:
    return Button(t("Allow messages"), AGREE(partner.match_id), Tone.GOOD)
