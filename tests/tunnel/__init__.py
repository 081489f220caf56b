"""A stand-in for `cloudflared`. The real program is never run."""

import json
import os
import signal
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tests.patience import PATIENCE


class Opened(NamedTuple):
    address: str
    """What the bot is told, with a closing slash."""
    local: str
    """Where that address really leads: a port on loopback, which closes with the tunnel."""
    pid: int


class StandInTunnel:
    """Give the bot `env`, whose PATH holds this program alone, so that the real one cannot be found.

    Its addresses are https ones that resolve nowhere. With `for_browser` they are the loopback ones themselves.
    """

    def __init__(self, folder, installed=True, for_browser=False):
        self.folder = Path(folder) / "tunnel"
        self.folder.mkdir()
        self.env = {"PATH": str(self.folder)}
        self._record = self.folder / "opened"
        self._record.touch()
        if for_browser:
            (self.folder / "for-browser").touch()
        if installed:
            self.install()

    def install(self):
        draft = self.folder / "draft"
        draft.write_text(f"#!{sys.executable} -IS\n" + Path(__file__).with_name("cloudflared.py").read_text())
        draft.chmod(0o755)
        draft.rename(self.folder / "cloudflared")

    def opened(self, number=1):
        """Wait for the tunnel of this number, counting from 1."""
        deadline = time.monotonic() + PATIENCE
        while len(lines := self._record.read_text().splitlines()) < number:
            assert time.monotonic() < deadline, f"tunnel {number} was never opened"
            time.sleep(0.05)
        return Opened(*json.loads(lines[number - 1]))

    def crash(self, opened):
        """End the program. The bot starts another, with a new address."""
        os.kill(opened.pid, signal.SIGKILL)

    def drop(self, opened):
        """Have the service forget the tunnel, while the program runs on and tries again."""
        os.kill(opened.pid, signal.SIGUSR1)
