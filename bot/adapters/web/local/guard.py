"""Keeps other web sites, and the computer's other users, out.

Any page in the browser can address loopback, so a request must show its origin. So can any account, so it must also
show the key. That is in each address and not in a cookie, which a browser would send to every port of this host.
"""

import hmac

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from bot.i18n.language import language

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _is_same_origin(request: web.Request) -> bool:
    address = request.get_extra_info("sockname")
    port = "" if not address or address[1] == 80 else f":{address[1]}"
    # A foreign name in Host means a site whose own name has been pointed at loopback.
    host = request.headers.get("Host")
    if host not in (f"127.0.0.1{port}", f"localhost{port}"):
        return False
    if "Origin" in request.headers or request.method not in ("GET", "HEAD") or "Upgrade" in request.headers:
        return request.headers.get("Origin") == f"http://{host}"
    # Browsers send no Origin for pictures and scripts. From elsewhere, only a link to the page itself is followed.
    return request.path == "/" or request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")


@web.middleware
async def own_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    if not _is_same_origin(request):
        raise web.HTTPForbidden(text="This page takes requests only from itself.")
    return await handler(request)


def key_holders_only(key: str) -> Middleware:
    """Refuses a request without `?key=`, unless it is for the page's code and artwork."""

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.query.get("key", "").encode(errors="replace")
        if hmac.compare_digest(given, key.encode()) or request.path.startswith("/page/"):
            return await handler(request)
        wanted = request.headers.get("Accept-Language", "").split(",")
        t = language(*(each.partition(";")[0].strip() for each in wanted))
        raise web.HTTPForbidden(
            text=t("This address lacks its key. Open the whole one that nardbot printed in its terminal as it started.")
        )

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
