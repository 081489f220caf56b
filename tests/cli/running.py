"""The command line, run as a user runs it."""

import os
import pickle
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

NARDBOT = Path(sys.executable).with_name("nardbot")


@cache
def _forking():
    script = Path(__file__).with_name("forking.py")
    return subprocess.Popen([sys.executable, "-P", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def nardbot(*arguments, stdin=b""):
    """The exit status, standard output and standard error. Python's own settings are not read anew."""
    with tempfile.TemporaryDirectory() as folder:
        streams = given, printed, complaint = [Path(folder, name) for name in ("in", "out", "err")]
        given.write_bytes(stdin)
        pickle.dump(([*map(str, (NARDBOT, *arguments))], {**os.environ}, Path.cwd(), streams), _forking().stdin)
        _forking().stdin.flush()
        return int(_forking().stdout.readline()), printed.read_bytes().decode(), complaint.read_bytes().decode()


def output(*arguments, stdin=b""):
    status, printed, complaint = nardbot(*arguments, stdin=stdin)
    assert (status, complaint) == (0, "")
    return printed


def error(*arguments):
    """The one line that a refused command prints."""
    status, printed, complaint = nardbot(*arguments)
    assert (status, printed, complaint.count("\n")) == (1, "", 1), complaint
    return complaint
