"""The files that hold the host's settings: where they are, what they say, and which of their lines have no effect."""

import io
import os
import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from dotenv.parser import parse_stream
from platformdirs import user_config_path

_OURS = re.compile(r"^NARDBOT|(TELEGRAM|DISCORD|BOT).*TOKEN|^TOKEN$", re.IGNORECASE)
_PLAIN_NAME = re.compile(r"[A-Z_]+|[a-z_]+")
"""Anything else may be a name that has run into its value, and is never printed."""
_READ_BY_COMPOSE = "NARDBOT_DOMAIN"


class SetupError(Exception):
    """Something that the host must put right. The message is one line."""


class Line(NamedTuple):
    """A line that is neither blank nor a comment. It has no name if it is not NAME=value."""

    place: str
    name: str | None
    value: str


def own_file() -> Path:
    return user_config_path("nardbot", appauthor=False) / "nardbot.env"


def folder_file() -> Path:
    return Path(".env").absolute()


def usual_files() -> list[Path]:
    """Return the files that are read. The later one wins."""
    return [own_file(), folder_file()]


def describe_files() -> str:
    """Return which files are read, or else where none was found."""
    found = [str(file) for file in _present(usual_files())]
    return ", then ".join(found) or f"no file at {own_file()} or {folder_file()}"


def _present(files: Sequence[Path]) -> Iterator[Path]:
    return filter(os.path.isfile, files)  # Path.is_file would raise for a home folder that systemd has hidden.


def _lines(files: Sequence[Path]) -> Iterator[Line]:
    for file in _present(files):
        try:
            text = file.read_text("utf-8-sig")
        except OSError as error:
            raise SetupError(f"Cannot read {file}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise SetupError(f"Cannot read {file}: save it with the encoding UTF-8.") from None
        # Not through the model's own `env_file`, which would expand a ${…} in a password.
        for name, value, (written, number), is_broken in parse_stream(io.StringIO(text)):
            if name or is_broken:
                blank_lines = written.removesuffix(written.lstrip()).count("\n")
                yield Line(f"{file}, line {number + blank_lines}", None if value is None else name, value or "")


def read_files(files: Sequence[Path]) -> dict[str, str]:
    """Return what the files hold, by names in capitals. A name's last line wins, even if its value is empty."""
    return {line.name.upper(): line.value for line in _lines(files) if line.name}


def place_of(name: str, files: Sequence[Path]) -> str | None:
    """Return the file and line from which a setting has its value. None if it has not come from these files."""
    places = {line.name.upper(): line.place for line in _lines(files) if line.name}
    return None if os.environ.get(name) else places.get(name)


def switched_off(known: Collection[str]) -> Iterator[str]:
    """Yield a sentence for each setting that one line gives and a later one empties."""
    lines = list(_lines(usual_files()))
    for name in known:
        naming = [line for line in lines if (line.name or "").upper() == name]
        given = [line for line in naming if line.value.strip()]
        if given and not naming[-1].value.strip() and not os.environ.get(name):
            empty, hidden = naming[-1].place, given[-1].place
            yield f"{empty}: the empty {name} switches off the one in {hidden}. Delete the empty one to use that."


def mistakes(known: Collection[str]) -> Iterator[str]:
    """Yield a sentence for each line that is not understood, and each unknown name that looks meant for us."""
    for place, name, _ in _lines(usual_files()):
        if name and (name.upper() in (*known, _READ_BY_COMPOSE) or not (_OURS.search(name) or _nearest(name, known))):
            continue
        if name and _PLAIN_NAME.fullmatch(name):
            yield f"{place}: {_unknown(name, known)}"
        else:
            yield f"{place}: this is not understood. Write NAME=value, on one line."
    for name in os.environ:
        if name.startswith("NARDBOT_") and name not in known and _PLAIN_NAME.fullmatch(name) and _nearest(name, known):
            yield f"The environment: {_unknown(name, known)}"


def _nearest(name: str, known: Collection[str]) -> list[str]:
    return get_close_matches(name.upper(), known, n=1, cutoff=0.8)


def _unknown(name: str, known: Collection[str]) -> str:
    advice = [f"Did you mean {meant}?" for meant in _nearest(name, known)] or [".env.example lists them."]
    return f"{name} is not a setting. {advice[0]}"
