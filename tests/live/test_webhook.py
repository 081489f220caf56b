"""Telegram's updates by webhook, through the public web server."""

import urllib.error
import urllib.request

import pytest

from bot.adapters.telegram import TelegramAdapter, check_token
from bot.adapters.telegram.sources import webhook_secret
from tests.adapters.scripted import serving
from tests.chatrig import TelegramRig
from tests.ports import free_port

from .stage import Stage, start_match

ADDRESS = "https://nard.example/"


@pytest.fixture
def stage(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.sources._WATCH_SECONDS", 0.5)
    monkeypatch.setattr("bot.adapters.telegram.sources._SECOND_LOOK_SECONDS", 0.1)
    port = free_port()
    with Stage(tmp_path, web_url=ADDRESS, web_listen=f"127.0.0.1:{port}", telegram_webhook=True) as running:
        running.telegram.updates.webhook.ports = [port]
        yield running


def is_down(stage):
    return bool(stage.run(stage.world.app.store.db.reader.fetch("SELECT 1 FROM outages WHERE ended IS NULL")))


def test_a_match_is_played_by_webhook_and_a_press_waits_through_a_restart(stage):
    telegram = stage.telegram
    alice, bob = (stage.player(telegram, name) for name in ("alice", "bob"))
    start_match(alice, bob)
    assert telegram.updates.webhook.url == f"{ADDRESS}telegram"
    stage.act(telegram, lambda: telegram.say("bob", "dm:bob", "/help " + "ж" * 4000, wait=False))
    stage.run(stage.world._stack.aclose())
    pressed = telegram.press("alice", alice.board, "8→5", wait=False)
    stage.restart()
    assert alice.sees("So far: 8/5")
    assert telegram.answered(pressed).toast


def test_only_whoever_has_the_token_can_deliver(stage):
    def status(secret, body=b"{}"):
        [port], headers = stage.telegram.updates.webhook.ports, {"X-Telegram-Bot-Api-Secret-Token": secret}
        request = urllib.request.Request(f"http://127.0.0.1:{port}/telegram", body, headers)
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).status
        except urllib.error.HTTPError as error:
            return error.code

    secret = webhook_secret(stage.telegram.token)
    stage.player(stage.telegram, "alice").say("help")
    assert [status(wrong) for wrong in ("", "é", stage.telegram.token, webhook_secret("1:other"))] == [403] * 4
    assert [status(secret, body) for body in (b'{"update_id": 1}', b"{", b"[]")] == [200, 400, 400]


def test_time_stands_still_while_telegram_cannot_deliver_and_the_host_is_told(stage, caplog):
    telegram, webhook = stage.telegram, stage.telegram.updates.webhook
    ports, webhook.ports = webhook.ports, []
    asked = telegram.command("alice", "club", "help", wait=False)
    telegram.wait_for(lambda: is_down(stage))
    assert f"Telegram cannot reach {ADDRESS}telegram: Connection refused" in caplog.text
    assert "1 updates wait" in stage.run(check_token(telegram.token, None, webhook.url))[-1]
    webhook.ports = ports
    telegram.answered(asked)
    telegram.wait_for(lambda: not is_down(stage))


def test_a_webhook_that_another_program_removed_is_set_again(stage, caplog):
    webhook = stage.telegram.updates.webhook
    webhook.url = ""
    stage.telegram.wait_for(lambda: webhook.url)
    assert "Another program has changed the webhook" in caplog.text


@pytest.mark.parametrize(
    ("status", "words"), [(429, "Too Many Requests"), (409, "Conflict: terminated by other setWebhook")]
)
@pytest.mark.parametrize("other_has_finished", [True, False])
def test_setting_it_together_with_another_process_is_no_outage(status, words, other_has_finished, caplog):
    address = f"{ADDRESS}telegram"
    with TelegramRig() as telegram:
        telegram.inject("setWebhook", status, text=words, applied=other_has_finished)
        with serving(telegram, lambda to: TelegramAdapter(to, telegram.token, 20, 60, webhook=address)) as bot:
            assert telegram.wait_for(lambda: bot.outages) == [False]
        assert (telegram.updates.webhook.url, caplog.text) == (address, "")
