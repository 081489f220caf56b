"""The systemd unit, the Dockerfile, and the container's back-off."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    ("file", "kept"), [("deploy/nardbot.service", "/var/lib/nardbot/nardbot.db"), ("Dockerfile", "/data/nardbot.db")]
)
def test_a_deployment_keeps_its_database_and_needs_a_token(file, kept):
    text = (ROOT / file).read_text()
    assert f"NARDBOT_DATABASE={kept}" in text
    assert "NARDBOT_REQUIRE_TOKEN=true" in text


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
