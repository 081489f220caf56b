"""The systemd unit, the Dockerfile, and the container's back-off."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    ("file", "kept"), [("deploy/nardbot.service", "/var/lib/nardbot/nardbot.db"), ("Dockerfile", "/data/nardbot.db")]
)
def test_a_deployment_keeps_its_database_and_secret_and_needs_a_token(file, kept):
    text = (ROOT / file).read_text()
    assert f"NARDBOT_DATABASE={kept}" in text
    assert f"NARDBOT_SECRET_FILE={kept.replace('.db', '.secret')}" in text
    assert "NARDBOT_REQUIRE_TOKEN=true" in text


def test_the_processes_of_compose_share_a_secret_in_a_volume_that_their_user_owns():
    compose = (ROOT / "deploy/compose.yaml").read_text()
    assert "NARDBOT_SECRET_FILE: /secret/nardbot.secret" in compose
    assert "- secret:/secret\n" in compose
    assert "install -d -o nardbot -m 700 /data /secret" in (ROOT / "Dockerfile").read_text()


def test_a_container_in_a_crash_loop_waits_longer_each_time(tmp_path):
    for name in ("nardbot", "sleep"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@"\n')
        (tmp_path / name).chmod(0o755)
    env = {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}", "NARDBOT_DATABASE": str(tmp_path / "nardbot.db")}

    def start(*words):
        command = ["sh", ROOT / "deploy/entrypoint.sh", *words]
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout.split()

    assert start() == ["nardbot"]
    assert [int(start()[1]) for _ in range(10)] == [1, 3, 7, 15, 31, 63, 127, 255, 300, 300]
    assert start("doctor") == ["nardbot", "doctor"]
    (tmp_path / "last-start").write_text("1000 300\n")
    assert start() == ["nardbot"]


def test_a_checkout_on_windows_keeps_the_line_ends_that_scripts_need(tmp_path):
    files = (".gitattributes", "deploy/entrypoint.sh", "deploy/nardbot.service", "Makefile", ".ci/run")
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    for words in (["init"], ["add", "."], ["checkout-index", "--all", "--prefix=windows/"]):
        subprocess.run(["git", "-c", "core.autocrlf=true", *words], cwd=tmp_path, capture_output=True, check=True)
    assert not [name for name in files if b"\r" in (tmp_path / "windows" / name).read_bytes()]


def test_on_windows_make_uses_only_what_windows_has():
    command = ["make", "--dry-run", "--always-make", "--no-print-directory", "OS=Windows_NT", "run", "test", "lint"]
    env = {"PATH": os.environ["PATH"]}
    steps = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=True).stdout.splitlines()
    assert {step.split()[0].rpartition("/")[0] or step.split()[0] for step in steps} == {"py", "npm", ".venv/Scripts"}
    assert not any("'" in step for step in steps)
