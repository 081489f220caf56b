"""Right-to-left text, as the Unicode algorithm lays it out."""

import re

import pytest
from bidi import get_display

from bot.adapters.discord.markup import content
from bot.adapters.telegram.markup import markup
from bot.engine.typed import unmarked
from bot.i18n.direction import directed
from bot.i18n.text import Span, Style, bold, code, joined, lines, plain, user_text
from bot.messaging.screen import Button, Screen

WORDS, OFF, BAR = "بازی کرد و برد", "خارج", "بار"


def seen(line, client=None):
    """From left to right. A client may fix the direction, or go by the first letter."""
    return unmarked(get_display(line, base_dir=client))


@pytest.mark.parametrize("client", [None, "L", "R"])
@pytest.mark.parametrize(
    "notation",
    ["24/18*/13 13/11(2)", "24→18 8→5*", "6-5", "3 : 5", "−0.125", "+12.3", "52.1%", "/move 8/5 6/5", "UTC+3", "1:05"],
)
def test_notation_keeps_its_order_and_a_line_that_begins_with_a_name_runs_right_to_left(notation, client):
    line = plain(directed(joined("⚪", user_text("Ann"), WORDS, notation, WORDS)))
    assert seen(line, client) == f"{WORDS[::-1]} {notation} {WORDS[::-1]} Ann ⚪"


def test_a_play_keeps_its_order_with_persian_words_for_bar_and_off():
    line = plain(directed(joined(f"{WORDS}: {BAR}/22* 6/{OFF}(2) 5→{OFF}.")))
    assert seen(line) == f".{BAR[::-1]}/22* 6/{OFF[::-1]}(2) 5→{OFF[::-1]} :{WORDS[::-1]}"


def test_a_score_stays_beside_its_players():
    heading = joined("⚪", user_text("علی"), bold("3 : 5"), "⚫", user_text("رضا"))
    first, _ = plain(directed(lines(heading, WORDS))).split("\n")
    assert seen(first) == "⚪ یلع 3 : 5 ⚫ اضر"


@pytest.mark.parametrize("client", [None, "L", "R"])
def test_a_button_keeps_its_order(client):
    rows = ((Button("24→18", "a"), Button(f"6→{OFF} 5→{OFF}", "b")),)
    labels = [seen(button.label, client) for button in Screen(joined(WORDS), rows).directed_rows[0]]
    assert labels == ["24→18", f"6→{OFF[::-1]} 5→{OFF[::-1]}"]
    assert Screen(joined("To play", user_text(WORDS)), rows).directed_rows == rows


def test_marks_stay_out_of_what_is_copied_or_followed():
    text = lines(WORDS * 3, code("XGID=-b----E-C:0"), code("a\nb"), Span("https://t.me/bot?start=x", Style.LINK))
    assert "<code>XGID=-b----E-C:0</code>" in markup(text)
    assert "```\na\nb\n```" in content(text)
    assert re.search(r"https://\S+", content(text))[0] == "https://t.me/bot?start=x"
    assert unmarked(plain(directed(text))).strip() == plain(text)
