"""The `nardbot` command."""

import io
import os
import sys
from collections.abc import Callable

import typer

from bot.config import SetupError
from bot.engine import Refusal
from storage import StorageError

from .backups import backup, restore
from .hint import HintCommand, hint
from .hosting import compile_engines, copy, doctor, reset_secret
from .match_files import replay, review, verify
from .positions import moves, puzzles, render
from .run import local, run
from .setup import setup
from .train import train

__all__ = ["main"]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.callback(invoke_without_command=True)(run)
_GROUPS: dict[str, tuple[Callable[..., None], ...]] = {
    "Hosting": (setup, local, doctor, compile_engines, backup, restore, copy, reset_secret),
    "Positions and match files": (moves, hint, render, replay, review, verify),
    "For contributors": (train, puzzles),
}
for _group, _commands in _GROUPS.items():
    for _command in _commands:
        app.command(
            "compile" if _command is compile_engines else None,
            cls=HintCommand if _command is hint else None,
            # A position may begin with "-", which is no option.
            context_settings={"ignore_unknown_options": _command in (moves, hint, render)},
            rich_help_panel=_group,
        )(_command)


def main() -> None:
    """Run the command. An error that the user can put right is one line on standard error, and a non-zero status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console or a pipe on Windows may lack a name's letters. Standard error escapes them already.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(prog_name="nardbot", standalone_mode=False))
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (Refusal, SetupError, StorageError) as error:
        sys.exit(f"nardbot: {error}")
    except OSError as error:
        sys.exit(f"nardbot: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:
        print(f"nardbot: {' '.join(error.format_message().split())}", file=sys.stderr)
        sys.exit(2)
