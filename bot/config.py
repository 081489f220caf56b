"""The host's settings, from the environment and the settings files."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.request import getproxies

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    PlainValidator,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict
from yarl import URL

from bot.settings_files import SetupError as SetupError
from bot.settings_files import place_of, read_files, usual_files
from storage import Address, Server, parse_address
from storage.secret import SHORTEST, SecretSource

WEBHOOK_PATH = "telegram"
_TUNNEL = "tunnel"
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|\[::1]")


def _check_token(token: SecretStr) -> SecretStr:
    text = token.get_secret_value()
    if not (text.isascii() and text.isprintable()) or " " in text:
        raise ValueError("a token is one word, with no spaces or special characters")
    return token


def _check_secret(secret: SecretStr) -> SecretStr:
    if len(secret.get_secret_value()) < SHORTEST:
        raise ValueError(f"it needs {SHORTEST} random characters or more")
    return secret


def _parse_database(given: object) -> Address:
    return given if isinstance(given, Server) else parse_address(str(given))


def _parse_file(given: object) -> Path:
    if isinstance(path := parse_address(str(given)), Server):
        raise ValueError("it must be a file's path")
    return path


def _split_host_and_port(text: str) -> tuple[str, str]:
    host, _, port = text.rpartition(":")
    return host.strip("[]") or "127.0.0.1", port


def parse_web_url(text: str) -> str:
    """The address with a closing slash. Sign-in keys travel to it, so it must be encrypted or on loopback."""
    url = HttpUrl(text)
    if url.scheme == "http" and not _LOOPBACK.fullmatch(url.host or ""):
        raise ValueError("it must begin with https://, unless it is this computer's own")
    if url.query is not None or url.fragment is not None or url.username or url.password:
        raise ValueError("it may have a path, but no user name, ? or #")
    return str(url).rstrip("/") + "/"


def _parse_web_setting(text: str) -> str:
    return _TUNNEL if text.lower() == _TUNNEL else parse_web_url(text)


def _parse_proxy(given: object) -> URL:
    try:
        url = URL(str(given))
    except ValueError:  # Its message may quote a password.
        url = URL()
    if url.scheme not in ("http", "https", "socks5", "socks5h") or not (url.host and url.port):
        raise ValueError("it is not the address of an HTTP or SOCKS5 proxy, with its port")
    return url


def _default_database() -> Path:
    return user_data_path("nardbot", appauthor=False) / "nardbot.db"


def default_secret_file(database: Address) -> Path:
    """Where the secret is kept: beside a SQLite file, or for a server where the default file would be."""
    return (_default_database() if isinstance(database, Server) else database).parent / "nardbot.secret"


Token = Annotated[SecretStr, AfterValidator(_check_token)]
Rate = Annotated[float, Field(ge=2, allow_inf_nan=False)]
Port = Annotated[int, Field(ge=0, le=65535)]
Host = Annotated[str, Field(pattern="^[^/]+$")]
HostAndPort = Annotated[tuple[Host, Port], BeforeValidator(_split_host_and_port)]


class EngineSettings(BaseSettings):
    """The settings that analysis needs. They load alone, so that a fault in another does not stop it."""

    # Without the prefix, a field's own name would be read too, and many hosts set PORT.
    model_config = SettingsConfigDict(
        env_prefix="NARDBOT_",
        env_ignore_empty=True,
        enable_decoding=False,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
        validate_by_name=True,
        validate_default=False,
    )

    backgammon_engine: Annotated[Literal["auto", "own"], BeforeValidator(str.lower)] = Field(
        "auto", alias="NARDBOT_BACKGAMMON_ENGINE"
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        values = {name: value.strip() if isinstance(value, str) else value for name, value in given.items()}
        return {name: value for name, value in values.items() if value not in ("", None)}


class Settings(EngineSettings):
    """All settings. `.env.example` describes them. A field's `description` is shown with its errors."""

    discord_token: Token | None = Field(None, alias="DISCORD_TOKEN")
    telegram_token: Token | None = Field(None, alias="TELEGRAM_TOKEN")
    database: Annotated[Address, PlainValidator(_parse_database)] = Field(
        default_factory=_default_database, alias="NARDBOT_DATABASE"
    )
    secret: Annotated[SecretStr, AfterValidator(_check_secret)] | None = Field(None, alias="NARDBOT_SECRET")
    secret_file: Annotated[Path, PlainValidator(_parse_file)] | None = Field(None, alias="NARDBOT_SECRET_FILE")
    proxy: Annotated[URL, PlainValidator(_parse_proxy)] | None = Field(
        None,
        alias="NARDBOT_PROXY",
        repr=False,
        description="Write it, or HTTPS_PROXY, as socks5://127.0.0.1:1080 or http://user:password@host:8080.",
    )
    telegram_group_rate: Rate = Field(20, alias="NARDBOT_TELEGRAM_GROUP_RATE")
    telegram_private_rate: Rate = Field(60, alias="NARDBOT_TELEGRAM_PRIVATE_RATE")
    telegram_per_second: Rate = Field(30, alias="NARDBOT_TELEGRAM_PER_SECOND")
    discord_shards: int = Field(1, ge=1, le=4096, alias="NARDBOT_DISCORD_SHARDS")
    metrics_listen: HostAndPort | None = Field(
        None, alias="NARDBOT_METRICS_LISTEN", description="Write it as host:port, such as 127.0.0.1:9024."
    )
    port: Port = Field(8024, alias="NARDBOT_PORT")
    web_url: Annotated[str, AfterValidator(_parse_web_setting)] | None = Field(
        None, alias="NARDBOT_WEB_URL", description="Write an address such as https://nard.example.org, or tunnel."
    )
    web_listen: HostAndPort = Field(
        ("127.0.0.1", 8025), alias="NARDBOT_WEB_LISTEN", description="Write it as host:port, such as 127.0.0.1:8025."
    )
    telegram_webhook: bool = Field(False, alias="NARDBOT_TELEGRAM_WEBHOOK")
    auto_review: bool = Field(True, alias="NARDBOT_AUTO_REVIEW")
    require_token: bool = Field(False, alias="NARDBOT_REQUIRE_TOKEN")
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = Field(
        "INFO", alias="NARDBOT_LOG_LEVEL"
    )

    @field_validator("telegram_webhook")
    @classmethod
    def _check_webhook(cls, wanted: bool, so_far: ValidationInfo) -> bool:
        if wanted and not (so_far.data.get("web_url") or "").startswith("https:"):
            raise ValueError("it needs NARDBOT_WEB_URL, with a lasting address that begins with https://")
        return wanted

    @property
    def uses_tunnel(self) -> bool:
        return self.web_url == _TUNNEL

    @property
    def lasting_address(self) -> str | None:
        """The web board's address, if the host has given one."""
        return None if self.uses_tunnel else self.web_url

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
        """The tokens, passwords and secret, which must never reach a log."""
        passwords = self.database.passwords if isinstance(self.database, Server) else []
        passwords += filter(None, (self.proxy.password, self.proxy.raw_password) if self.proxy else ())
        return [*self.tokens, *passwords, *([self.secret.get_secret_value()] if self.secret else [])]


_Model = TypeVar("_Model", bound=EngineSettings)
NAMES = tuple(field.alias for field in Settings.model_fields.values() if field.alias)


def load_settings(env_file: Path | None = None) -> Settings:
    """Read the settings, or raise `SetupError`. A value in the environment wins over the files, unless it is empty."""
    files = [env_file] if env_file else usual_files()
    return settings_of(read_files(files) | EnvSettingsSource(Settings)(), files)


def load_engine_settings() -> EngineSettings:
    files = usual_files()
    return _validated(EngineSettings, read_files(files) | EnvSettingsSource(EngineSettings)(), files)


def settings_of(values: Mapping[str, str], files: Sequence[Path] = ()) -> Settings:
    """Return the settings with these values, or raise `SetupError`, which names the bad one's line in `files`."""
    proxy = values.get("NARDBOT_PROXY") or getproxies().get("https") or values.get("HTTPS_PROXY", "")
    return _validated(Settings, {**values, "NARDBOT_PROXY": proxy}, files)


def _validated(model: type[_Model], values: Mapping[str, str], files: Sequence[Path]) -> _Model:
    fields = {field.alias: field for field in model.model_fields.values()}
    try:
        return model.model_validate({name: value for name, value in values.items() if name in fields})
    except ValidationError as error:
        problem = error.errors()[0]
        name, reason = str(problem["loc"][0]), problem["msg"].removeprefix("Value error, ")
        advice = fields[name].description or ""
        message = f"The setting {name} is not valid: {reason[0].lower()}{reason[1:]}. {advice}"
        place = place_of(name, files)
        raise SetupError(message.strip() + (f" It is set in {place}." if place else "")) from None
