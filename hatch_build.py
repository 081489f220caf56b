"""Stops an installation that could only fail later, with the reason. No dependency marker can tell these Pythons."""

import platform
import shutil
import sys
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def obstacle(machine: str, build: str, is_64_bit: bool, has_rust: bool) -> str | None:
    """Say why this Python lacks wheels. `machine` is the system's, which markers see, and `build` is Python's own."""
    if not is_64_bit and machine.lower() in ("amd64", "x86_64", "arm64", "aarch64"):
        return (
            "it is 32-bit, and the engines are not made for that. Install a 64-bit Python, or Raspberry Pi OS (64-bit)"
        )
    if "musl" in build:
        return "it uses musl, as on Alpine, and the engines are not made for that. Use Debian, or nardbot's own image"
    if "win-arm64" in build and not has_rust:
        return (
            "python-bidi and uharfbuzz have no wheels for Windows on ARM. Install the x64 Python, which runs there too"
        )
    return None


class PlatformCheck(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build = f"{sysconfig.get_platform()} {sysconfig.get_config_var('HOST_GNU_TYPE')}"
        if reason := obstacle(platform.machine(), build, sys.maxsize > 2**32, bool(shutil.which("cargo"))):
            raise SystemExit(f"nardbot cannot be installed for this Python: {reason}.")
