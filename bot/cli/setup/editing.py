"""Changing a settings file, while keeping all else that the host has written there."""

import io
import os
from pathlib import Path

from dotenv.parser import parse_stream

from bot.config import read_file

_HEADING = "# nardbot's settings. Keep this file private. `nardbot setup` changes it, and so may you.\n"


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def value(self, name: str) -> str:
        """Return what the bot would use: the environment's value, or else the file's."""
        return (os.environ.get(name) or read_file(self.path).get(name, "")).strip()

    def save(self, name: str, value: str) -> None:
        """Set one value, which is a single word. The file is replaced whole, readable only by its owner."""
        path = self.path.resolve()
        text = path.read_text("utf-8-sig") if path.exists() else _HEADING
        entries = list(parse_stream(io.StringIO(text)))
        kept = "".join(entry.original.string for entry in entries if (entry.key or "").upper() != name)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = path.with_name(f"{path.name}.partial")
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as file:
            # Unquoted, since Docker's --env-file would take quotes for part of the value.
            print(kept.rstrip("\n"), f"{name}={value}", sep="\n", file=file, flush=True)
            os.fsync(file.fileno())
        draft.replace(path)
        if os.environ.get(name, "").strip() not in ("", value):
            print(f"{name} is also set in the environment, which wins. Unset it there.")
