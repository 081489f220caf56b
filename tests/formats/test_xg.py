"""eXtreme Gammon's files. The two positions are real; every match is built from the format's records."""

from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from random import Random

import pytest
from xgparse.xgimport import Import

from bot.engine import BACKGAMMON, Misplayed, Played, Refusal, format_position
from bot.formats import read_leniently, read_match, read_position, read_position_file, write_match, write_xgid
from bot.formats.positions import is_position

from .generated import random_record, story
from .packing import game_header, match_header, move_record, records_of, xg_file, xgp_file
from .samples import MATCH

SAMPLE = read_match(MATCH.encode())


@pytest.mark.parametrize(("name", "dice"), [("play.xgp", (6, 5)), ("cube.xgp", None)])
def test_real_positions_are_read_with_only_a_move_records_dice(shared, name, dice):
    match = read_position_file((shared / "cases" / "xgp" / name).read_bytes())
    assert format_position(match.game.position) == "24:1 21:1 13:3 8:3 7:2 6:5 / 24:1 13:6 8:2 6:4 5:2"
    assert (match.game.dice, match.length, match.game.cube.owner, match.jacoby) == (dice, 0, None, True)


def test_the_librarys_own_importer_takes_the_files_that_we_build(tmp_path):
    (path := tmp_path / "built.xg").write_bytes(xg_file(records_of(SAMPLE)))
    assert [segment.seg_type.name for segment in Import(path).get_file_segments()] == ["GDF_HDR", "XG_GAMEFILE"]


@pytest.mark.parametrize(("length", "seed"), [(3, 1), (5, 2), (0, 3), (0, 8)])
def test_a_match_reads_back_play_for_play(length, seed):
    record = random_record(BACKGAMMON, length, seed, giving_up=0, names=("Мария 🎲", "علی"), money=not length)
    read = read_match(xg_file(records_of(record)))
    assert read.names == record.names
    assert story(read) == story(record if length else read_match(write_match(record)[1].encode()))


def test_resignations_are_read_from_a_games_footer():
    assert story(read_match(xg_file(records_of(SAMPLE)))) == story(SAMPLE)


@pytest.mark.parametrize(
    "xgid",
    [
        "XGID=aa--BBCB----dC---c-e---aAB:1:-1:-1:52:2:4:0:7:10",
        "XGID=-b----E-C---eE---c-e----B-:2:1:-1:00:0:0:3:0:10",
        "XGID=-b----E-C---eE---c-e----B-:0:0:1:66:4:2:1:5:10",
    ],
)
def test_a_position_keeps_its_mover_bars_cube_and_score(xgid):
    data = xgp_file(read_position(None, xgid))
    assert write_xgid(read_position_file(data)) == xgid
    with pytest.raises(Refusal, match="a position, not a match"):
        read_match(data)


def with_first_play(change):
    """The sample, with its first move record made again."""
    before, event, after = next(moment for moment in SAMPLE.walk() if isinstance(moment[1], Played))
    records = records_of(SAMPLE)
    records[3] = change(before.game, event.steps, after.game.seen_by(event.seat))
    return xg_file(records)


def test_a_play_is_read_from_its_board_or_else_from_its_steps():
    for change in (lambda game, steps, _: move_record(game, steps), lambda game, _, end: move_record(game, (), end)):
        assert story(read_match(with_first_play(change))) == story(SAMPLE)


@pytest.mark.parametrize("flagged", [0, 2])
def test_an_illegal_play_is_refused_or_named_as_a_slip(flagged):
    data = with_first_play(lambda game, steps, end: move_record(replace(game, dice=(6, 2)), steps, end, flagged))
    with pytest.raises(Refusal, match="Game 1, move 1"):
        read_match(data)
    record, slips = read_leniently(data)
    assert (len(slips), sum(isinstance(event, Misplayed) for event in record.events)) == (1, 1)


def test_what_cannot_be_played_from_the_start_is_refused_by_name():
    first, _, *rest = records_of(SAMPLE)
    elsewhere = read_position(None, "6:2 / 6:2").game.position
    for records, cause in [
        ([match_header(SAMPLE.start, variation=1), game_header(SAMPLE.start), *rest], "Nackgammon"),
        ([first, game_header(SAMPLE.start, elsewhere), *rest], "position of its own"),
        ([first, *rest], "damaged"),
        ([first], "no game"),
    ]:
        with pytest.raises(Refusal, match=cause):
            read_match(xg_file(records))
    with pytest.raises(Refusal, match="a match, not a position"):
        read_position_file(xg_file(records_of(SAMPLE)))


def test_damage_anywhere_gives_a_refusal_and_no_other_error():
    rng, whole = Random(1), xg_file(records_of(SAMPLE))
    for cut in (5, 8300, len(whole) - 1):
        with pytest.raises(Refusal, match="damaged or cut off"):
            read_match(whole[:cut])
    for _ in range(60):
        records = records_of(SAMPLE)[:8]
        stream = BytesIO(records[at := rng.randrange(8)])
        stream.seek(rng.randrange(8, 136))
        stream.write(rng.randbytes(rng.choice([1, 4, 30])))
        records[at] = stream.getvalue()
        outer = bytearray(whole)
        outer[-rng.randrange(1, 120)] = rng.randrange(256)
        for read, data in [(read_leniently, xg_file(records)), (read_position_file, xg_file(records[:4]))]:
            for each in (data, bytes(outer)):
                with suppress(Refusal):
                    read(each)


@pytest.mark.parametrize("ogid", ["11ccccchhhjjjjj:66666888dddddoo:N0N:65:B:R:0:0:7:0", "OGID=jjjjkk:od88866:W2O"])
def test_an_opengammon_id_is_named(ogid):
    assert is_position(ogid)
    with pytest.raises(Refusal, match="an OpenGammon ID"):
        read_position(None, ogid)
