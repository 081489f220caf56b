import pytest

from bot.engine import BACKGAMMON, LONG_NARDY, NARD, SPORT_NARDY, TAVLA, VARIANTS, Phase, Refusal
from bot.formats import read_position, write_position
from bot.formats.positions import is_position

from .generated import random_record
from .samples import INPUTS

XGID = "XGID=-b----E-C---eE---c-e----B-:0:0:1:42:1:2:0:7:10"
POSITION_ID, MATCH_ID = "4HPwATDgc/ABMA", "cAnqACAACAAE"
WRONG_NUMBERS = "Pip count  X: 52  O: 42 X-O: 1-2/7\nCube: 1\n 31 \nLong - 3 1 Sport\nWahrscheinlich 6-5"


def read(text, **others):
    return read_position(None, text, **others)


@pytest.mark.parametrize(
    ("name", "dice"),
    [
        ("paste-steals-dice", (2, 1)),
        ("paste-not-a-roll", (4, 2)),
        ("paste-too-long", (4, 2)),
        ("gnu-id-in-text", (4, 2)),
    ],
)
@pytest.mark.parametrize("line_break", ["\n", "\r\n", " "])
def test_a_whole_paste_has_its_own_dice_even_when_a_chat_joins_its_lines(name, dice, line_break):
    text = (INPUTS / f"{name}.txt").read_text().replace("\n", line_break)
    assert is_position(text)
    assert read(text).game.dice == dice


@pytest.mark.parametrize(
    "text",
    [
        f"GNU Backgammon  Position ID: {POSITION_ID}\n                 Match ID   : {MATCH_ID}",
        f"Position-ID: {POSITION_ID}    Match-ID: {MATCH_ID}\n{XGID}",
        f"Position-ID: {POSITION_ID}    Match-ID: {MATCH_ID}",
        f"GNU Backgammon  ID de position\xa0: {POSITION_ID}\n ID de match\xa0: {MATCH_ID}",
        f"Peliaseman ID: {POSITION_ID}\nOttelun ID: {MATCH_ID}",
        f"ポジション ID：{POSITION_ID}\nマッチ ID：{MATCH_ID}",
        f"Match ID: {MATCH_ID}\nPosition ID: {POSITION_ID}",
        f"{MATCH_ID}:{POSITION_ID}",
        f"\x1b[32m{POSITION_ID}\x1b[0m:{MATCH_ID}",
        f"Позиция {POSITION_ID}:{MATCH_ID}.",
        f"What now ({XGID})?",
        f"```\n{XGID}\n```",
        f"\u200f{XGID}\u200e",
        XGID.removeprefix("XGID="),
    ],
)
@pytest.mark.parametrize("line_break", ["\n", " "])
def test_an_id_is_found_in_any_language_and_no_other_number_or_name_counts(text, line_break):
    paste = f"{WRONG_NUMBERS}\n{text}\n{WRONG_NUMBERS}".replace("\n", line_break)
    assert read(text) == read(paste) == read(XGID)


@pytest.mark.parametrize(
    "text",
    [
        f"{XGID} 65",
        f"{XGID}\n6-5",
        f"6 5 {XGID}",
        f"short nardy {XGID} ۶۵",
        f"65 {XGID}\n{WRONG_NUMBERS}",
        f"{XGID} 6,5\n{WRONG_NUMBERS}",
        f"bg 65 GNU Backgammon  Position ID: {POSITION_ID}\nMatch ID: {MATCH_ID}\n{WRONG_NUMBERS}",
        f"{POSITION_ID}:{MATCH_ID} 65",
    ],
)
def test_dice_that_stand_alone_beside_an_id_replace_its_own(text):
    assert read(text) == read(XGID, dice=(6, 5))


@pytest.mark.parametrize(
    "text",
    [
        "long-nardy 24:14 13:1 / 24:15 65",
        "6 5 24:14, 13:1/24:15 Длинные нарды",
        "uzun tavla 24:14 13:1 / 24:15\n6–5",
        "Game 2, move 13: Ann lost 0.25 with 31\n`long-nardy 24:14 13:1 / 24:15 65`\nBest: 24/13",
    ],
)
def test_position_text_takes_its_game_and_dice_as_words(text):
    assert is_position(text)
    assert read(text) == read_position(LONG_NARDY, "24:14 13:1 / 24:15", (6, 5))


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_a_printed_position_reads_back_with_all_that_a_hint_goes_by(variant):
    def essentials(match):
        game = match.game
        cube = (game.cube.value, game.cube.owner is None, game.cube.owner == game.mover)
        score = match.length and (match.score[game.mover], match.score[1 - game.mover])
        return match.variant, match.length, score, game.position, game.phase, game.dice, cube, game.crawford

    record = random_record(variant, variant.usual_lengths[1], seed=4, giving_up=0.02)
    live = [match for *_, match in record.walk() if match.game.phase not in (Phase.OPENING, Phase.OVER)]
    assert any(match.game.phase is Phase.DOUBLED for match in live) == variant.has_cube
    for match in live:
        assert essentials(read(write_position(match))) == essentials(match)


def test_a_position_is_printed_with_only_the_words_that_matter():
    for text in ("tavla 6:5 / bar:1 3-1", "sport-nardy 6:5 / 6:5 match=5 score=4-2 crawford"):
        assert write_position(read(text)) == text


@pytest.mark.parametrize(
    ("variant", "text", "cause"),
    [
        (None, f"{XGID} 71", "not a roll"),
        (None, f"31 {XGID} 65", "more than one roll"),
        (None, f"tavla {XGID}", "backgammon only"),
        (None, f"Position ID: {POSITION_ID}\nMatch ID: {MATCH_ID[:-1]}", "12 more"),
        (BACKGAMMON, "long-nardy 24:15 / 24:15", "more than one game"),
        (None, "long-nardy 24:15 / 24:14\n13:x", "cannot read"),
        (TAVLA, "6:5 / 6:5 my-cube=2", "without the cube"),
        (SPORT_NARDY, "6:5 / 6:5 their-cube=2 doubled", "double on offer"),
        (SPORT_NARDY, "6:5 / 6:5 match=3 score=3-0", "already ended"),
        (NARD, "6:5 / 6:5 match=1", "between 2 and 101"),
        (None, XGID + " " * 50_000, "too long"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_paste_is_refused_with_its_cause(variant, text, cause):
    with pytest.raises(Refusal, match=cause):
        read_position(variant, text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "hello",
        "8/5 6/5",
        "31: 8/5",
        "Congratulation",
        "Wahrscheinlich",
        "at 12:30/tomorrow",
        "https://a.example/b:c",
    ],
)
def test_ordinary_talk_is_no_position(text):
    assert not is_position(text)


@pytest.mark.parametrize("filler", [" ", ":", "1 ", "-", "a", "xgid", "1:1 ", "AAAAAAAAAAAAAA ", "\n", ":1/", "gnu "])
def test_the_longest_paste_of_one_thing_is_read_or_refused(filler):
    """Any pattern that backtracked would not finish."""
    junk = filler * (24_000 // len(filler))
    assert read(f"{junk}\nx {XGID}\nx {junk}") == read(XGID)
    with pytest.raises(Refusal):
        read(f"{junk}1:1 / x {junk} xgid= {POSITION_ID}:x".replace("AAAAAAAAAAAAAA", "/" * 14))
