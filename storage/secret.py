"""The secret that keys a database's pseudonyms. It lives outside the database, which holds only its fingerprint."""

import os
import secrets
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from .backends import scrubbing
from .database import Address, Database, Secret, Server, Session, StorageError

SHORTEST = 32
_BATCH = 5000


@dataclass(frozen=True)
class SecretSource:
    """Where the host keeps the secret: in a setting, or else in a file."""

    file: Path
    setting: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return "NARDBOT_SECRET" if self.setting else str(self.file)

    def read(self) -> Secret | None:
        """Return the secret, or None if there is none yet."""
        if self.setting:
            return Secret(self.setting)
        try:
            text = self.file.read_text("utf-8-sig").strip()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StorageError(f"Cannot read the secret {self}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise StorageError(f"Cannot read the secret {self}: save it as UTF-8 text.") from None
        if 0 < len(text) < SHORTEST:
            raise StorageError(f"The secret {self} is too short: it needs {SHORTEST} characters or more.")
        return Secret(text) if text else None

    def create(self) -> Secret:
        """Write a new secret, for its owner's eyes only. It is on disk before anything is keyed with it."""
        secret = Secret(secrets.token_hex(32))
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.touch(mode=0o600)
            self.file.chmod(0o600)
            with self.file.open("w", encoding="utf-8") as file:
                print(secret.text, file=file, flush=True)
                os.fsync(file.fileno())
        except OSError as error:
            raise StorageError(
                f"Cannot write the secret {self}: {error.strerror}. Name another place in NARDBOT_SECRET_FILE."
            ) from None
        return secret

    def matching(self, fingerprint: str) -> Secret:
        """The secret, if it is the one with this fingerprint. Raises StorageError otherwise."""
        secret = self.read()
        if secret is not None and secret.fingerprint == fingerprint:
            return secret
        problem = f"The secret {self} is missing" if secret is None else f"The secret in {self} is not this database's"
        raise StorageError(
            f"{problem}. Copy nardbot.secret from where this database last ran, or set NARDBOT_SECRET to its text. "
            "If it is lost, run `nardbot reset-secret`."
        )


async def attach(db: Database, source: SecretSource) -> None:
    """Give the database's sessions its secret. One that has none yet is keyed with the host's, or with a new one."""
    db.secret = db.reader.secret = await db.transact(partial(_load, source))


async def _load(source: SecretSource, db: Session) -> Secret:
    await db.lock("secret")
    if fingerprint := await stored_fingerprint(db):
        return source.matching(fingerprint)
    secret = source.read() or source.create()
    await db.run("INSERT INTO secret VALUES (?)", secret.fingerprint)
    if await _key_old_rows(db, secret):
        await scrubbing.request(db)
    return secret


async def _key_old_rows(db: Session, secret: Secret) -> bool:
    """Key the hashes and ids that schema 8 stored as they were. False if the database has never been used."""
    formers = await db.fetch("SELECT DISTINCT former FROM results WHERE former IS NOT NULL")
    await db.run_many(
        "UPDATE results SET former = ? WHERE former = ?", [(secret.keyed(old), old) for (old,) in formers]
    )

    unknown = await db.fetch(
        "SELECT id, blocked FROM blocks WHERE NOT EXISTS (SELECT 1 FROM players WHERE id = blocked)"
    )
    for block, blocked in unknown:
        is_id = ":" in blocked
        hidden = (secret.pseudonym(blocked), time.time()) if is_id else (secret.keyed(blocked), None)
        await db.run("UPDATE blocks SET blocked = ?, unnamed_since = ?, name = '' WHERE id = ?", *hidden, block)

    # Only an unkeyed event has a colon.
    after = ""
    while seen := await db.fetch(
        "SELECT event FROM seen WHERE event > ? AND event LIKE '%:%' ORDER BY event LIMIT ?", after, _BATCH
    ):
        await db.run_many(
            "UPDATE seen SET event = ? WHERE event = ?", [(secret.pseudonym(old), old) for (old,) in seen]
        )
        (after,) = seen[-1]
    return bool(await db.fetch("SELECT 1 FROM uptime"))


async def stored_fingerprint(db: Session) -> str | None:
    return next((str(fingerprint) for (fingerprint,) in await db.fetch("SELECT fingerprint FROM secret")), None)


async def fingerprint_at(address: Address) -> str | None:
    """Read the fingerprint from outside, changing nothing. None if the database has none yet."""
    if isinstance(address, Server):
        from storage.backends.connections import connected

        async with connected(address) as server:
            is_keyed = await server.fetchval("SELECT to_regclass('secret') IS NOT NULL")
            return await server.fetchval("SELECT fingerprint FROM secret") if is_keyed else None
    from storage.backends.sqlite_files import existing

    if not address.exists():
        return None
    with existing(address) as file:
        is_keyed = file.execute("SELECT 1 FROM sqlite_master WHERE name = 'secret'").fetchone()
        return file.execute("SELECT max(fingerprint) FROM secret").fetchone()[0] if is_keyed else None


async def count_unnamed_blocks(db: Session) -> int:
    """The blocks and bans that only the present secret can apply."""
    [(blocks,)] = await db.fetch("SELECT count(*) FROM blocks WHERE blocked NOT LIKE '%:%'")
    [(bans,)] = await db.fetch("SELECT count(*) FROM bans WHERE player NOT LIKE '%:%'")
    return int(blocks + bans)


async def reset(db: Session, source: SecretSource) -> None:
    """Give up the database's secret for the host's, or a new one. A new column of pseudonyms belongs here too."""
    await db.lock("secret")
    await db.run("DELETE FROM blocks WHERE blocked NOT LIKE '%:%'")
    await db.run("DELETE FROM bans WHERE player NOT LIKE '%:%'")
    await db.run("UPDATE results SET former = NULL WHERE former IS NOT NULL")
    for table in ("seen", "buckets", "errands", "lanes", "secret"):
        await db.run(f"DELETE FROM {table}")
    await db.run("INSERT INTO secret VALUES (?)", (source.read() or source.create()).fingerprint)
    await scrubbing.request(db)
