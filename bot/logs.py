"""One line an event, and never a secret in it."""

import logging
import re
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path

_SEED = re.compile(r"\b[0-9a-f]{64}\b")
# At INFO, httpx logs every address, and Telegram's addresses hold the token. The others log whole payloads at DEBUG.
_TALKATIVE = ("aiohttp", "aiosqlite", "asyncio", "discord", "filelock", "httpcore", "httpx", "PIL", "telegram")


class LineFormatter(logging.Formatter):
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
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(LineFormatter(secrets))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.getLogger().level))
