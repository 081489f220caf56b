"""`nardbot copy`."""

import asyncio
from typing import Annotated

import typer

from bot.config import SetupError, default_secret_file
from storage import Address, parse_address

_HELP = "A SQLite file, or a postgresql:// address."


def copy(
    source: Annotated[str, typer.Argument(help=_HELP)], target: Annotated[str, typer.Argument(help=_HELP)]
) -> None:
    """Copy a whole database into an empty one, and verify the copy. Stop the bot first."""
    from storage import copying

    old, new = _address("source", source), _address("target", target)
    rows = asyncio.run(copying.copy(old, new))
    print(f"Copied {old} to {new}, and verified all {sum(rows.values()):,} rows.")
    print(f"It holds {rows['players']:,} players and {rows['matches']:,} matches. Set NARDBOT_DATABASE to it.")
    if (file := default_secret_file(old)).is_file() and file != default_secret_file(new):
        print(f"The secret is not copied. If it is still in {file}, set NARDBOT_SECRET_FILE to that.")


def _address(role: str, text: str) -> Address:
    try:
        return parse_address(text)
    except ValueError as error:
        raise SetupError(f"The {role} is not valid: {error}.") from None
