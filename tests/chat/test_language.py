import re

import pytest

from bot.engine import Refusal
from bot.i18n.language import LANGUAGES, language
from bot.i18n.text import Span, Style, plain

from .catalogue import source_messages, translations

TRANSLATED = [code for code in LANGUAGES if code != "en"]


def forms(text):
    return text if isinstance(text, tuple | list) else (text,)


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_message_is_missing_or_left_over(code):
    wanted = {forms(message.id)[0] for message in source_messages() if message.id}
    have = {forms(m.id)[0] for m in translations(code) if m.id and all(forms(m.string)) and not m.fuzzy}
    assert len(wanted) > 400
    assert wanted == have


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_translation_keeps_its_placeholders_and_commands(code):
    def fixed_parts(text):
        return set(re.findall(r"\{\w+\}|(?<![\w/])/[a-z]{3,}", text))

    catalogue = translations(code)
    for message in filter(lambda message: message.id, catalogue):
        assert len(forms(message.string)) == (catalogue.num_plurals if message.pluralizable else 1)
        assert all(fixed_parts(text) == fixed_parts(forms(message.id)[0]) for text in forms(message.string)), message.id


def test_russian_plurals():
    t = language("ru")
    counted = [t.plural("{n} point", "{n} points", n) for n in (1, 2, 5, 11, 21, 22)]
    assert counted == ["1 очко", "2 очка", "5 очков", "11 очков", "21 очко", "22 очка"]


def test_the_first_language_that_we_speak_is_used():
    assert [language(*codes).code for codes in [(None, "ru-RU"), ("de", "ru"), ("en-GB", "ru"), ("de",)]] == [
        "ru",
        "ru",
        "en",
        "en",
    ]


def test_a_refusal_within_a_refusal_is_translated_too():
    refusal = Refusal("Game {game}, move {move}: {reason}", game=1, move=2, reason=Refusal("Enter from the bar first."))
    assert plain(language("ru").refusal(refusal)) == "Партия 1, ход 2: Сначала введите шашку с бара."


def test_a_command_in_a_template_is_marked_but_one_in_a_value_is_not():
    text = language().refusal(Refusal("I have no command “{name}”. See /help.", name="/resign"))
    assert [span for span in text if span.style is not Style.PLAIN] == [
        Span("/resign", Style.NAME),
        Span("/help", Style.COMMAND),
    ]
