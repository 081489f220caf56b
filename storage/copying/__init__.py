"""Copying a whole database into an empty one, of either kind, and proving the copy."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager

from storage.database import Address, Server, StorageError
from storage.opening import require_driver

from . import files
from .ends import Batches, Row, Source, Target, tables


async def copy(source: Address, target: Address, *, live: bool = False) -> dict[str, int]:
    """Copy a database into an empty one, verify it, and return each table's number of rows.

    The source is only read, and a failure leaves the target empty. Unless `live`, a source that a bot is running on is
    refused, since its later moves would be left behind.
    """
    if source == target:
        raise StorageError("The source and the target are the same database.")
    copied = {}
    async with _source(source, live) as reading, _target(target) as writing:
        for table in tables():
            sent, stored = _Digest(), _Digest()
            async for batch in sent.of(reading.rows(table)):
                await writing.insert(table, batch)
            async for _ in stored.of(writing.rows(table)):
                pass
            if (sent.rows, sent.total) != (stored.rows, stored.total):
                raise StorageError(f"the copy of the table {table.name} differs from its source")
            if table.gives_ids:
                # Posted buttons name ids, so not even that of a deleted row may be given again.
                await writing.set_last_id(table, await reading.last_id(table))
            copied[table.name] = sent.rows
    return copied


class _Digest:
    """A count and a checksum of rows, whatever their order."""

    def __init__(self) -> None:
        self.rows = self.total = 0

    async def of(self, batches: Batches) -> AsyncIterator[list[Row]]:
        async for batch in batches:
            self.rows += len(batch)
            self.total += sum(int.from_bytes(hashlib.blake2s(repr(row).encode()).digest()) for row in batch)
            yield batch


def _source(address: Address, live: bool) -> AbstractAsyncContextManager[Source]:
    if not isinstance(address, Server):
        return files.source(address, live)
    require_driver()
    from storage.copying import servers

    return servers.source(address, live)


def _target(address: Address) -> AbstractAsyncContextManager[Target]:
    if not isinstance(address, Server):
        return files.target(address)
    require_driver()
    from storage.copying import servers

    return servers.target(address)
