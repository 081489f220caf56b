"""The `nardbot` command."""

import io
import os
import sys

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
for _command in (
    setup,
    local,
    moves,
    hint,
    render,
    replay,
    review,
    verify,
    backup,
    restore,
    copy,
    doctor,
    train,
    puzzles,
):
    # A position may begin with "-", which is no option.
    _settings = {"ignore_unknown_options": _command in (moves, hint, render)}
    app.command(cls=HintCommand if _command is hint else None, context_settings=_settings)(_command)
app.command("compile")(compile_engines)
app.command("reset-secret")(reset_secret)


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
