"""Where a database is: a SQLite file, or a PostgreSQL server."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

_SCHEME = re.compile(r"([a-z][a-z0-9+]+)://", re.IGNORECASE)
_PASSWORD = re.compile(r"://[^:/]*:(.*)@|[?&](?:ssl)?password=([^&]*)")


@dataclass(frozen=True)
class Server:
    """A `postgresql://` address. Printing it leaves the password out."""

    url: str = field(repr=False)

    @property
    def passwords(self) -> list[str]:
        found = [text for parts in _PASSWORD.findall(self.url) for text in parts if text]
        return [*found, *map(unquote, found)]

    def __str__(self) -> str:
        return _PASSWORD.sub(lambda part: part[0].replace(part[1] or part[2] or "\0", "***"), self.url)


Address = Path | Server


def parse_address(text: str) -> Address:
    """Read a file's path or a server's address. Raises ValueError, whose message never quotes an address."""
    if scheme := _SCHEME.match(text):
        if scheme[1].lower() not in ("postgresql", "postgres"):
            raise ValueError("it must be a file's path, or an address that begins with postgresql://")
        return Server(text)
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:
        raise ValueError(f"there is no home folder for {Path(text).parts[0]}") from None
