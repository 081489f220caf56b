import logging
import re
import sys
from pathlib import Path

import pytest

from bot import settings_files
from bot.config import NAMES, Settings, SetupError, load_engine_settings, load_settings
from bot.logs import MOST_REPEATS, LineFormatter, RepeatFilter


@pytest.fixture(autouse=True)
def clean(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    Path("nardbot").mkdir()


SAVED = "telegram_token = 12:abc \r\n# токен\r\nDISCORD_TOKEN=\r\nANOTHER_PROGRAMS=1\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_saved_by_notepad_works(encoding):
    Path(".env").write_bytes(SAVED.encode(encoding))
    assert load_settings().tokens == ["12:abc"]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1251"])
def test_a_file_in_another_encoding_is_refused_with_how_to_save_it(encoding):
    Path(".env").write_bytes(SAVED.encode(encoding))
    with pytest.raises(SetupError, match="save it with the encoding UTF-8"):
        load_settings()


def test_a_secret_is_taken_as_it_is_written():
    secret = "${HOME}" + "x" * 40
    Path(".env").write_text(f"NARDBOT_SECRET={secret}")
    assert load_settings().secrets == [secret]


def test_other_programs_variables_and_empty_ones_are_ignored(monkeypatch):
    Path(".env").write_text("PORT=1\nNARDBOT_LOG_LEVEL=debug")
    for name, value in {"PORT": "2", "DATABASE": "other.db", "SECRET": "short", "NARDBOT_LOG_LEVEL": ""}.items():
        monkeypatch.setenv(name, value)
    assert load_settings() == Settings(log_level="DEBUG")
    assert load_settings().port == 8024


def test_analysis_is_not_stopped_by_a_setting_that_it_does_not_use():
    Path(".env").write_text("NARDBOT_PORT=none\nNARDBOT_BACKGAMMON_ENGINE=Own")
    assert load_engine_settings().backgammon_engine == "own"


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
    assert set(re.findall(r"^#? ?([A-Z_]+)=", example.read_text(), re.M)) == set(NAMES)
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

    assert sum(bool(passed(1, at=5)) for _ in range(MOST_REPEATS + 500)) == MOST_REPEATS
    assert passed(2, at=6) == "no"
    assert [passed(1, at=65), passed(1, at=66)] == ["(after 500 more like it) no", "no"]


def test_both_files_are_read_and_the_folders_wins():
    own, near = settings_files.usual_files()
    assert settings_files.describe_files() == f"no file at {own} or {near}"
    own.write_text("TELEGRAM_TOKEN=1:own\nNARDBOT_PORT=1")
    near.write_text("NARDBOT_WEB_URL=tunnel\nNARDBOT_PORT=2")
    assert load_settings() == Settings(telegram_token="1:own", web_url="tunnel", port=2)
    assert settings_files.describe_files() == f"{own}, then {near}"


def test_a_checkouts_empty_token_keeps_the_real_bots_out_and_says_so():
    own, near = settings_files.usual_files()
    own.write_text("TELEGRAM_TOKEN=1:hush")
    near.write_text((Path(__file__).parents[1] / ".env.example").read_text())
    assert (load_settings().tokens, list(settings_files.mistakes(NAMES))) == ([], [])
    [said] = settings_files.switched_off(NAMES)
    assert said.startswith(f"{near}, line ")
    assert f"the empty TELEGRAM_TOKEN switches off the one in {own}, line 1." in said


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("TELEGRAM_BOT_TOKEN=1:hush", "line 4: TELEGRAM_BOT_TOKEN is not a setting. Did you mean TELEGRAM_TOKEN?"),
        ("NARDBOT_DATABSE=hush.db", "line 4: NARDBOT_DATABSE is not a setting. Did you mean NARDBOT_DATABASE?"),
        ("BOT_TOKEN=1:hush", "line 4: BOT_TOKEN is not a setting"),
        ("TELEGRAM_TOKEN=\n1:hush", "line 5: this is not understood"),
        ("TELEGRAM_TOKEN: 1:hush", "line 4: this is not understood"),
        ("NARDBOT_SECREThush==", "line 4: this is not understood"),
        ("DISCORD_TOKEN='hush", "line 4: this is not understood"),
    ],
)
def test_a_line_that_has_no_effect_is_named_without_its_value(written, said):
    (file := settings_files.folder_file()).write_text(f"PORT=1\nNARDBOT_DOMAIN=a.example\n\n{written}\n")
    [mistake] = settings_files.mistakes(NAMES)
    assert mistake.startswith(f"{file}, {said}")
    assert "hush" not in mistake.removeprefix(str(file))


def test_a_misspelt_name_in_the_environment_is_named(monkeypatch):
    monkeypatch.setenv("NARDBOT_WEBURL", "tunnel")
    [mistake] = settings_files.mistakes(NAMES)
    assert mistake.endswith("NARDBOT_WEBURL is not a setting. Did you mean NARDBOT_WEB_URL?")


def test_the_proxy_comes_from_either_name_and_its_password_is_a_secret():
    Path(".env").write_text("https_proxy=http://127.0.0.1:3128\n")
    assert load_settings().proxy.port == 3128
    Path(".env").write_text("HTTPS_PROXY=http://127.0.0.1:3128\nNARDBOT_PROXY=socks5://me:p%40ss@127.0.0.1:1080\n")
    assert load_settings().secrets == ["p@ss", "p%40ss"]
    for wrong in ("127.0.0.1:1080", "socks5://me:hush@host", "ftp://host:21", "http://me:hush@host:port"):
        Path(".env").write_text(f"NARDBOT_PROXY={wrong}\n")
        with pytest.raises(SetupError, match=r"NARDBOT_PROXY .* socks5://") as error:
            load_settings()
        assert "hush" not in str(error.value)


def test_a_bad_value_is_named_with_its_file_and_line_unless_the_environment_gave_it(tmp_path, monkeypatch):
    (file := tmp_path / "bad.env").write_text("NARDBOT_PORT=1\nNARDBOT_PORT=high\n")
    with pytest.raises(SetupError, match=r"NARDBOT_PORT.*bad\.env, line 2"):
        load_settings(file)
    monkeypatch.setenv("NARDBOT_PORT", "higher")
    with pytest.raises(SetupError) as raised:
        load_settings(file)
    assert "bad.env" not in str(raised.value)
