"""Runs and watches `cloudflared`, whose quick tunnel gives the web board an address with no domain or account."""

import asyncio
import logging
import os
import platform
import re
import shutil
import subprocess
import sys
from contextlib import suppress

from bot.config import parse_web_url
from bot.core.children import end_with_parent, environment_without_secrets
from bot.core.web_address import WebAddress

log = logging.getLogger(__name__)

_RELEASES = "https://github.com/cloudflare/cloudflared/releases/latest"
_INSTALLERS = {"darwin": "brew install cloudflared", "win32": "winget install --id Cloudflare.cloudflared"}
_DEBIAN_PACKAGES = {"x86_64": "cloudflared-linux-amd64.deb", "aarch64": "cloudflared-linux-arm64.deb"}


def installing_advice(system: str, machine: str) -> str:
    if system in _INSTALLERS:
        return f"Install it with: {_INSTALLERS[system]}"
    advice = f"Install the package for this machine from {_RELEASES}"
    if system == "linux" and (package := _DEBIAN_PACKAGES.get(machine)):
        commands = f"curl -fLO {_RELEASES}/download/{package} && sudo dpkg -i {package}"
        return f"{advice} or, on Debian, Ubuntu and Raspberry Pi OS, with: {commands}"
    return advice


NOT_INSTALLED = (
    f"NARDBOT_WEB_URL=tunnel needs the program cloudflared. {installing_advice(sys.platform, platform.machine())}"
)

# Matched from the start of a line, because other lines quote what visitors have asked for.
_ADDRESS = re.compile(r"(?:\S+ INF )?\| +(https?://\S+) +\|")
_CONNECTED = re.compile(r"\S+ INF Registered tunnel connection")
_REFUSED = re.compile(r"\S+ ERR Register tunnel error.*Unauthorized")
_MOST_REFUSALS = 3
"""A new tunnel may be refused once. One that Cloudflare has dropped, as after a long sleep, is refused for ever."""
_ADDRESS_SECONDS = 60
_LOOKING_SECONDS = 10
_FIRST_PAUSE = 1
_LONGEST_PAUSE = 300


def find_program() -> str | None:
    return shutil.which("cloudflared")


async def keep_tunnel(origin: str, address: WebAddress) -> None:
    """Keep a tunnel open to a local server until cancelled, with a growing pause between those that do not last."""
    pause, clock = _FIRST_PAUSE, asyncio.get_running_loop().time
    while True:
        program, began = await _wait_for_program(), clock()
        try:
            reason = await _run(program, origin, address)
        except (OSError, ValueError) as error:
            reason = str(error)
        address.change(None)
        if clock() - began > _LONGEST_PAUSE:
            pause = _FIRST_PAUSE
        log.warning("The tunnel is down (%s). The chat plays on. Trying again in %d s", reason, pause)
        await asyncio.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


async def _wait_for_program() -> str:
    if not find_program():
        log.warning("The chat plays on without the web board. %s", NOT_INSTALLED)
    while not (program := find_program()):
        await asyncio.sleep(_LOOKING_SECONDS)
    return program


async def _run(program: str, origin: str, address: WebAddress) -> str:
    """Run the program until it ends or is no more use, and return why."""
    process = await asyncio.create_subprocess_exec(
        # A quick tunnel does not work beside the configuration file of a named one.
        *(program, "tunnel", "--no-autoupdate", "--config", os.devnull, "--url", origin),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment_without_secrets(),
        preexec_fn=end_with_parent if sys.platform == "linux" else None,
    )
    try:
        assert process.stdout
        return await _read_output(process.stdout, address)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


async def _read_output(output: asyncio.StreamReader, address: WebAddress) -> str:
    line, refusals = "", 0
    with suppress(TimeoutError):
        async with asyncio.timeout(_ADDRESS_SECONDS) as timeout:
            async for data in output:
                line = data.decode(errors="replace").strip() or line
                if found := _ADDRESS.fullmatch(line):
                    timeout.reschedule(None)
                    address.change(parse_web_url(found[1]))
                    log.info("The web board's address is now %s", address.current)
                elif _CONNECTED.match(line):
                    refusals = 0
                elif _REFUSED.match(line) and (refusals := refusals + 1) == _MOST_REFUSALS:
                    return "Cloudflare has dropped it"
        return f"cloudflared ended, and last said: {line[:300] or 'nothing'}"
    return f"cloudflared gave no address in {_ADDRESS_SECONDS} s, and last said: {line[:300] or 'nothing'}"
