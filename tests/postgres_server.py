"""A PostgreSQL server of the tests' own, on loopback and in a folder that goes with it."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from .ports import free_port

# PostgreSQL refuses to run as root.
USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def _program(name):
    """Debian keeps them off the PATH."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")]))
    if found is None:
        raise RuntimeError(f"PostgreSQL's {name} is not installed")
    return found


class PostgresServer:
    def __init__(self, durable=False):
        """Unless `durable` it never waits for the disk, which only a power cut could tell."""
        self.port = free_port()
        self.url = f"postgresql://nardbot:hush-hush@127.0.0.1:{self.port}/postgres"
        self._settings = f"-p {self.port} -h 127.0.0.1 -k '' -c max_connections=200 -c fsync={durable}"

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="nardbot-postgres-"))
        (self._folder / "password").write_text("hush-hush")
        for path in (self._folder, self._folder / "password") if USER else ():
            shutil.chown(path, USER)
        self._run("initdb", "-U", "nardbot", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    @property
    def pid(self):
        return int((self._folder / "data" / "postmaster.pid").read_text().split()[0])

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", self._settings)

    def stop(self, mode="immediate"):
        """`immediate` is a crash, and `fast` an orderly stop."""
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def _run(self, name, *arguments):
        command = [_program(name), "-D", "data", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=USER, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
