"""The command line, run as a user runs it."""

import subprocess
import sys
from pathlib import Path

NARDBOT = Path(sys.executable).with_name("nardbot")


def nardbot(*arguments, stdin=b""):
    """The exit status, standard output and standard error."""
    run = subprocess.run([NARDBOT, *map(str, arguments)], input=stdin, capture_output=True, check=False)
    return run.returncode, run.stdout.decode(), run.stderr.decode()


def output(*arguments, stdin=b""):
    status, printed, complaint = nardbot(*arguments, stdin=stdin)
    assert (status, complaint) == (0, "")
    return printed


def error(*arguments):
    """The one line that a refused command prints."""
    status, printed, complaint = nardbot(*arguments)
    assert (status, printed, complaint.count("\n")) == (1, "", 1), complaint
    return complaint
