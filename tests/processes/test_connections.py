"""Installed bots that divide the platforms' connections among them."""

import signal
import time
from contextlib import ExitStack
from itertools import pairwise

import pytest

from bot.core.uptime import LEASE_SECONDS
from tests.chatrig import DiscordRig, TelegramRig
from tests.live.installed import UNRATIONED, nardbot
from tests.live.test_webhook import ADDRESS
from tests.ports import free_port
from tests.postgres import database_for, query, was_seen

pytestmark = pytest.mark.postgres


def started(stack, folder, *rigs, **settings):
    bot = nardbot(folder, *rigs, **UNRATIONED, **settings).start(wait=False)
    stack.push(bot)
    rigs[0].wait_for(lambda: bot.log.count("Connected to") == len(rigs))
    return bot


def test_shards_are_divided_one_process_polls_and_the_survivor_takes_all(tmp_path):
    database = database_for(tmp_path / "nardbot.db")

    def holders(pool):
        return [row[0] for row in query(database, "SELECT holder FROM parts WHERE pool = ? ORDER BY number", pool)]

    def all_is_heard():
        return discord.gateway.shards == [(0, 2), (1, 2)] and not query(
            database, "SELECT 1 FROM outages WHERE ended IS NULL"
        )

    def everyone_is_answered():
        discord.wait_for(all_is_heard)
        for chat in (*servers, "dm:alice"):
            discord.command("alice", chat, "help")
        telegram.command("alice", "dm:alice", "help")

    with DiscordRig() as discord, TelegramRig(None, None) as telegram, ExitStack() as stack:
        servers = [discord.chat(f"general{number}", server=str(number)).name for number in range(8)]
        first, second = (started(stack, tmp_path, discord, telegram, NARDBOT_DISCORD_SHARDS=2) for _ in range(2))
        discord.wait_for(lambda: len(set(holders("discord")) - {None}) == 2)
        everyone_is_answered()
        assert holders("telegram") == holders("discord")[:1]
        first.stop(signal.SIGKILL)
        discord.wait_for(lambda: len(set(holders("discord") + holders("telegram"))) == 1)
        everyone_is_answered()
        assert second.stop() == 0
        times = discord.gateway.identified_at
        assert min(later - earlier for earlier, later in pairwise(times)) > 4
        assert not (discord.errors or telegram.errors)
        assert " ERROR " not in first.log + second.log


def test_a_tap_that_waited_through_a_freeze_is_stored_or_else_not_acknowledged(tmp_path):
    with DiscordRig() as discord, TelegramRig(None, None) as telegram, ExitStack() as stack:
        rigs = discord, telegram
        bot = started(stack, tmp_path, *rigs)
        for rig in rigs:
            rig.wait_for(lambda rig=rig: rig.ready)
            rig.command("alice", "club", "play")
        challenges = [rig.see("club", "Accept") for rig in rigs]
        bot.process.send_signal(signal.SIGSTOP)
        try:
            time.sleep(LEASE_SECONDS)
            taps = [rig.press("bob", each, "Accept", wait=False) for rig, each in zip(rigs, challenges, strict=True)]
            time.sleep(0.3)
        finally:
            bot.process.send_signal(signal.SIGCONT)
        discord.wait_for(lambda: "stood still past its lease" in bot.log)
        time.sleep(2)
        assert bot.stop() == 0
        seen = was_seen(database_for(tmp_path / "nardbot.db"))
        for rig, tap in zip(rigs, taps, strict=True):
            assert seen(f"{rig.name}:{tap.event}") or not tap.acknowledged


def test_any_process_takes_the_webhook(tmp_path):
    with TelegramRig(None, None) as telegram, ExitStack() as stack:
        ports = telegram.updates.webhook.ports = [free_port(), free_port()]
        settings = {"NARDBOT_WEB_URL": ADDRESS, "NARDBOT_TELEGRAM_WEBHOOK": "true"}
        bots = [
            started(stack, tmp_path, telegram, **settings, NARDBOT_WEB_LISTEN=f"127.0.0.1:{port}") for port in ports
        ]
        telegram.command("alice", "club", "play")
        telegram.press("bob", telegram.see("club", "Accept"), "Accept")
        telegram.see("club", "Opening throw")
        assert bots[0].stop() == 0
        telegram.command("alice", "club", "resign")
        assert telegram.see("club", "Concede")
        assert not telegram.errors
        assert not any(" ERROR " in bot.log for bot in bots)
