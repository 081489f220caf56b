import pytest

from bot.engine import Misplayed, Played, Refusal, format_position
from bot.formats import read_leniently, read_match

from .generated import final, results
from .samples import INPUTS, MATCH, RESULTS, SGF

BOARD = "AE[a:y]AW[f][f][f][f][f][h][h][h][m][m][m][m][m][x][x]AB[t][t][s][s][s][s][q][q][l][l][l][l][l][a][a]"


def test_gnubgs_own_file_is_read():
    record = read_match((INPUTS / "sgf.sgf").read_bytes())
    assert (record.names, record.start.length, results(record)) == (("Ilse", "Tomas"), 3, [(1, 1)])


@pytest.mark.parametrize(
    "text", [SGF, SGF.replace("\n", ""), SGF.replace("\n", "\r\n\r\n  "), f"Our match:\n{SGF}\n(sent from my phone)"]
)
def test_the_main_line_is_the_same_match_as_its_mat_file(text):
    assert read_match(text.encode("utf-16")) == read_match(MATCH.encode())


def test_a_line_may_break_after_the_opening_bracket():
    record = read_match((INPUTS / "sgf-open-bracket.sgf").read_bytes())
    assert (record.names, results(record)) == (("Ann", "Bob"), [(1, 1)])


def test_a_centred_cube_in_the_root_sets_up_nothing():
    record = read_match((INPUTS / "sgf-root-cube.sgf").read_bytes())
    assert sum(isinstance(event, Played) for event in record.events) == 3
    assert final(record).game.result is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(;", "(\n\t;\n"),
        ("(;FF", "Saved today: (;;FF"),
        ("GM[6]", "GaMe [6] ;"),
        ("PW[Ann]", "PW\n[A\\\nnn]"),
        ("[length:3]", " [Length: 3]\n"),
        ("FF[4]", "MULTIGOGM[1]CP[A club, 2020]CV[1]CO[c]"),
        ("W[62xrmk]", "W[62 xr mk];"),
        ("B[double]", "B[Double]"),
        ("CA[UTF-8]", "CA[UTF-16]"),
        ("CA[UTF-8]", "CA[rot13]"),
    ],
)
def test_every_spelling_of_a_file_is_the_same_match(old, new):
    assert read_match(SGF.replace(old, new).encode()) == read_match(MATCH.encode())


@pytest.mark.parametrize(
    ("name", "encoding"), [("Oğuz", "windows-1254"), ("Ян", "KOI8-R"), ("Þór", "ISO-8859-1"), ("能", "Shift_JIS")]
)
def test_a_declared_encoding_wins(name, encoding):
    assert read_match(SGF.replace("UTF-8", encoding).replace("Ann", name).encode(encoding)).names == (name, "Bob")


def test_a_name_may_hold_anything():
    assert read_match(SGF.replace("Ann", r"(;Ян [2\] \\").encode()).names == ("(;Ян [2] \\", "Bob")


def test_a_last_roll_may_be_unplayed():
    text = SGF.replace("RE[B+2R]", "").replace(";B[21lnab]", ";PL[B]DI[21]")
    assert final(read_match(text.encode())).game.dice == (2, 1)


@pytest.mark.parametrize("entered", [";PL[B]DI[21]", ";B[21lnab]"])
def test_an_edited_board_is_an_illegal_play(entered):
    data = SGF.replace(";B[31qtst]", f"{entered};PL[W]{BOARD}").encode()
    record, slips = read_leniently(data)
    misplay = next(event for event in record.events if isinstance(event, Misplayed))
    assert format_position(misplay.result) == "24:2 13:5 8:2 6:4 5:2 / 24:2 13:5 8:3 6:5"
    assert (results(record), len(slips)) == (RESULTS, 1)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("GM[6]", "GM[1]", "other game than backgammon"),
        ("RU[Crawford]", "RU[Crawford:Nackgammon]", "match of Nackgammon"),
        (";B[31qtst]", f";PL[B]{BOARD};B[31qtst]", "sets up a position"),
        ("RU[Crawford]", "SU[Hyper]", "match of Hyper"),
        ("RE[B+1]", "CV[2]", "sets up a position"),
        ("RE[B+1]", "CV[1]CO[w]", "sets up a position"),
        (";W[66]", ";W[66];CV[4]", "sets up a position"),
        ("W[62xrmk]", "W[62xrmj]", "Game 1, move 2: 13/10 does not fit"),
        ("W[62xrmk]", "W[62x]", "Game 1, move 2: I cannot read"),
        ("[21lnab])\n", "[21ln", "cut off in game 3, move 2"),
    ],
)
def test_a_fault_is_named(old, new, cause):
    with pytest.raises(Refusal, match=cause):
        read_match(SGF.replace(old, new).encode())


@pytest.mark.parametrize("filler", ["(", "[", "\\", ";", " ", "A", "C[]", "( ", ")(;"])
def test_a_long_run_of_one_thing_is_refused(filler):
    """Any pattern that backtracked would not finish."""
    with pytest.raises(Refusal):
        read_match(("(;GM[6]" + filler * (100_000 // len(filler))).encode())
