"""Names and sentences in any script: which glyphs, in what order, and where."""

import random
from dataclasses import replace
from datetime import datetime
from itertools import chain

import numpy as np
import pytest

from benchmarks.contact_sheet import NAMES
from renderer import can_draw, draw_chances_graph, draw_rating_graph, draw_replay, shaping
from renderer.shaping import drawable_graphemes, shape
from renderer.text import NAMELESS, name_or_icon, render_line

from .reading import HEIGHT
from .test_board import OPENING, changed, pixels

SCRIPTS = {
    "Latin": ("Işıl İnce", "Nguyễn"),
    "Cyrillic": ("Ёжик", "Қайрат"),
    "Greek": ("Γιώργος", "Ελένη"),
    "Armenian": ("Արամ", "Անահիտ"),
    "Georgian": ("გიორგი", "ᲜᲘᲜᲝ"),
    "Persian": ("علی\u200cرضا", "پژمان"),
    "Arabic": ("مُحَمَّد", "فاطمة"),
    "Hebrew": ("דָּוִד", "שרה"),
    "Devanagari": ("प्रिया", "लक्ष्मी"),
    "Bengali": ("সৌরভ", "অঞ্জলি"),
    "Gurmukhi and Gujarati": ("ਗੁਰਪ੍ਰੀਤ", "ધ્રુવ"),
    "Tamil and Telugu": ("முருகன்", "శ్రీనివాస్"),
    "Kannada and Malayalam": ("ಕೃಷ್ಣ", "ശ്രീജ"),
    "Oriya and Sinhala": ("ସୁନୀତା", "කුමාර"),
    "Thai and Lao": ("น้ำผึ้ง", "ພອນ"),
    "Khmer and Burmese": ("ស្រីពេជ្រ", "အောင်ဆန်း"),
    "Ethiopic": ("ኃይሌ", "ጥሩነሽ"),
    "emoji": ("🎲", "❤️", "🇦🇲", "🇬🇪", "👨\u200d👩\u200d👧", "1️⃣"),
}
UNKNOWN = "ᏣᎳᎩ"  # Cherokee, which no font here has


def named(name):
    return replace(OPENING, sides=(replace(OPENING.sides[0], name=name), OPENING.sides[1]))


def glyphs(text):
    return [(glyph.font, glyph.id) for glyph in shape(drawable_graphemes(text)).glyphs]


def drawn(text, *room):
    line = render_line(text, 42, *room)
    return line.mask.size, line.mask.tobytes()


def test_names_in_each_script_have_plates_of_their_own_with_no_missing_glyph():
    names = list(chain(*SCRIPTS.values()))
    plates = {name: pixels(named(name))[HEIGHT - 72 :] for name in ("", UNKNOWN, *names)}
    assert len({plate.tobytes() for plate in plates.values()}) == len(plates)
    for name in names:
        assert can_draw(name)
        assert "".join(drawable_graphemes(name)) == name
        assert all(glyph and glyph != font.get_nominal_glyph(ord("◌")) for font, glyph in glyphs(name)), name
        assert (plates[name] != plates[""]).any(axis=-1).sum() > 300, name


@pytest.mark.parametrize("name", ["<b>@everyone", "W" * 5000, "﷽" * 40, "Z" + "\u0301\u0316" * 90, *chain(*NAMES)])
def test_a_name_is_written_within_its_plate(name):
    left, top, right, bottom = changed(named(""), named(name))
    assert (left >= 100, top >= HEIGHT - 66, right < 490, bottom <= HEIGHT - 6) == (True, True, True, True)


def test_persian_letters_join_except_across_a_non_joiner():
    alone = glyphs("م")[0]
    assert len({alone, *glyphs("ممم")}) == 4
    assert glyphs("م\u200cم") == [alone, alone]
    assert drawn("علی\u200cرضا") != drawn("علیرضا")


def test_indic_letters_and_emoji_combine():
    assert glyphs("कि")[1] == glyphs("क")[0]  # the vowel is typed after, and written before
    assert [len(glyphs(text)) for text in ("क्ष", "🇦🇲", "👨\u200d👩\u200d👧", "👍🏽", "1️⃣")] == [1] * 5


@pytest.mark.parametrize(
    ("text", "from_the_left"),
    [
        ("אבג", "ג|ב|א"),
        ("Anna אב", "Anna |ב|א"),
        ("אב Anna 7", "Anna 7 |ב|א"),
        ("אב (Anna)", "(Anna) |ב|א"),
        ("\u200fAnna אב", "ב|א| Anna"),
        ("\u2068אב\u2069 wins", "ב|א| wins"),
        ("مسابقه، 7 : 3", "7 : 3 |،|مسابقه"),
        ("مسابقه ۷–۳", "۷|–|۳| |مسابقه"),
        ("مباراة ٧ - ٣", "٧| - |٣| |مباراة"),
        ("بهترین: 24/18 13/11*(2)", "24/18 13/11*(2) :|بهترین"),
        ("تاس 6-5: bar/20 6/off بود", "بود| 6-5: bar/20 6/off |تاس"),
        ("خطا −0.123", "−0.123 |خطا"),
        ("دور 2 از 5", "5 |از| 2 |دور"),
        ("א user42-1 ב", "ב| user42-1 |א"),
        ("\u202eAnna", "Anna"),
    ],
)
def test_mixed_directions_keep_their_order_and_so_do_scores_and_moves(text, from_the_left):
    assert glyphs(text) == [glyph for piece in from_the_left.split("|") for glyph in glyphs(f"a{piece}a")[1:-1]]


@pytest.mark.parametrize(
    ("banner", "plain", "mark"), [("Anna برد", "سفید برد", "\u200f"), ("علی wins", "Black wins", "\u200e")]
)
def test_a_banner_runs_the_way_of_its_language_whatever_name_begins_it(banner, plain, mark):
    shown = replace(OPENING, banner=banner, plain_banner=plain)
    assert changed(shown, replace(OPENING, banner=mark + banner)) is None
    assert changed(shown, replace(OPENING, banner=banner)) is not None


@pytest.mark.parametrize("grapheme", ["क्षि", "น้ำ", "ကော", "👨\u200d👩\u200d👧", "🇦🇲", "ǭ̈", "שָׁ"])
def test_a_long_name_is_cut_between_graphemes(grapheme):
    whole = {drawn(grapheme * count + "…") for count in range(1, 16)}
    for width in range(150, 250, 9):
        assert drawn(grapheme * 30, width) in whole
        assert width - 100 < drawn(grapheme * 30, width)[0][0] <= width + 2


@pytest.mark.parametrize("name", ["𝐀𝐧𝐧𝐚", "Ａｎｎａ", "An\u200bna\n", "꧁Anna꧂", "\u0301Anna\x00"])
def test_a_name_is_written_without_ornaments_that_no_font_has(name):
    assert can_draw(name)
    assert drawn(name) == drawn("Anna")


def test_a_half_is_not_spelled_out():
    assert drawable_graphemes("4½") == ["4", "½"]


@pytest.mark.parametrize("name", [UNKNOWN, "\u202e\u200d\x00", "\ud800", "\u3164", "\u2800", " ", "\u2068\u2069"])
def test_a_name_that_cannot_be_drawn_is_known_and_leaves_no_plate_empty(name):
    assert not can_draw(name)
    assert changed(named(NAMELESS), named(name)) is None
    assert changed(named(""), named(name)) is not None


def test_of_a_name_half_unknown_the_rest_is_written():
    assert not can_draw(f"Bruce {UNKNOWN}")
    assert changed(named("Bruce …"), named(f"Bruce {UNKNOWN}")) is None


def test_a_banner_with_an_unwritable_name_gives_way_to_the_plain_one():
    assert changed(OPENING, replace(OPENING, banner="White wins")) is not None
    fallback = replace(OPENING, banner=f"{UNKNOWN} wins", plain_banner="White wins")
    assert changed(replace(OPENING, banner="White wins"), fallback) is None


def test_chinese_japanese_and_korean_need_the_extra(monkeypatch):
    def forget():
        for cached in shaping.font_for, shaping._drawable_form, can_draw, name_or_icon:
            cached.cache_clear()

    names = "李小龙", "さくら", "김민준"
    with monkeypatch.context() as patch:
        patch.setattr(shaping, "CJK", ("not_installed", "font.otf"))
        forget()
        assert not any(map(can_draw, names))
    forget()
    pytest.importorskip(shaping.CJK[0])
    assert all(map(can_draw, names))
    assert all(glyph for name in names for _, glyph in glyphs(name))


@pytest.mark.parametrize(
    "draw",
    [
        lambda name: draw_rating_graph([(datetime(2026, 1, 1), 1500)], name),
        lambda name: draw_chances_graph([], (name, "Boris"), ""),
        lambda name: draw_replay([named(name)]),
    ],
)
def test_the_other_pictures_write_these_scripts_too(draw):
    assert len({draw(name) for name in ("", "پژمان", "Արամ")}) == 3


def test_any_text_is_set_within_its_room_with_no_missing_glyph():
    chance = random.Random(1)
    common = list("".join(chain(*SCRIPTS.values())) + "\u2066\u2067\u2068\u2069\u202a\u202c 12:/-*()\n")
    for _ in range(400):
        odd = [chr(chance.randrange(chance.choice((0x3000, 0x20000)))) for _ in range(20)]
        text = "".join(chance.choices(common + odd * 4, k=chance.randrange(30)))
        line = render_line(text, 42, 300, 34)
        assert line.mask.width < 350, ascii(text)
        assert max(line.rise, line.mask.height - line.rise) <= 30, ascii(text)
        assert all(glyph for _, glyph in glyphs(text)), ascii(text)
        assert np.asarray(line.mask).any() or not can_draw(text), ascii(text)
