"""Running a bot against the stand-ins."""

import os
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

from tests.patience import PATIENCE

from .shim.addresses import replacements


@contextmanager
def redirected(*rigs):
    """Point this process's libraries at the stand-ins. A library with no stand-in gets no usable address."""
    env = {name: value for rig in rigs for name, value in rig.env.items()}
    with ExitStack() as stack:
        for replacement in replacements(env):
            stack.enter_context(mock.patch.object(*replacement))
        yield


class BotProcess:
    """An unmodified Python program with the stand-ins' tokens in a clean environment. Its output is in `log`."""

    def __init__(self, argv, *rigs, env=None, cwd=None):
        self.argv, self.rigs, self.cwd = [str(word) for word in argv], rigs, cwd
        self.env = {name: os.environ[name] for name in ("PATH", "HOME", "LANG", "TMPDIR") if name in os.environ}
        self.env["XDG_CONFIG_HOME"] = os.devnull  # A developer's own settings must not reach it.
        for rig in rigs:
            self.env |= rig.env
        self.env |= {name: str(value) for name, value in (env or {}).items()}
        self.env |= {"CHATRIG": "1", "CHATRIG_REDIRECT": "1", "PYTHONUNBUFFERED": "1"}
        self.env["PYTHONPATH"] = str(Path(__file__).parent / "shim")
        self.process = None
        self._output = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (closed on exit)

    @property
    def log(self):
        descriptor = self._output.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")

    def start(self, wait=True, stdin=subprocess.DEVNULL):
        for rig in self.rigs:
            rig.ready = False
        self.process = subprocess.Popen(
            self.argv, env=self.env, cwd=self.cwd, stdin=stdin, stdout=self._output, stderr=self._output
        )
        for rig in self.rigs if wait else ():
            try:
                rig.wait_for(lambda rig=rig: rig.ready or self.process.poll() is not None, PATIENCE)
            finally:
                if not rig.ready:
                    self.stop(signal.SIGKILL)
                    raise RuntimeError(f"the bot did not come up:\n{self.log}")
        return self

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        if self.process.poll() is None:
            self.process.send_signal(how)
            try:
                self.process.wait(30)
            except subprocess.TimeoutExpired:
                self.process.kill()
        return self.process.wait()

    def restart(self, how=signal.SIGKILL):
        self.stop(how)
        return self.start()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()
        self._output.close()
