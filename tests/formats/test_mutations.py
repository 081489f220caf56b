"""Whatever is done to a text, each parser gives a sound result or a refusal of one line."""

import json
from contextlib import contextmanager

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine import BACKGAMMON, CHECKERS, ROLLS, VARIANTS, Refusal, format_position, parse_play
from bot.engine.codec import dump_event, dump_match, dump_refusal, load_event, load_match, load_refusal
from bot.engine.notation import is_play
from bot.formats import read_leniently, read_match, read_position, write_match, write_position, write_xgid
from bot.formats.files import decode_lines
from bot.formats.positions import is_position
from tests.gnubg import write_gnu_id

from .generated import final, results
from .samples import ILLEGAL, INPUTS, MATCH, SGF
from .test_writing import TEXT

PIECES = st.one_of(
    st.sampled_from("0123456789/:-*() \n\t"),
    st.sampled_from(["", "bar", "off", "pinned", "D", "Wins ", "Takes", "Game 2", "????", "{x}", "²", "٣", "İ", "\0"]),
    st.sampled_from(["9" * 5000, "-1", "P", "p", "+", "[", "]", ";", "\\", "Beavers", "\u200f"]),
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
        assert is_play(text) or not tree.plays[0].steps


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


PASTES = [path.read_text() for path in sorted(INPUTS.glob("*.txt"))]
FILES = ["\n".join(decode_lines(path.read_bytes())) for path in sorted(INPUTS.glob("*.mat"))]
PRINTED = "sport-nardy 24:14 13:1 / 24:15 65 match=5 score=4-2 my-cube=2"


@settings(max_examples=400)
@given(mutated(*PASTES, PRINTED, "tavla 31 24:2 13:5 / bar:1 6:5"))
def test_pastes(text):
    with or_a_clean_refusal():
        match = read_position(None, text)
        assert is_position(text)
        again = read_position(None, write_position(match))
        assert (again.variant, again.length, again.game) == (match.variant, match.length, match.game)


@settings(max_examples=300)
@given(mutated(SGF))
def test_sgf(text):
    record = None
    with or_a_clean_refusal():
        record = read_match(text.encode(errors="replace"))
    if record:
        assert results(read_match(write_match(record)[1].encode())) == results(record)


@settings(max_examples=500)
@given(mutated(MATCH, SGF, ILLEGAL, *FILES))
def test_lenient_reading(text):
    reading = None
    with or_a_clean_refusal():
        reading = read_leniently(text.encode(errors="replace"))
    if reading and reading.record.events:
        record, slips = reading
        assert load_match(dump_match(final(record))) == final(record)
        assert tuple(load_event(json.loads(json.dumps(dump_event(event)))) for event in record.events) == record.events
        for slip in slips:
            with or_a_clean_refusal():
                raise load_refusal(json.loads(json.dumps(dump_refusal(slip))))
        if not slips:
            assert read_match(text.encode(errors="replace")).events == record.events


@given(st.binary(max_size=200), st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", MATCH.encode()]))
def test_any_bytes(data, start):
    with or_a_clean_refusal():
        assert read_match(start + data).events
