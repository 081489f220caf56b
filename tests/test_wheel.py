"""The built package is whole, and runs outside the checkout."""

import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from hatch_build import obstacle

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_and_runs_by_itself(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    files = [path for name in ("bot", "renderer", "storage") for path in (ROOT / name).rglob("*") if path.is_file()]
    assert {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts} <= packed

    script = "import bot.cli; print(bot.__file__); bot.cli.main()"
    command = [sys.executable, "-c", script, "render", "nard", "24:15 / 24:15", "-o", "board.jpg"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True, text=True).stdout
    assert printed.startswith(str(tmp_path / "site"))
    assert (tmp_path / "board.jpg").read_bytes().startswith(b"\xff\xd8")


@pytest.mark.parametrize(
    ("system", "machine", "python", "wanted"),
    [
        ("linux", "x86_64", "3.11", {"bgsage", "numba"}),
        ("win32", "AMD64", "3.11", {"bgsage", "numba"}),
        ("darwin", "arm64", "3.11", {"bgsage", "numba"}),
        ("darwin", "x86_64", "3.11", {"bgsage"}),
        ("linux", "aarch64", "3.11", {"numba"}),
        ("linux", "armv7l", "3.11", set()),
        ("linux", "x86_64", "3.15", {"numba"}),
        ("win32", "x86", "3.13", set()),
        ("win32", "ARM64", "3.11", set()),
        ("win32", "ARM64", "3.13", {"numba"}),
        ("win32", "ARM64", "3.15", set()),
        ("freebsd14", "arm64", "3.13", set()),
    ],
)
def test_an_engine_is_required_only_where_it_has_a_wheel(system, machine, python, wanted):
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    where = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    required = {each.name for each in listed if each.marker is None or each.marker.evaluate(where)}
    assert required & {"bgsage", "numba"} == wanted


@pytest.mark.parametrize(
    ("machine", "build", "is_64_bit", "advice"),
    [
        ("AMD64", "win32", False, "64-bit Python"),
        ("aarch64", "linux-aarch64 arm-unknown-linux-gnueabihf", False, "Raspberry Pi OS (64-bit)"),
        ("x86_64", "linux-x86_64 x86_64-pc-linux-musl", True, "Debian"),
        ("ARM64", "win-arm64", True, "x64 Python"),
        ("ARM64", "win-amd64", True, None),
        ("armv7l", "linux-armv7l", False, None),
    ],
)
def test_an_install_that_no_marker_can_save_says_what_to_do(machine, build, is_64_bit, advice):
    reason = obstacle(machine, build, is_64_bit, has_rust=False)
    assert advice in reason if advice else reason is None
