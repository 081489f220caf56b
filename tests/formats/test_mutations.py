"""Whatever is done to a text, each parser gives a sound result or a refusal of one line."""

from contextlib import contextmanager

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine import BACKGAMMON, CHECKERS, ROLLS, VARIANTS, Refusal, format_position, parse_play
from bot.engine.codec import dump_match, load_match
from bot.formats import read_match, read_position, write_gnu_id, write_match, write_xgid

from .generated import results
from .samples import MATCH
from .test_writing import TEXT

PIECES = st.one_of(
    st.sampled_from("0123456789/:-*() \n\t"),
    st.sampled_from(["", "bar", "off", "pinned", "D", "Wins ", "Takes", "Game 2", "????", "{x}", "²", "٣", "İ", "\0"]),
    st.sampled_from(["9" * 5000, "-1", "P", "p", "+"]),
    st.text(max_size=3),
)


@st.composite
def mutated(draw, *originals):
    rng = draw(st.randoms(use_true_random=True))
    text = rng.choice(originals)
    for piece in draw(st.lists(PIECES, min_size=1, max_size=3)):
        at, other = rng.randint(0, len(text)), rng.randint(0, len(text))
        insert = text[other : other + 40] if rng.random() < 0.15 else piece
        text = text[:at] + insert + text[at + rng.choice([0, 1, 1, 1, 2, 30]) :]
    return text


@contextmanager
def or_a_clean_refusal():
    try:
        yield
    except Refusal as refusal:
        assert str(refusal).isprintable()
        assert 0 < len(str(refusal)) < 400


@settings(max_examples=300)
@given(mutated("8/5 6/5", "24/18*/13", "31: 8-5, 6-5", "13/11(2) 6/4(2)", "bar/22 6/off"), st.sampled_from(ROLLS))
def test_notation(text, dice):
    tree = read_position(BACKGAMMON, "4HPwATDgc/ABMA", dice).tree
    with or_a_clean_refusal():
        assert parse_play(tree, text).result in {play.result for play in tree.plays}


@settings(max_examples=300)
@given(mutated("24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 bar:1", "24:14 12:pinned / 24:14 13:1", "6:2 / -"), st.data())
def test_position_text(text, data):
    variant = data.draw(st.sampled_from(list(VARIANTS.values())))
    with or_a_clean_refusal():
        match = read_position(variant, text, (6, 5))
        assert all(sum(side) == CHECKERS and min(side) >= 0 for side in match.game.position[:2])
        assert match.tree.plays
        assert read_position(variant, format_position(match.game.position), (6, 5)) == match


@settings(max_examples=400)
@given(mutated("XGID=-b----E-C---eE---c-e----B-:1:-1:1:52:2:4:0:9:10", "4HPkASLgc/ABMA:QYkqASAAIAAA", "4HPwATDgc/ABMA"))
def test_ids(text):
    with or_a_clean_refusal():
        match = read_position(BACKGAMMON, text)
        assert load_match(dump_match(match)) == match
        for write in (write_xgid, write_gnu_id):
            assert read_position(BACKGAMMON, write(match)).game.position == match.game.position


@settings(max_examples=400)
@given(mutated(MATCH, TEXT), st.sampled_from(["utf-8", "utf-16", "cp1251"]))
def test_match_files(text, encoding):
    record = None
    with or_a_clean_refusal():
        record = read_match(text.encode(encoding, errors="replace"))
    if record:
        assert results(read_match(write_match(record)[1].encode())) == results(record)


@given(st.binary(max_size=200), st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", MATCH.encode()]))
def test_any_bytes(data, start):
    with or_a_clean_refusal():
        assert read_match(start + data).events
