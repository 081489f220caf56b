"""Packs a tournament's matches into a .zip, within the limits of our own reader."""

import json
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from bot.engine import Match, Record
from bot.engine.codec import load_event
from bot.features.match.model.stored import StoredMatch
from bot.formats import write_match
from bot.formats.archives import MAX_MEMBERS

EVENTS_AN_ARCHIVE = 600_000
"""About a thousand matches to 7 points. More are sent in parts, so that each stays within what a chat takes."""
EVENTS_A_BATCH = 15_000
"""What one child process writes, well within its time."""


class Entry(NamedTuple):
    """A match to be written, with its events as they are stored."""

    path: str
    """Without its suffix."""
    names: tuple[str, str]
    start: Match
    events: list[str]


def in_groups(matches: Iterable[StoredMatch], most_events: int) -> Iterator[list[StoredMatch]]:
    """The matches in order, as many together as stay within so many events, and within an archive's count."""
    group: list[StoredMatch] = []
    events = 0
    for stored in matches:
        if group and (events + stored.events > most_events or len(group) == MAX_MEMBERS):
            yield group
            group, events = [], 0
        group.append(stored)
        events += stored.events
    if group:
        yield group


def write_files(entries: Iterable[Entry]) -> dict[str, str]:
    """Each match's file, by its path. This is slow."""
    files = {}
    for path, names, start, events in entries:
        suffix, text = write_match(Record(names, start, tuple(load_event(json.loads(event)) for event in events)))
        files[path + suffix] = text
    return files


def pack(files: Mapping[str, str]) -> bytes:
    with ZipFile(stream := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return stream.getvalue()
