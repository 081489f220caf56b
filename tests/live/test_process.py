"""The installed `nardbot` as a process, with nothing injected."""

import signal

import psutil
import pytest

from tests.chatrig import DiscordRig, TelegramRig

from .crashing import MOMENTS, CrashTrial
from .crowd import Crowd
from .installed import UNRATIONED, nardbot


@pytest.fixture
def rigs():
    with DiscordRig() as discord, TelegramRig(None, None) as telegram:
        yield discord, telegram


def test_a_challenge_and_a_dm_game_are_played_to_the_end_on_each_platform(tmp_path, rigs):
    # Nobody would read the reviews, which the end of the test would cut off.
    with nardbot(tmp_path, *rigs, **UNRATIONED, NARDBOT_LOG_LEVEL="DEBUG", NARDBOT_AUTO_REVIEW="false") as bot:
        for rig in rigs:
            crowd = Crowd(rig, passing=0)  # A double passed before both have moved would leave the game unrated.
            rig.run(crowd.seat(1))
            rig.run(crowd.seat(1, level="easy"))
            rig.run(crowd.finish(), timeout=300)
            for pair in crowd.pairs.values():
                assert pair.board.shows("wins", "Rating:")
                rig.command(pair.players[0], pair.chat, "leaderboard")
                assert rig.see(pair.chat, "🏆", pair.players[0], "won")
            assert not rig.errors
        assert bot.stop() == 0
        assert not any(secret in bot.log for secret in (" ERROR ", *(rig.token for rig in rigs)))


def test_kill_9_loses_nothing(tmp_path, rigs):
    with nardbot(tmp_path, *rigs, **UNRATIONED) as bot:
        trial = CrashTrial(bot, tmp_path / "nardbot.db", doubling=0.3)
        for moment in MOMENTS:
            workers = psutil.Process(bot.process.pid).children()
            trial.kill_once(moment)
            rigs[0].wait_for(lambda workers=workers: all(map(has_ended, workers)), 120)
        trial.check_history()
    assert trial.found["acknowledged taps kept"] > 0
    assert trial.found["rolls seen and kept"] > 0


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_sigterm_finishes_what_is_in_flight_and_exits_cleanly(tmp_path, rigs):
    with nardbot(tmp_path, *rigs, **UNRATIONED) as bot:
        challenges = []
        for rig in rigs:
            rig.command("alice", "club", "play")
            challenges.append(rig.see("club", "Accept"))
        rigs[0].command("carol", "dm:carol", "play", level="easy")
        rigs[0].see("dm:carol", "Computer")
        assert (workers := psutil.Process(bot.process.pid).children())
        for rig, challenge in zip(rigs, challenges, strict=True):
            rig.inject("callback|editMessageMedia|sendPhoto", delay=0.7)
            before = len(rig.requests("callback|editMessageMedia|sendPhoto"))
            rig.press("bob", challenge, "Accept", wait=False)
            rig.wait_for(
                lambda rig=rig, before=before: len(rig.requests("callback|editMessageMedia|sendPhoto")) > before
            )
        assert bot.stop(signal.SIGTERM) == 0
        assert all(rig.messages("club")[0].image for rig in rigs)
        assert not any(worker.is_running() for worker in workers)
        assert not any(word in bot.log for word in ("Traceback", "Unclosed", "ERROR")), bot.log


def test_a_bad_token_is_one_line_and_stops_only_its_own_platform(tmp_path, rigs):
    discord, telegram = rigs
    bot = nardbot(tmp_path, *rigs, DISCORD_TOKEN="wrong.discord.token").start(wait=False)
    try:
        telegram.command("alice", "dm:alice", "help")
        telegram.wait_for(lambda: "Discord refused DISCORD_TOKEN" in bot.log)
        telegram.token = "7000001:revoked"
        # A poll that began before this is still open; one that begins after it is refused by itself.
        telegram.end_poll()
        assert bot.process.wait(30) == 1
    finally:
        bot.stop()
    assert bot.log.splitlines()[-1].startswith("nardbot: Telegram refused TELEGRAM_TOKEN")
    assert not any(secret in bot.log for secret in ("Traceback", "wrong.discord.token", TelegramRig.token))
    assert len(discord.errors) == 1
