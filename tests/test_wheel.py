"""The built package is whole, and runs outside the checkout."""

import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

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
    ("system", "machine", "wanted"),
    [
        ("linux", "x86_64", {"bgsage", "numba"}),
        ("win32", "AMD64", {"bgsage", "numba"}),
        ("darwin", "arm64", {"bgsage", "numba"}),
        ("darwin", "x86_64", {"bgsage"}),
        ("linux", "aarch64", {"numba"}),
        ("linux", "armv7l", set()),
    ],
)
def test_an_engine_is_required_only_where_it_has_a_wheel(system, machine, wanted):
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    where = {"sys_platform": system, "platform_machine": machine, "python_version": "3.11"}
    required = {each.name for each in listed if each.marker is None or each.marker.evaluate(where)}
    assert required & {"bgsage", "numba"} == wanted
