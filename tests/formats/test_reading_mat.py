import re
from dataclasses import replace

import pytest

from bot.engine import BACKGAMMON, Ending, Phase, Refusal, Resigned, apply
from bot.formats import MAX_FILE_BYTES, check_size, move_numbers, read_match, read_position, sheet_reader

from .generated import final, results
from .samples import INPUTS, MATCH, RESULTS

CLEAN = read_match(MATCH.encode())

REAL = {
    "galaxy_01": (3, [(0, 3)]),
    "galaxy_02": (16, [(1, 2)]),
    "galaxy_03": (3, [(1, 1), (0, 3)]),
    "galaxy_04": (16, [(1, 1)]),
    "galaxy_05": (5, [(0, 1), (0, 1), (1, 2), (1, 1), (0, 1), (0, 1), (0, 1)]),
    "galaxy_06": (7, [(1, 1), (0, 1), (0, 2), (1, 1), (1, 2), (1, 1), (1, 2)]),
    "galaxy_07": (1, [(1, 1)]),
    "galaxy_08": (5, [(0, 5)]),
    "studio_01": (3, [(1, 1), (1, 2)]),
    "studio_02": (3, [(0, 2), (0, 1)]),
    "studio_03": (7, [(1, 7)]),
    "studio_04": (9, [(1, 2), (1, 7)]),
    "studio_05": (13, [(0, 2), (0, 1), (0, 10)]),
    "studio_06": (9, [(1, 1), (0, 8), (0, 1)]),
}
"""The recorded winners and points, the last game's only up to those needed to win the match."""


def read(text):
    return read_match(text.encode())


def edited(old, new):
    assert old in MATCH
    return MATCH.replace(old, new)


def refusal(data):
    with pytest.raises(Refusal) as raised:
        read_match(data if isinstance(data, bytes) else data.encode())
    return str(raised.value)


@pytest.mark.parametrize("name", REAL)
def test_a_real_match_replays_with_the_recorded_winners_and_points(shared, name):
    record = read_match((shared / "matches" / f"{name}.txt").read_bytes())
    length, score, counted = record.start.length, [0, 0], []
    for winner, points in results(record):
        counted.append((winner, min(points, length - score[winner])))
        score[winner] += points
    assert (length, counted) == REAL[name]
    assert final(record).is_over == (name not in ("galaxy_02", "galaxy_04"))


def test_a_clean_file_gives_its_names_results_and_crawford_game():
    assert (CLEAN.names, CLEAN.start.length, results(CLEAN)) == (("Ann", "Bob"), 3, RESULTS)
    assert final(CLEAN).game.crawford
    assert final(CLEAN).winner == 1


def test_moves_are_numbered_as_the_file_numbers_its_rows():
    assert move_numbers(CLEAN)[:8] == [1, 1, 2, 2, 2, 2, 3, 3]


def tabbed(width):
    def indent(line):
        stops = [line[at : at + width] for at in range(0, len(line), width)]
        return "".join(stop.rstrip() + "\t" if stop.endswith("  ") else stop for stop in stops)

    return "\n".join(map(indent, MATCH.split("\n")))


SAVED = {
    "CRLF": MATCH.replace("\n", "\r\n").encode(),
    "CR": MATCH.replace("\n", "\r").encode(),
    "doubled CR": MATCH.replace("\n", "\r\r\n").encode(),
    "byte-order mark": MATCH.encode("utf-8-sig"),
    "UTF-16": MATCH.encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + MATCH).encode("utf-16-be"),
    "UTF-16 with no mark": MATCH.encode("utf-16-le"),
    "UTF-32": MATCH.encode("utf-32"),
    "tabs of 8": tabbed(8).encode(),
    "tabs of 4": tabbed(4).encode(),
    "a tab for every gap": re.sub("  +", "\t", MATCH).encode(),
    "one space for every gap": re.sub("  +", " ", MATCH).encode(),
    "no indentation": re.sub("(?m)^ +", "", MATCH).encode(),
    "indented": re.sub("(?m)^", " " * 12, MATCH).encode(),
    "no-break spaces": MATCH.replace(" ", "\xa0").encode(),
    "blank lines": MATCH.replace("\n", "\n\n").encode(),
    "trailing spaces": MATCH.replace("\n", "   \n").encode(),
    "no final newline": MATCH.rstrip().encode(),
    "terminal colours": edited("  2) 62: 24/18", "\x1b[1;32m  2) 62: 24/18\x1b[0m").encode(),
    "end-of-file mark": (MATCH + "\x1a").encode(),
    "padding": MATCH.encode() + bytes(500),
    "a header": ("+---------------+\n| Club night: 7 point match, final |\nGame 9\n\n" + MATCH).encode(),
    "a footer": (MATCH + "\nSent from my phone\nWinner: Bob\n").encode(),
    "an empty game after the end": (MATCH + " Game 4\n Ann : 2     Bob : 3\n").encode(),
    "capitals": MATCH.upper().replace("ANN", "Ann").replace("BOB", "Bob").encode(),
    "ratings": MATCH.replace("Ann :", "Ann,1650.25 :").replace("Bob :", "Bob, 1500 :").encode(),
    "comments": edited("  2) 62", "; a loose play\n  2) 62").encode(),
    "no stars": edited("*", "").encode(),
    "the low die first": edited("31: 8/5", "13: 8/5").encode(),
    "Cannot Move": edited("66:            ", "66: Cannot Move").encode(),
    "Resigns": edited("      Wins 2 points\n", "  4)                Resigns\n      Wins 2 points\n").encode(),
    "Losses": edited("                                  Wins 2", "  3)  Losses 2 point   Wins 2").encode(),
    "empty rows": edited("\n\n Game 2", "\n  5)      \n\n Game 2").encode(),
    "no line for a win": edited("      Wins 2 points\n", "").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(way):
    if way in ("a tab for every gap", "one space for every gap", "no indentation"):
        # Without columns, only the points can tell who won the last game, and here either player could have.
        assert "cannot tell who resigned" in refusal(SAVED[way])
        ending = re.sub(rb"\s*Wins 2 points and", b"\n3) Losses 2 point Wins 2 points and", SAVED[way])
        assert read_match(ending) == CLEAN
    else:
        assert read_match(SAVED[way]) == CLEAN


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (("Søren Müller", "José"), "latin-1"),
        (("Þórður", "Bob"), "latin-1"),
        (("Иван Петров", "Ян"), "cp1251"),
        (("Иван", "Bob"), "cp1251"),
        (("Пётр", "Ann"), "cp1251"),
        (("Işık", "Bob"), "cp1254"),
        (("علي", "رضا"), "cp1256"),
        (("Иван 🎲", "李"), "utf-8"),
        (("Иван", "José"), "utf-16"),
        (("Smith, John", "#1 Game 2"), "ascii"),
        (("; Wins 3 points", "31: 8/5"), "ascii"),
    ],
)
def test_names_survive_in_any_usual_encoding(names, encoding):
    record = read_match(MATCH.replace("Ann", names[0]).replace("Bob", names[1]).encode(encoding))
    assert (record.names, record.events) == (names, CLEAN.events)


@pytest.mark.parametrize(
    ("name", "names"), [("turkish-cp1254", ("Barış", "Ayşe")), ("narrow-console", ("Пётр", "Ann"))]
)
def test_names_survive_however_many_moves_surround_them(name, names):
    data = (INPUTS / f"{name}.mat").read_bytes()
    assert read_match(data).names == read_match(data + b"; 31: 8/5 6/5 Doubles Takes\n" * 2000).names == names


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "picture"),
        (b"RIFF\x01\0\0\0WEBPVP8 ", "picture"),
        (b"RGMH\x01\0\0\0" + bytes(40), "eXtreme Gammon file is damaged"),
        (b"PK\x03\x04....", "archive"),
        (b"%PDF-1.7\n" + MATCH.encode(), "document"),
        (rb"{\rtf1 " + MATCH.encode(), "document"),
        (b"(;FF[4]GM[6]CA[UTF-8]", ".sgf"),
        (bytes(range(256)), "binary"),
        (b"", "empty"),
        (b"Dear Bob, here is the match.\n", "not a match file"),
        (b"3 point match\n", "no game"),
        (b" " * (MAX_FILE_BYTES + 1), "1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_match_file_is_named(data, cause):
    assert cause in refusal(data)


def test_the_size_can_be_checked_before_a_download():
    check_size(MAX_FILE_BYTES)
    with pytest.raises(Refusal, match="1 MB"):
        check_size(MAX_FILE_BYTES + 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("62: 24/18 13/11", "62: 24/18 13/10", "Game 1, move 2: 13/10 does not fit the dice"),
        ("65: 24/13", "65: 24/19 24/18", "Game 2, move 1: That point is closed"),
        ("62: 24/18 13/11", "62:            ", "Game 1, move 2: You still have a 6 to play"),
        ("62: 24/18 13/11", "72: 24/17 13/11", "Game 1, move 2: A die shows 1 to 6"),
        ("62: 24/18 13/11", "62: Illegal play (3;0;1)", "Game 1, move 2: The file records an illegal play"),
        ("31: 8/5 6/5", "33: 8/5(2) 6/3(2)", "Game 1, move 1: The opening roll cannot be a double"),
        ("Takes", "Beavers => 4", "Game 2, move 2: This match has a beaver"),
        ("2)  Doubles => 2", "2)  Doubles => 4", "Game 2, move 2: This double makes the stake 2, not 4"),
        ("61: 13/7 8/7", " Doubles => 2", "Game 3, move 2: This is the Crawford game"),
        ("Bob : 1\n  1) 65", "Bob : 2\n  1) 65", "Game 2 starts at 0-2, but the games before it make the score 0-1"),
        ("Ann : 2", "Ann : 1", "Game 2, move 3: A game with the cube at 2 cannot pay 1"),
        (" Ann : 0                         Bob : 1\n", "", "Game 2 lacks the line with the names"),
        ('"Backgammon"', '"NackGammon"', "a match of NackGammon"),
        ("and the match\n", "and the match\n" + MATCH, "Game 1 comes after the end of the match"),
    ],
)
def test_a_fault_is_refused_with_its_game_and_move(old, new, message):
    assert message in refusal(edited(old, new))


@pytest.mark.parametrize(
    ("last_words", "message"),
    [
        ("44: 24/20(2) 13/", "cut off in game 2, move 1"),
        ("44: 24/20(2)", "cut off in game 2, move 1"),
        ("  2)  Doub", "cut off in game 2, move 2"),
        ("      Wins 2 po", "cut off in game 2, move 3"),
        (" Game 3\n Ann : 2   ", "cut off at the start of game 3"),
        ("Wins 1 point\n\n Gam", "cut off at the start of game 2"),
    ],
)
def test_a_truncated_file_says_where_it_stops(last_words, message):
    assert message in refusal(MATCH[: MATCH.index(last_words) + len(last_words)])


def test_no_cut_of_a_file_changes_a_result():
    for size in range(len(MATCH)):
        try:
            found = results(read(MATCH[:size]))
        except Refusal:
            continue
        assert found == RESULTS[: len(found)], size


@pytest.mark.parametrize("last_roll", ["21:", "21: ????"])
def test_a_game_may_stop_unfinished_after_a_roll(last_roll):
    record = read(MATCH[: MATCH.index("21: 13/11 24/23")] + last_roll + "\n")
    assert results(record) == RESULTS[:2]
    assert (final(record).game.phase, final(record).game.dice) == (Phase.MOVE, (2, 1))


@pytest.mark.parametrize("claim", ["1 point and the match", "4016 point"])
def test_a_last_game_that_is_resigned_pays_what_wins_the_match_whatever_the_file_claims(claim):
    assert results(read(edited("2 points and the match", claim))) == RESULTS


def test_a_match_that_ends_short_of_its_length_was_conceded():
    end = final(read(edited("3 point match", "9 point match").replace("2 points and", "8 points and")))
    assert (end.winner, end.game.result.ending, end.score) == (1, Ending.CONCEDED, (2, 4))


def test_a_dead_cube_may_be_doubled_as_servers_allow():
    record = read(MATCH[: MATCH.index(" Game 2")].replace("3 point match", "1 point match"))
    assert results(record) == [(1, 1)]


def test_a_file_may_switch_the_crawford_rule_off():
    text = '; [Crawford "Off"]\n' + edited("61: 13/7 8/7                21: 13/11 24/23", " Doubles => 2    Takes")
    assert results(read(text)) == RESULTS


def test_a_file_may_begin_in_the_middle_of_a_match():
    record = read("3 point match\n" + MATCH[MATCH.index(" Game 3") :])
    assert (record.start.score, final(record).number, final(record).game.crawford) == ((2, 1), 3, True)


def test_a_game_may_be_given_up_before_its_first_roll():
    text = MATCH[: MATCH.index("  1) 42")] + "      Wins 1 point and the match\n"
    assert results(read(text)) == [*RESULTS[:2], (0, 1)]


def test_a_money_session_holds_many_games():
    assert results(read(edited("3 point match", "0 point match").replace(" and the match", ""))) == RESULTS


def test_each_move_of_a_long_file_is_played_once(monkeypatch):
    game = MATCH[MATCH.index(" Game 1") : MATCH.index(" Game 2")]
    played = []
    monkeypatch.setattr(sheet_reader, "apply", lambda match, event: played.append(event) or apply(match, event))
    record = read("0 point match\n" + game * 300)
    assert len(played) == len(record.events) == 300 * 10


@pytest.mark.parametrize("filler", [" ", ":", "1", "1 ", "; [", "31: ", "Wins ", "\t", "\n", "a : 1 "])
def test_a_megabyte_of_one_thing_is_read_or_refused(filler):
    """Any pattern that backtracked would not finish."""
    junk = filler * ((MAX_FILE_BYTES - 2000) // len(filler))
    for text in (junk + "x\n", "3 point match\nGame 1\n" + junk + "x\n"):
        assert refusal(text)


def test_a_gammon_may_be_resigned_on_other_servers_when_it_can_no_longer_be_lost():
    saved = read_position(BACKGAMMON, "6:14 / 1:2")
    assert apply(replace(saved, unlimited_cube=True), Resigned(0, 2)).score == (0, 2)
    with pytest.raises(Refusal, match="cannot be resigned"):
        apply(saved, Resigned(0, 2))
