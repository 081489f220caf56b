import html
import re

import pytest
from babel import Locale

from bot.adapters.discord.markup import content
from bot.adapters.telegram.commands import menu
from bot.adapters.telegram.markup import markup, toast
from bot.core.people import Person, tidy_name
from bot.engine import Refusal
from bot.engine.typed import unmarked
from bot.features.all import COMMANDS
from bot.i18n.direction import directed, runs_right_to_left
from bot.i18n.language import LANGUAGES, language
from bot.i18n.text import Span, Style, plain
from tests.world import User, start_match

from .catalogue import forms, source_messages, translations
from .tour import take_tour

TRANSLATED = [code for code in LANGUAGES if code != "en"]


def key_of(message):
    return message.context, forms(message.id)[0]


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_message_is_missing_or_left_over(code):
    wanted = {key_of(message) for message in source_messages() if message.id}
    have = {key_of(m) for m in translations(code) if m.id and all(forms(m.string)) and not m.fuzzy}
    assert len(wanted) > 400
    assert wanted == have


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_translation_keeps_its_placeholders_and_commands_and_has_every_plural_form(code):
    def fixed_parts(text):
        return set(re.findall(r"\{.*?\}|[{}]|(?<![\w/])/[a-z]{3,}", text))

    catalogue = translations(code)
    assert catalogue.num_plurals == len(set(map(Locale(code).plural_form, range(200))))
    for message in filter(lambda message: message.id, catalogue):
        assert len(forms(message.string)) == (catalogue.num_plurals if message.pluralizable else 1)
        for text in filter(None, forms(message.string)):
            assert fixed_parts(text) == fixed_parts(forms(message.id)[-1]), message.id
            assert unmarked(text) == text, f"the adapters add the marks of direction: {message.id}"


@pytest.mark.parametrize("code", ["en", *(pytest.param(code, marks=pytest.mark.sqlite) for code in TRANSLATED)])
async def test_whole_games_and_every_menu_fit_both_platforms(code, tmp_path):
    shown, _ = await take_tour(code, tmp_path)
    assert (
        sum(bool(screen.picture and screen.picture.scene and screen.picture.scene.banner) for *_, screen in shown) > 6
    )
    for doing, kind, screen in shown:
        # In a Telegram group each command is followed by the bot's name, of up to 32 letters.
        sent = html.unescape(re.sub("<.*?>", "", markup(screen.text, "@" + "n" * 32)))
        room = 1024 if screen.picture or screen.file else 4096
        assert len(sent.encode("utf-16-le")) <= 2 * room, (doing, sent)
        assert len(content(screen.text, notify=True)) < 2000, (doing, sent)
        assert all(len(button.label) <= 80 for row in screen.directed_rows for button in row), (doing, screen.rows)
        if kind == "toast" or (kind == "note" and doing.startswith("[")):
            assert toast(screen.text) == plain(directed(screen.text)), doing
        assert runs_right_to_left(screen.text) == language(code).right_to_left, (doing, sent)


@pytest.mark.parametrize("code", LANGUAGES)
def test_commands_fit_both_platforms(code):
    t = language(code)
    names = [t.word("command", spec.name) for spec in COMMANDS]
    assert (len(set(names)), len(dict(menu(t)))) == (len(COMMANDS), 7)
    assert all(re.fullmatch("[a-z0-9_]{1,32}", name) for name, _ in menu(t))
    for name, spec in zip(names, COMMANDS, strict=True):
        options = [t(f"option|{option.name}") for option in spec.options]
        assert len(set(options)) == len(options), spec.name
        for word in name, *options:
            assert re.fullmatch(r"[-\w\u200c]{1,32}" if code == "fa" else r"[-\w]{1,32}", word)
            assert word == word.lower()
        choices = [label for option in spec.options for label in option.choices.values()]
        for text in map(t, (spec.description, *(option.description for option in spec.options), *choices)):
            assert 1 <= len(text) <= 100, text


def test_a_context_keeps_two_meanings_of_one_word_apart():
    assert (language()("setting|off"), language("ru")("setting|off")) == ("off", "выкл.")


def test_persian_runs_right_to_left_and_each_language_has_its_own_name():
    assert [code for code in LANGUAGES if language(code).right_to_left] == ["fa"]
    assert list(LANGUAGES.values()) == ["English", "فارسی", "Русский", "Türkçe"]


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


async def test_a_client_whose_language_we_lack_is_offered_the_list_once_and_after_its_answer(world):
    hans = world.user("hans", language="de").dm
    await hans.say("/play easy")
    board, offer = hans.messages
    assert (bool(board.screen.turn), offer.labels, offer.screen.private) == (True, [*LANGUAGES.values()], True)
    await world.restart()
    await hans.say("/help")
    assert len(hans.messages) == 3
    await hans.press("Русский", offer)
    await hans.say("/help")
    assert "Играть" in hans.last.labels


@pytest.mark.parametrize("client", ["en-GB", "tr", "fa-IR", None])
async def test_nobody_else_is_offered_the_list(world, client):
    user = world.user("pat", language=client).dm
    await user.say("/help")
    assert len(user.messages) == 1


async def test_a_language_is_chosen_from_one_list_and_a_globe_leads_back_to_it(alice):
    await alice.say("/settings")
    for choice in "فارسی", "Русский":
        await alice.press("🌐")
        assert alice.last.labels[:-1] == [*LANGUAGES.values()]
        await alice.press(choice)
    assert "🌐 Язык: Русский" in alice.last.labels


@pytest.mark.parametrize(
    "name", ["علی\u200cرضا", "👩\u200d👩\u200d👧 ❤️", "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"]
)
def test_a_name_keeps_the_invisible_parts_of_its_spelling(name):
    assert tidy_name(f"\u202e{name}\u200f") == name


async def test_a_name_that_cannot_be_drawn_gives_way_to_the_username_on_the_picture_alone(world, bob):
    sequoyah = User(world, Person("discord:7", "ᏣᎳᎩ", handle="sequoyah"), bob.chat)
    await start_match(sequoyah, bob)
    assert [side.name for side in bob.board.scene.sides] == ["@sequoyah", "Bob"]
    assert "ᏣᎳᎩ" in bob.board.text


async def test_bar_and_off_are_in_the_readers_language_and_can_be_typed_back(world):
    ivan = world.user("ivan", language="ru").dm
    await ivan.say("/play backgammon easy")
    await world.set_position("bar:1 6:5 / 6:5", (2, 1))
    assert any(label.startswith("бар→") for label in ivan.board.labels)
    await world.set_position("6:5 5:5 4:5 / 6:5", (6, 5))
    assert "6→выброс" in " ".join(ivan.board.labels)
    assert not (await ivan.say(f"/move ۶/выброс 5/{language('tr').play('off').upper()}")).said
    assert "6/выброс 5/выброс" in ivan.board.text


@pytest.mark.parametrize(("code", "mirrored"), [("fa", True), ("tr", False)])
async def test_a_bracket_runs_the_way_of_its_language(world, monkeypatch, code, mirrored):
    drawn = []
    monkeypatch.setattr("renderer.brackets.draw_bracket", lambda bracket, *_: drawn.append(bracket) or b"")
    t, users = language(code), [world.user(name, language=code) for name in ("ann", "ben")]
    await users[0].say("/tournament knockout")
    for user in users:
        await user.press(t("Join"))
    await users[0].press(t("Start"))
    assert {bracket.captions.right_to_left for bracket in drawn} == {mirrored}
