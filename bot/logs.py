"""Sets up logging: one line for each event, with no secret in it."""

import logging
import re
import sys
import traceback
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

_SEED = re.compile(r"\b[0-9a-f]{64}\b")
# At INFO, httpx logs every address, and Telegram's addresses hold the token. The others log whole payloads at DEBUG.
_QUIETED = ("aiohttp", "aiosqlite", "asyncio", "discord", "filelock", "httpcore", "httpx", "PIL", "telegram")
MOST_REPEATS = 20
"""The most warnings and errors that one line of code may log in a minute."""


class RepeatFilter(logging.Filter):
    """Drops warnings and errors beyond `MOST_REPEATS`. The next one that is logged says how many were dropped."""

    def __init__(self) -> None:
        super().__init__()
        self._minute = 0.0
        self._seen: Counter[tuple[str, int]] = Counter()
        self._left_out: Counter[tuple[str, int]] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        if (minute := record.created // 60) != self._minute:
            self._minute, self._seen = minute, Counter()
        self._seen[source := (record.pathname, record.lineno)] += 1
        if self._seen[source] > MOST_REPEATS:
            self._left_out[source] += 1
            return False
        if left_out := self._left_out.pop(source, 0):
            record.msg = f"(after {left_out} more like it) {record.msg}"
        elif self._seen[source] == MOST_REPEATS:
            record.msg = f"(any more like it this minute are only counted) {record.msg}"
        return True


class LineFormatter(logging.Formatter):
    """Formats a record and its traceback as one line, with secrets and dice seeds hidden."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        self._secrets = list(secrets)

    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {record.getMessage()}"
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)[-4:]
            line += f": {error!r} at " + " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in reversed(frames))
        for secret in self._secrets:
            line = line.replace(secret, "[token]").replace(secret.replace(":", "%3A"), "[token]")
        return _SEED.sub("[hidden]", " ".join(line.split()))


def start_logging(level: str, secrets: Iterable[str]) -> None:
    """Log to standard error from `level` up, and only warnings and errors from libraries."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(LineFormatter(secrets))
    handler.addFilter(RepeatFilter())
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _QUIETED:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.getLogger().level))
    # Its one warning quotes a peer's address and header.
    logging.getLogger("aiohttp.websocket").setLevel(logging.ERROR)
