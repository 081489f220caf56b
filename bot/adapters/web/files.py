"""The page's files and artwork, under an address that changes with them, so that a browser may keep them for ever."""

import asyncio
import gzip
import hashlib
import html
import json
from collections.abc import Iterator
from functools import cache
from importlib import metadata, resources
from importlib.resources.abc import Traversable
from pathlib import PurePath
from string import Template

from aiohttp import web

from bot.engine.errors import N_
from bot.i18n.language import LANGUAGES, language
from renderer import artwork

# Not from `mimetypes`, which on Windows may call a script plain text.
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
# In the order of the cascade.
_STYLES = "base", "board/board", "board/dice", "match/match", "match/overlays", "match/responsive", "study/study"
_BROWSER_CHECK = "check-browser.js"
_FOR_EVER = {"Cache-Control": "public, max-age=31536000, immutable"}


class Files:
    def __init__(self, *more: Traversable) -> None:
        """The files in `more` folders are served beside the board's own, or in their place."""
        own = sorted(_read(resources.files(__package__) / "page"))
        self._files = dict([*own, *(file for folder in more for file in _read(folder))])
        digest = hashlib.sha256(metadata.version("nardbot").encode() + b"".join(self._files.values()))
        self._edition = digest.hexdigest()[:10]
        self._painting = asyncio.Lock()

    def page(self, folder: str | None = None) -> web.Response:
        """Its `$board` names all the modules at once: found through their imports, each level costs a round trip."""
        folder = folder or f"files/{self._edition}"
        styles = (f'<link rel="stylesheet" href="{folder}/{name}.css">' for name in _STYLES)
        check = f'<script src="{folder}/{_BROWSER_CHECK}" data-notices="{_old_browser_notices()}"></script>'
        scripts = (name for name in self._files if name.endswith(".js") and name != _BROWSER_CHECK)
        modules = (f'<link rel="modulepreload" href="{folder}/{name}">' for name in scripts)
        page = Template(self._files["index.html"].decode())
        return web.Response(
            text=page.substitute(files=folder, board="\n    ".join([*styles, *modules, check])),
            content_type="text/html",
        )

    async def serve(self, request: web.Request) -> web.Response:
        """For a route with `{name:.+}`, and perhaps `{edition}`."""
        name = request.match_info["name"]
        # A page that was open during an upgrade still gets its artwork, but must not keep it under the old address.
        headers = dict(_FOR_EVER) if request.match_info.get("edition") == self._edition else {}
        if (image := name.removeprefix("art/")) in artwork.IMAGES:
            async with self._painting:
                body = await asyncio.to_thread(artwork.paint, image)
            return web.Response(body=body, content_type="image/webp", headers=headers)
        if name not in self._files:
            raise web.HTTPNotFound
        body = self._files[name]
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = _packed(body), "gzip"
        return web.Response(
            body=body, content_type=TYPES[PurePath(name).suffix], headers=headers | {"Vary": "Accept-Encoding"}
        )


@cache
def _old_browser_notices() -> str:
    """What a browser that is too old is told, in each language, as an attribute's value."""
    notice = N_("This browser is too old for the board. Update it or use another. In a chat, the buttons still work.")
    return html.escape(json.dumps({code: language(code)(notice) for code in LANGUAGES}, ensure_ascii=False))


@cache
def _packed(body: bytes) -> bytes:
    return gzip.compress(body, compresslevel=6, mtime=0)


def _read(folder: Traversable, within: str = "") -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _read(entry, f"{within}{entry.name}/")
        elif PurePath(entry.name).suffix in TYPES:
            yield within + entry.name, entry.read_bytes()
