import logging
import re
import sys
from pathlib import Path

import pytest

from bot.config import Settings, SetupError, load_settings
from bot.logs import MOST_ALIKE, LineFormatter, RepeatFilter

NAMES = {field.alias for field in Settings.model_fields.values()}


@pytest.fixture(autouse=True)
def clean(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("name", [".env", ".env.txt"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_file_saved_by_notepad_works(name, encoding):
    Path(name).write_bytes("TELEGRAM_TOKEN = 12:abc \r\n# токен\r\nDISCORD_TOKEN=\r\n".encode(encoding))
    assert load_settings().tokens == ["12:abc"]


def test_the_environment_wins_over_the_file(monkeypatch):
    Path(".env").write_text("NARDBOT_PORT=1\nNARDBOT_TELEGRAM_GROUP_RATE=10\n")
    monkeypatch.setenv("NARDBOT_PORT", "2")
    assert (load_settings().port, load_settings().telegram_group_rate) == (2, 10)


@pytest.mark.parametrize(
    ("name", "value"),
    [("NARDBOT_TELEGRAM_GROUP_RATE", "fast"), ("NARDBOT_LOG_LEVEL", "loud"), ("DISCORD_TOKEN", "Bot secret")],
)
def test_a_bad_setting_is_named_in_one_line_without_its_value(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SetupError, match=name) as error:
        load_settings()
    assert "\n" not in str(error.value)
    assert value not in str(error.value)


def test_the_example_lists_every_setting_and_works_as_it_is():
    example = Path(__file__).parents[1] / ".env.example"
    assert set(re.findall(r"^#? ?([A-Z_]+)=", example.read_text(), re.M)) == NAMES
    assert load_settings(example) == Settings()


def test_a_log_event_is_one_line_with_no_token_or_seed():
    try:
        raise ValueError(f"bot12:secret/getMe\nseed {'ab' * 32}")
    except ValueError:
        record = logging.LogRecord("bot", logging.ERROR, "", 0, "two\nlines 12%3Asecret", None, sys.exc_info())
    line = LineFormatter(["12:secret"]).format(record)
    assert "ValueError" in line
    assert not re.search("\n|secret|abab", line)


def test_a_flood_of_like_warnings_is_logged_as_a_count():
    repeats = RepeatFilter()

    def passed(line, at):
        record = logging.makeLogRecord({"levelno": logging.WARNING, "lineno": line, "created": at, "msg": "no"})
        return record.getMessage() if repeats.filter(record) else None

    assert sum(bool(passed(1, at=5)) for _ in range(MOST_ALIKE + 500)) == MOST_ALIKE
    assert passed(2, at=6) == "no"
    assert [passed(1, at=65), passed(1, at=66)] == ["(after 500 more like it) no", "no"]
