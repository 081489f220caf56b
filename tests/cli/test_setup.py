"""`nardbot setup` in this process. tests/live/test_setup_page.py has its whole way as an installed program."""

import os
import select
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from unittest.mock import AsyncMock, Mock

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.computer import Computer, Engine, EngineStatus, Readiness
from bot.config import SetupError, load_settings
from bot.settings_files import own_file, read_files
from storage.backends import sqlite_files
from tests.chatrig import TelegramRig, redirected
from tests.patience import PATIENCE
from tests.ports import free_port

SAVED = f"# Mine\nNARDBOT_DATABASE=nardbot.db\ntelegram_token = '{TelegramRig.token}'\nNARDBOT_PORT=1 # kept"


@pytest.fixture(autouse=True)
def telegram(tmp_path, monkeypatch):
    monkeypatch.setattr(Computer, "status", AsyncMock(return_value=EngineStatus(Readiness.READY, Engine.OWN)))
    monkeypatch.setattr(Computer, "start", AsyncMock())
    monkeypatch.setattr(sys.modules["bot.cli.setup"], "start_logging", lambda *_: None)
    monkeypatch.setenv("NARDBOT_WEB_LISTEN", "127.0.0.1:0")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    Path(".env").write_text(SAVED, "utf-8-sig")
    with TelegramRig(None, None) as rig, redirected(rig):
        yield rig


def run_setup(*answers, wait=PATIENCE):
    """What it printed, and its complaint."""
    typed = "".join(f"{answer}\n" for answer in answers)
    result = CliRunner().invoke(app, ["setup", "--wait", str(int(wait))], input=typed)
    return f"{result.output}{result.exception or ''}"


def test_run_again_it_changes_only_what_is_asked(telegram):
    assert "All set" in run_setup()
    assert "All set" in run_setup("", "", "", "perhaps", "no")
    assert Path(".env").read_text("utf-8-sig") == SAVED
    assert not telegram.ready

    old, telegram.token = telegram.token, "7000001:new-token"
    printed = run_setup("a.discord.token", old, f' "{telegram.token}" \r', telegram.token)
    assert "not a Telegram token" in printed
    assert "not a Discord token" in printed
    assert len(telegram.errors) == 1
    others = "# Mine\nNARDBOT_DATABASE=nardbot.db\nNARDBOT_PORT=1 # kept\n"
    assert Path(".env").read_text() == f"{others}TELEGRAM_TOKEN={telegram.token}\n"
    assert Path(".env").stat().st_mode & 0o777 == 0o600
    assert run_setup("-").endswith("will serve its local page, and be in no chat.\n")
    assert load_settings().tokens == []


def test_an_answer_goes_to_the_file_where_it_takes_effect(telegram):
    Path(".env").write_text(checkout := "NARDBOT_DATABASE=nardbot.db\n")
    assert f"Saved in {own_file()}" in run_setup(telegram.token)
    assert Path(".env").read_text() == checkout
    Path(".env").write_text(f"{checkout}TELEGRAM_TOKEN=")
    real, telegram.token = telegram.token, "7000001:for-trying"
    run_setup(telegram.token)
    assert load_settings().tokens == [telegram.token]
    assert read_files([own_file()]) == {"TELEGRAM_TOKEN": real}


def test_what_was_put_right_before_the_trial_is_no_failure(monkeypatch):
    check = AsyncMock(side_effect=[SetupError("Install cloudflared."), []])
    monkeypatch.setattr("bot.adapters.web.doctor.check_web", check)
    monkeypatch.setattr(import_module("bot.cli.setup.trial"), "_serve", AsyncMock())
    printed = run_setup("", "", "yes", "yes")
    assert printed.index("FAIL  Web board") < printed.index("ok    Web board") < printed.index("All set")


def test_a_bad_address_is_asked_for_again_and_a_missing_tunnel_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    printed = run_setup("", "", "sure", "http://nard.example", "Y")
    assert "Answer yes or no, or give a whole address" in printed
    assert "NARDBOT_WEB_URL is not valid" in printed
    assert "needs the program cloudflared. Install" in printed
    assert load_settings().web_url == "tunnel"


def test_a_platform_out_of_reach_is_quoted_and_a_proxy_is_offered(telegram):
    telegram.inject("getMe", 502, text="Bad Gateway")
    printed = run_setup("", "127.0.0.1", f"socks5://127.0.0.1:{free_port()}", "-")
    said = ("Bad Gateway", "NARDBOT_PROXY is not valid", "the proxy failed", "accepts the token", "All set")
    assert sorted(said, key=printed.index) == list(said)


def test_a_saved_proxy_that_is_not_valid_can_be_put_right_and_the_typed_token_is_kept(telegram):
    Path(".env").write_text("NARDBOT_DATABASE=nardbot.db\nNARDBOT_PROXY=127.0.0.1:1080")
    printed = run_setup(telegram.token, "-")
    assert printed.index("NARDBOT_PROXY is not valid") < printed.index("All set")
    assert (load_settings().tokens, load_settings().proxy) == ([telegram.token], None)


def test_ctrl_c_at_a_question_says_how_to_go_on(monkeypatch):
    monkeypatch.setattr("builtins.input", Mock(side_effect=KeyboardInterrupt))
    assert "Your answers so far are saved" in run_setup()


@pytest.mark.parametrize("has_failed", [True, False])
def test_ctrl_c_in_the_trial_hides_no_failure(monkeypatch, has_failed):
    async def interrupted(settings, progress, seconds):
        if has_failed:
            progress["telegram"].fail("it answered: no")
        raise KeyboardInterrupt

    monkeypatch.setattr(import_module("bot.cli.setup.trial"), "_serve", interrupted)
    printed = run_setup("", "", "", "yes")
    assert "The rest of the trial is skipped" in printed
    assert ("All set" in printed) != has_failed


def test_the_trial_takes_no_updates_while_the_bot_runs(telegram):
    with sqlite_files.held(Path("nardbot.db")):
        assert "there is no trial. Restart it" in run_setup("", "", "", "yes")
    assert not telegram.ready
    assert not telegram.requests("deleteWebhook")


def test_the_trial_times_out():
    printed = run_setup("", "", "", "yes", wait=1)
    assert "the 1 s ran out" in printed
    assert "Your answers are saved" in printed


def test_the_trial_says_what_worked_and_what_the_platform_answered(telegram):
    def host():
        telegram.command("host", "dm:host", "start")
        welcome = telegram.see("dm:host", "Learn")
        telegram.inject("^(send|edit)", 400, text="Bad Request: SOMETHING_NEW")
        telegram.press("host", welcome, "Learn", wait=False)

    with ThreadPoolExecutor() as thread:
        thread.submit(host)
        printed = run_setup("", "", "", "yes")
    assert "ok    Telegram: your press arrived" in printed
    assert "before the answer to it was posted: it answered: something_new" in printed.lower()


def test_the_trial_stops_for_another_program_that_has_the_token(telegram, caplog):
    telegram.inject("getUpdates", 409, text="Conflict: terminated by other getUpdates request")
    assert "the connection to Telegram failed" in run_setup("", "", "", "yes")
    assert "Another program is using TELEGRAM_TOKEN" in caplog.text


def test_a_terminal_does_not_show_the_token():
    ours, theirs = os.openpty()
    script = "from bot.cli.setup.questions import _answer; print(len(_answer('Token: ', unseen=True)), 'read')"
    terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([sys.executable, "-c", script], **terminal, start_new_session=True):
        shown = b""
        for awaited, typed in ((b"Token: ", b"123:hush\n"), (b"read", b"")):
            while awaited not in shown:
                assert select.select([ours], [], [], PATIENCE)[0]
                shown += os.read(ours, 1000)
            os.write(ours, typed)
    os.close(ours)
    os.close(theirs)
    assert shown.split() == [b"Token:", b"8", b"read"]
