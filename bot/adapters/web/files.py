"""Serves the page's files and artwork, under an address that changes with them, so that browsers may keep them."""

import asyncio
import hashlib
import html
import json
from collections.abc import Iterator
from functools import cache
from importlib import metadata, resources
from importlib.resources.abc import Traversable
from string import Template

from aiohttp import web
from aiohttp.web_fileresponse import CONTENT_TYPES

from bot.engine.errors import N_
from bot.i18n.language import LANGUAGES, language
from renderer import artwork

_NOT_SERVED = ".d.ts", ".txt"
# In the order of the cascade.
_STYLES = (
    "base",
    "board/board",
    "board/dice",
    "match/match",
    "match/overlays",
    "match/responsive",
    "match/celebration",
    "guest",
    "home/home",
    "study/study",
)
_BROWSER_CHECK = "check-browser.js"
_NOT_PRELOADED = _BROWSER_CHECK, "analysis/"
"""The analysis board fetches its own files when it is opened."""
_FOR_EVER = {"Cache-Control": "public, max-age=31536000, immutable"}


class Files:
    """The page's files, held in memory, so that a slow reader holds no open file."""

    def __init__(self, *more: Traversable) -> None:
        """Read the board's files. Those in `more` folders are served beside them, or in their place."""
        own = sorted(_read(resources.files(__package__) / "page"))
        self._files = dict([*own, *(file for folder in more for file in _read(folder))])
        digest = hashlib.sha256(metadata.version("nardbot").encode() + b"".join(self._files.values()))
        self._edition = digest.hexdigest()[:10]
        self._painting = asyncio.Lock()

    def page(self, folder: str | None = None) -> web.Response:
        """The HTML page. It preloads its modules, because each level of imports would cost a round trip."""
        folder = folder or f"files/{self._edition}"
        styles = (f'<link rel="stylesheet" href="{folder}/{name}.css">' for name in _STYLES)
        check = f'<script src="{folder}/{_BROWSER_CHECK}" data-notices="{_old_browser_notices()}"></script>'
        scripts = (name for name in self._files if name.endswith(".js") and not name.startswith(_NOT_PRELOADED))
        modules = (f'<link rel="modulepreload" href="{folder}/{name}">' for name in scripts)
        page = Template(self._files["index.html"].decode())
        return web.Response(
            text=page.substitute(files=folder, board="\n    ".join([*styles, *modules, check])),
            content_type="text/html",
        )

    async def serve(self, request: web.Request) -> web.Response:
        """Answer a request for a file or a piece of artwork. The route has `{name:.+}`, and perhaps `{edition}`."""
        name = request.match_info["name"]
        # A page that was open during an upgrade still gets its artwork, but must not keep it under the old address.
        headers = _FOR_EVER if request.match_info.get("edition") == self._edition else {}
        if (image := name.removeprefix("art/")) in artwork.IMAGES:
            async with self._painting:
                body = await asyncio.to_thread(artwork.paint, image)
            return web.Response(body=body, content_type="image/webp", headers=headers)
        if name not in self._files:
            raise web.HTTPNotFound
        content_type = CONTENT_TYPES.guess_type(name)[0]
        response = web.Response(body=self._files[name], content_type=content_type, headers=headers)
        if not name.endswith(".woff2"):  # Fonts come compressed.
            response.enable_compression()
            response.headers["Vary"] = "Accept-Encoding"
        return response


@cache
def _old_browser_notices() -> str:
    """What a browser that is too old is told, in each language, as an attribute's value."""
    notice = N_("This browser is too old for the board. Update it or use another. In a chat, the buttons still work.")
    return html.escape(json.dumps({code: language(code)(notice) for code in LANGUAGES}, ensure_ascii=False))


def _read(folder: Traversable, within: str = "") -> Iterator[tuple[str, bytes]]:
    """Each file to be served from a folder and its subfolders, by its relative name."""
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _read(entry, f"{within}{entry.name}/")
        elif not entry.name.endswith(_NOT_SERVED):
            yield within + entry.name, entry.read_bytes()
