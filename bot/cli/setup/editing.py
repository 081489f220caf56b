"""Changing the settings files, while keeping all else that the host has written there."""

import io
import os

from dotenv.parser import parse_stream

from bot.settings_files import folder_file, own_file, read_files, usual_files

_HEADING = "# nardbot's settings. Keep this file private. `nardbot setup` changes it, and so may you.\n"


def current_value(name: str) -> str:
    """Return what the bot would use: the environment's value, or else the files'."""
    return (os.environ.get(name) or read_files(usual_files()).get(name, "")).strip()


def save_value(name: str, value: str) -> None:
    """Set one value, which is a single word: in `.env` if that names it, and otherwise in the user's own file.

    The file is replaced whole, readable only by its owner.
    """
    path = (folder_file() if name in read_files([folder_file()]) else own_file()).resolve()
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
    print(f"Saved in {path}")
    if os.environ.get(name, "").strip() not in ("", value):
        print(f"{name} is also set in the environment, which wins. Unset it there.")
