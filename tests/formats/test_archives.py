"""A .zip of matches, and the limits on what any file may unpack to."""

import struct
import subprocess
import sys
from zipfile import ZIP_BZIP2

import pytest

from bot.engine import Refusal
from bot.formats import read_leniently, read_match
from bot.formats.archives import read_archive

from .generated import story
from .packing import records_of, xg_file, xgp_file, zip_file
from .samples import MATCH, SGF

SAMPLE = read_match(MATCH.encode())
MB = 2**20


def outcomes(data, **limits):
    members = read_archive(data, read_leniently, **limits)
    return {name: str(found) if isinstance(found, Refusal) else story(found.record) for name, found in members}


def test_each_file_is_read_or_named_with_its_reason():
    matches = {"a.mat": MATCH, "май/b.sgf": SGF, "c.xg": xg_file(records_of(SAMPLE))}
    others = {"notes.txt": "Bring dice", "p.xgp": xgp_file(SAMPLE.start), "in.zip": zip_file(matches)}
    found = outcomes(zip_file({**matches, **others, "май/": "", "__MACOSX/._a.mat": "x", ".DS_Store": "x"}))
    assert [*found] == [*matches, *others]
    assert all(found[name] == story(SAMPLE) for name in matches)
    assert "not a match file" in found["notes.txt"] and "a position" in found["p.xgp"]
    assert "an archive" in found["in.zip"]


def test_a_damaged_member_spoils_no_other():
    data = bytearray(zip_file({"a.mat": MATCH, "b.mat": MATCH}))
    data[60] ^= 255
    assert outcomes(bytes(data)) == {"a.mat": "That archive is damaged or cut off.", "b.mat": story(SAMPLE)}
    assert "unusual compression" in outcomes(zip_file({"a.mat": MATCH}, ZIP_BZIP2))["a.mat"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zip_file({"a.mat": MATCH})[:-30], "damaged or cut off"),
        (zip_file({}), "empty"),
        (zip_file({"[Content_Types].xml": "<a/>"}), "a document"),
        (zip_file(dict.fromkeys("abc", MATCH)), "over 2 files"),
    ],
    ids=range(4),
)
def test_a_whole_archive_is_refused_by_name(data, cause):
    with pytest.raises(Refusal, match=cause):
        outcomes(data, most=2)


CAPPED = """
import pathlib, resource, sys
from bot.engine import Refusal
from bot.formats import read_leniently
from bot.formats.archives import is_archive, read_archive

held = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 96 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
for path in sys.argv[1:]:
    data = pathlib.Path(path).read_bytes()
    try:
        print([*read_archive(data, read_leniently)][-1].content if is_archive(data) else read_leniently(data))
    except Refusal as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it caps the address space")
def test_the_limits_hold_in_96_mb_of_memory_and_no_disk(tmp_path):
    zeros = bytes(100 * MB + 77)
    honest = zip_file({"a.mat": zeros})
    stated = struct.pack("<L", len(zeros))
    long_xg = xg_file([zeros[: 32 * MB - 1]], 32 * MB)
    entry = honest[honest.index(b"PK\1\2") : honest.index(b"PK\5\6")]
    files = [
        (honest, "unpacks to over 8 MB"),
        (honest.replace(stated, struct.pack("<L", 1000)), "damaged"),
        (zip_file(dict.fromkeys("abcdefghi", zeros[: 8 * MB])), "archive unpacks to over 64 MB"),
        (zip_file(dict.fromkeys("ab", long_xg)), "archive unpacks to over 64 MB"),
        (honest[:100] + entry * 150_000, "over 2000 files"),
        (xg_file([zeros[: 33 * MB]]), "unpacks to over 32 MB"),
        (xg_file([zeros], 32 * MB), "damaged"),
    ]
    for number, (data, _) in enumerate(files):
        (tmp_path / str(number)).write_bytes(data)
    command = [sys.executable, "-B", "-c", CAPPED, *sorted(tmp_path.iterdir())]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for line, (_, cause) in zip(printed, files, strict=True):
        assert cause in line
