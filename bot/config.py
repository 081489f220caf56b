"""The host's settings, from the environment or a `.env` file in the working folder."""

import codecs
import io
import os
import re
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    PlainValidator,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from storage import Address, Server, parse_address
from storage.secret import SHORTEST, SecretSource

WEBHOOK_PATH = "telegram"


class SetupError(Exception):
    """Something that the host must put right. The message is one line."""


def _one_word(token: SecretStr) -> SecretStr:
    text = token.get_secret_value()
    if not (text.isascii() and text.isprintable()) or " " in text:
        raise ValueError("a token is one word, with no spaces or special characters")
    return token


def _database(given: object) -> Address:
    return given if isinstance(given, Server) else parse_address(str(given))


def _host_and_port(given: object) -> tuple[str, int]:
    host, _, port = str(given).rpartition(":")
    if not (port.isascii() and port.isdecimal() and int(port) < 2**16) or "/" in host:
        raise ValueError("write it as host:port, such as 127.0.0.1:9024")
    return host.strip("[]") or "127.0.0.1", int(port)


def _public_address(text: str) -> str:
    try:
        parts = urlsplit(text)
        host, _ = parts.hostname or "", parts.port
    except ValueError:
        raise ValueError("it is not an address such as https://nard.example.org") from None
    if parts.scheme not in ("http", "https") or not host or re.search(r"[\s;,'\"]", text) or not text.isascii():
        raise ValueError("it is not an address such as https://nard.example.org")
    if parts.scheme == "http" and not re.fullmatch(r"localhost|127(\.\d+){3}|::1", host):
        raise ValueError("it must begin with https://, unless it is this computer's own")
    if parts.query or parts.fragment or parts.username is not None:
        raise ValueError("it may have a path, but no user name, ? or #")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}/"


def _long_enough(secret: SecretStr) -> SecretStr:
    if len(secret.get_secret_value()) < SHORTEST:
        raise ValueError(f"it needs {SHORTEST} random characters or more")
    return secret


def _file(given: object) -> Path:
    if isinstance(path := parse_address(str(given)), Server):
        raise ValueError("it must be a file's path")
    return path


def _default_database() -> Path:
    return user_data_path("nardbot", appauthor=False) / "nardbot.db"


def default_secret_file(database: Address) -> Path:
    """Beside a SQLite file. For a server, where the default file would be."""
    return (_default_database() if isinstance(database, Server) else database).parent / "nardbot.secret"


Token = Annotated[SecretStr, AfterValidator(_one_word)]
Rate = Annotated[float, Field(ge=2, allow_inf_nan=False)]


class Settings(BaseModel, frozen=True, validate_by_name=True):
    """Every setting is described in `.env.example`."""

    discord_token: Token | None = Field(None, alias="DISCORD_TOKEN")
    telegram_token: Token | None = Field(None, alias="TELEGRAM_TOKEN")
    database: Annotated[Address, PlainValidator(_database)] = Field(
        default_factory=_default_database, alias="NARDBOT_DATABASE"
    )
    secret: Annotated[SecretStr, AfterValidator(_long_enough)] | None = Field(None, alias="NARDBOT_SECRET")
    secret_file: Annotated[Path, PlainValidator(_file)] | None = Field(None, alias="NARDBOT_SECRET_FILE")
    telegram_group_rate: Rate = Field(20, alias="NARDBOT_TELEGRAM_GROUP_RATE")
    telegram_private_rate: Rate = Field(60, alias="NARDBOT_TELEGRAM_PRIVATE_RATE")
    telegram_per_second: Rate = Field(30, alias="NARDBOT_TELEGRAM_PER_SECOND")
    backgammon_engine: Annotated[Literal["auto", "own"], BeforeValidator(str.lower)] = Field(
        "auto", alias="NARDBOT_BACKGAMMON_ENGINE"
    )
    discord_shards: int = Field(1, ge=1, le=4096, alias="NARDBOT_DISCORD_SHARDS")
    metrics_listen: Annotated[tuple[str, int] | None, PlainValidator(_host_and_port)] = Field(
        None, alias="NARDBOT_METRICS_LISTEN"
    )
    port: int = Field(8024, ge=0, le=65535, alias="NARDBOT_PORT")
    web_url: Annotated[str, AfterValidator(_public_address)] | None = Field(None, alias="NARDBOT_WEB_URL")
    web_listen: Annotated[tuple[str, int], PlainValidator(_host_and_port)] = Field(
        ("127.0.0.1", 8025), alias="NARDBOT_WEB_LISTEN"
    )
    telegram_webhook: bool = Field(False, alias="NARDBOT_TELEGRAM_WEBHOOK")
    require_token: bool = Field(False, alias="NARDBOT_REQUIRE_TOKEN")
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = Field(
        "INFO", alias="NARDBOT_LOG_LEVEL"
    )

    @field_validator("telegram_webhook")
    @classmethod
    def _has_an_address(cls, wanted: bool, so_far: ValidationInfo) -> bool:
        if wanted and not (so_far.data.get("web_url") or "").startswith("https:"):
            raise ValueError("it needs NARDBOT_WEB_URL, with an address that begins with https://")
        return wanted

    @property
    def webhook(self) -> str | None:
        """The address to which Telegram sends its updates, if it is not polled."""
        return f"{self.web_url}{WEBHOOK_PATH}" if self.telegram_webhook else None

    @property
    def secret_source(self) -> SecretSource:
        file = self.secret_file or default_secret_file(self.database)
        return SecretSource(file, self.secret.get_secret_value() if self.secret else None)

    @property
    def tokens(self) -> list[str]:
        return [token.get_secret_value() for token in (self.discord_token, self.telegram_token) if token]

    @property
    def secrets(self) -> list[str]:
        """What must never reach a log."""
        passwords = self.database.passwords if isinstance(self.database, Server) else []
        return [*self.tokens, *passwords, *([self.secret.get_secret_value()] if self.secret else [])]


def load_settings(env_file: Path = Path(".env"), *, only: str | None = None) -> Settings:
    """The environment wins over the file, and an empty value counts as unset.

    `only` names the one setting that a command needs, so that a fault in another does not stop it.
    """
    names = {field.alias for name, field in Settings.model_fields.items() if only in (None, name)}
    sources = [*_read_env_file(env_file).items(), *os.environ.items()]
    values = {name: value.strip() for name, value in sources if name in names and value and value.strip()}
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        # The error's own text quotes the value, which may be a token.
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ")
        raise SetupError(f"The setting {problem['loc'][0]} is not valid: {reason[0].lower()}{reason[1:]}.") from None


def _read_env_file(path: Path) -> dict[str, str | None]:
    # Notepad adds .txt to the name, and saves with a byte-order mark, as UTF-16, or in the system's code page.
    found = next((file for file in (path, path.with_name(path.name + ".txt")) if file.is_file()), None)
    if found is None:
        return {}
    try:
        data = found.read_bytes()
    except OSError as error:
        raise SetupError(f"Cannot read {found}: {error.strerror}.") from None
    try:
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("mbcs" if os.name == "nt" else "latin-1")
    return {name.upper(): value for name, value in dotenv_values(stream=io.StringIO(text), interpolate=False).items()}
