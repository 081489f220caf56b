"""A host follows docs/hosts/setup.md outside the checkout, and someone then plays a whole game on the web board.

The installers are the real ones, but offline: the installed bot borrows this environment's packages and kernels.
"""

import asyncio
import importlib.metadata
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import time
import tomllib
import zipfile
from pathlib import Path

import aiohttp
import pytest
import uv
from packaging.requirements import Requirement

from tests.adapters.web.site import init_data
from tests.adapters.web.sockets import Socket
from tests.chatrig import BotProcess, DiscordRig, TelegramRig
from tests.patience import PATIENCE
from tests.processes.players import next_order
from tests.tunnel import StandInTunnel

from .installed import UNRATIONED

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/hosts/setup.md").read_text("utf-8")
COMMANDS = [shlex.split(line) for line in re.findall(r"^\$ (.+)", PAGE, re.M)]
PACKAGES = Path(aiohttp.__file__).parents[1]
KERNELS = "bot/computer/selfplay"
SOURCES = ("bot", "renderer", "storage", "pyproject.toml", "hatch_build.py", "README.md", "LICENSE", ".gitignore")


def run(*command, **how):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **how)
    assert done.returncode == 0, done.stdout + done.stderr


def built_wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    return str(next(folder.glob("*.whl")))


def git_url(folder):
    run("git", "init", "--bare", repository := folder / "nardbot.git")
    git = ("git", "--git-dir", repository, "--work-tree", ROOT, "-c", "core.compression=0")
    run(*git, "add", *SOURCES, cwd=ROOT)
    run(*git, "-c", "user.name=Host", "-c", "user.email=host@example.org", "commit", "-m", "Release")
    return f"git+{repository.as_uri()}"


def borrowed_wheels(home):
    """A folder with a wheel for each dependency, which holds only the way to this environment's copy."""
    (folder := home / "wheels").mkdir()
    for needed in map(
        Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    ):
        if needed.marker is None or needed.marker.evaluate():
            name, version = re.sub("[-.]", "_", needed.name), importlib.metadata.version(needed.name)
            with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
                about = f"{name}-{version}.dist-info"
                wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {needed.name}\nVersion: {version}\n")
                wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
                wheel.writestr(f"{about}/RECORD", "")
                wheel.writestr(f"{name}.pth", str(PACKAGES))
    return folder


def install(installer, source, home):
    """Run the page's command, and return the `nardbot` that it has put in the home folder."""
    [(_, *words, dot)] = (command for command in COMMANDS if command[0] == installer)
    assert dot == "."
    offline = {"UV_OFFLINE": "1", "UV_FIND_LINKS": str(borrowed_wheels(home)), "UV_NO_BUILD_ISOLATION": "1"}
    env = offline | {"HOME": str(home), "PYTHONPATH": str(PACKAGES), "UV_PYTHON": sys.executable}
    env["PATH"] = os.pathsep.join([str(Path(uv.find_uv_bin()).parent), os.environ["PATH"]])
    run(sys.executable, "-m", installer, *words, source, cwd=home, env=env)

    program = home / ".local/bin/nardbot"
    [site] = program.resolve().parents[1].glob("lib/*/site-packages")
    # pipx's programs ignore PYTHONPATH, by which the stand-ins' redirection and its guard usually arrive.
    (site / "stand-ins.pth").write_text(str(ROOT / "tests/chatrig/shim"))
    run(program.resolve().with_name("python"), "-I", "-c", "import sys; sys.modules['sitecustomize'].loopback_only")
    (cache := site / KERNELS / "__pycache__").mkdir(exist_ok=True)
    for path in (ROOT / KERNELS).glob("__pycache__/*.nb?"):
        shutil.copy(path, cache)
    return program


def as_host(command, home, rigs, tunnel, cwd):
    """A process that has no token in its environment."""
    env = {"HOME": home, "XDG_CONFIG_HOME": home / ".config", "NARDBOT_WEB_LISTEN": "127.0.0.1:0"}
    process = BotProcess(command, *rigs, env=env | UNRATIONED | tunnel.env, cwd=cwd)
    del process.env["DISCORD_TOKEN"], process.env["TELEGRAM_TOKEN"]
    return process


def go_through(setup, answers, tunnel):
    """Answer its questions, and do on each platform what its trial asks for."""
    try:
        with setup.start(wait=False, stdin=subprocess.PIPE).process.stdin as typed:
            typed.write("\n".join([*answers, ""]).encode())
        for rig in setup.rigs:
            asked = f"{rig.name.title()}: the bot is connected"
            rig.wait_for(lambda asked=asked: asked in setup.log or setup.process.poll() is not None, 4 * PATIENCE)
            assert setup.process.poll() is None, setup.log
            tunnel.opened(1)
            rig.command("host", "dm:host", "start")
            rig.press("host", rig.see("dm:host", "Learn"), "Learn")
        assert setup.process.wait(PATIENCE) == 0, setup.log
        return setup.log
    finally:
        setup.__exit__()


class Page(Socket):
    """It keeps the tree of plays, which is sent only once a turn."""

    tree = None

    async def hear(self):
        message = await super().hear()
        self.tree = (message.get("state", {}).get("move") or {}).get("tree", self.tree)
        return message


async def play(telegram, opened, turns):
    """Open the board from the chat's button, and make so many plays. Returns the last state."""
    board = telegram.see(
        "dm:ann", where=lambda shown: opened.address in getattr(shown.button("Open board"), "data", "")
    )
    launch = init_data(telegram.user("ann").id, time.time(), telegram.token)
    claim = {"initData": launch, "board": board.find("Open board").data.partition("board=")[2]}
    async with aiohttp.ClientSession(opened.local, headers={"Origin": opened.address[:-1]}) as client:
        async with client.post("/sign-in", json=claim) as answer:
            signed_in = await answer.json()
        page, chance = await Page.open(client, signed_in["token"], signed_in["match"]), random.Random(1)
        while turns and not page.state["result"]:
            if not (order := next_order(page.state, page.tree, chance)):
                await page.hear()
                continue
            assert not await page.order(**order)
            if order["do"] == "tree":
                page.tree, page.state["move"] = page.parts["answer"]["tree"], {"steps": order["steps"]}
            turns -= order["do"] == "done"
        return page.state


@pytest.mark.parametrize(("installer", "source"), [("pipx", built_wheel), ("uv", git_url)])
def test_a_host_follows_the_page_and_a_game_goes_on_across_a_change_of_address(tmp_path, installer, source):
    (home := tmp_path / "home").mkdir()
    program, tunnel = install(installer, source(tmp_path), home), StandInTunnel(tmp_path)
    set_up, start = ([program, *words] for name, *words in COMMANDS if name == "nardbot")
    with TelegramRig(None, None) as telegram, DiscordRig() as discord:
        rigs, tokens = (telegram, discord), ("7000001:wrong", telegram.token, "wrong.discord.token", discord.token)
        printed = go_through(as_host(set_up, home, rigs, tunnel, cwd=home), [*tokens, "yes", "yes"], tunnel)
        for words in ("It answered: Unauthorized", "It answered: 401", "https://t.me/rig_bot", "oauth2/authorize"):
            assert words in printed
        assert printed.count("the answer to it was posted") == 2
        assert not any(token in printed for token in tokens)
        assert (home / ".config/nardbot/nardbot.env").stat().st_mode & 0o777 == 0o600

        with as_host(start, home, rigs, tunnel, cwd=tmp_path) as bot:
            telegram.say("ann", "dm:ann", "/play easy 1")
            midway = asyncio.run(play(telegram, first := tunnel.opened(2), turns=3))
            tunnel.crash(first)
            last = asyncio.run(play(telegram, tunnel.opened(3), turns=1000))
            assert (midway["result"], midway["match"]) == (None, last["match"])
            assert last["result"]["winner"] in (0, 1)
            assert telegram.see("dm:ann", "wins")
            assert bot.stop() == 0
            assert f"Database: {home}" in bot.log
            assert " ERROR " not in bot.log
