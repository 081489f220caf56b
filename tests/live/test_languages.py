"""Other languages through the real libraries."""

import pytest

from bot.i18n.language import LANGUAGES, language


def test_a_persian_board_is_marked_line_by_line_and_takes_persian_digits(stage, rig):
    reza = stage.player(rig, "reza").dm
    reza.press(reza.say("settings").buttons[0].label)
    reza.press("فارسی")
    board = reza.say("play", level="easy", game="backgammon", length="تا ۵")
    assert all(line.startswith("\u200f\u2067") for line in board.text.splitlines() if line)
    assert any("\u20668→5\u2069" in button.label for button in board.buttons)
    reza.say("move", play="۸/۵ ٦/٥")
    assert "\u20668/5 6/5\u2069" in reza.board.text


def test_a_client_whose_language_we_lack_gets_its_board_and_then_the_list_once(stage, rig):
    hans = stage.player(rig, "hans", locale="de")
    offer = hans.say("play", level="easy")
    assert [button.label for button in offer.buttons] == [*LANGUAGES.values()]
    assert hans.board.button("Done")
    assert "Play" in [button.label for button in hans.say("start").buttons]


@pytest.mark.parametrize(
    ("chat", "text"), [("dm:ali", "/Играть длинные до 5 легко"), ("club", "/oyna@rig_bot uzun 5'e kadar kolay")]
)
def test_telegram_takes_aliases_as_typed_and_lists_the_latin_ones(stage, chat, text):
    rig, ali = stage.telegram, stage.player(stage.telegram, "ali", chat)
    stage.act(rig, lambda: rig.say("ali", chat, text, wait=False))
    assert "Long nardy, match to 5 points" in ali.board.text
    listed = [{entry["command"] for entry in rig.commands[code]} & {"play", "oyna"} for code in ("ru", "tr", "fa")]
    assert listed == [{"play"}, {"oyna"}, {"play"}]


def test_discord_shows_a_turkish_client_its_own_names(stage):
    play = next(command for command in stage.discord.commands if command["name"] == "play")
    assert play["name_localizations"] == {"ru": "играть", "tr": "oyna"}
    assert play["description_localizations"]["tr"] == language("tr")(play["description"])
