"""The library's HTTP layer, on aiohttp. Its default, httpx, takes more CPU for a tap than drawing the board does."""

import logging
from typing import Any
from urllib.request import getproxies

import aiohttp
from telegram import Bot
from telegram.error import NetworkError
from telegram.request import BaseRequest, RequestData

_READ_TIMEOUT = 20


class Transport(BaseRequest):
    """The library's HTTP layer, on aiohttp, since httpx takes more CPU for a tap than drawing the board.

    Connections are not limited, so that no callback answer waits behind an upload.
    """

    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None
        self._proxy = getproxies().get("https")

    @property
    def read_timeout(self) -> float:
        return _READ_TIMEOUT

    async def initialize(self) -> None:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar()
            )

    async def shutdown(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        if self._session is None:
            raise NetworkError("not connected")
        timeout = aiohttp.ClientTimeout(total=read_timeout if isinstance(read_timeout, int | float) else _READ_TIMEOUT)
        proxy = self._proxy if url.startswith("https:") else None
        try:
            async with self._session.request(
                method, url, timeout=timeout, proxy=proxy, **_body(request_data)
            ) as response:
                return response.status, await response.read()
        except (aiohttp.ClientError, OSError) as error:
            # The error's own text may quote the address, which holds the token.
            raise NetworkError(type(error).__name__) from None


def _body(request: RequestData | None) -> dict[str, Any]:
    if request is None:
        return {}
    if not request.contains_files:
        return {"json": request.parameters}
    form = aiohttp.FormData(request.json_parameters, quote_fields=False)
    for field, (name, data, content_type) in request.multipart_data.items():
        form.add_field(field, data, filename=name, content_type=content_type)
    return {"data": form}


def new_bot(token: str) -> Bot:
    # The library's debug lines quote the token.
    logging.getLogger("telegram").setLevel(logging.WARNING)
    transport = Transport()
    return Bot(token, request=transport, get_updates_request=transport)
