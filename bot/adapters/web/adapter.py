"""The web board's public server, with every address that the internet may reach."""

import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from bot.adapters.listener import MOST_ANONYMOUS, Listener, connections_allowed, count, local_address, trust
from bot.computer import Computer
from bot.config import Settings
from bot.core import health, profiles
from bot.core.child_jobs import ChildJobs
from bot.core.guests import is_guest
from bot.core.people import Profile
from bot.core.store import StorageError, Store
from bot.core.tasks import QueueFull, in_background
from bot.engine import Refusal
from bot.features.match.actions import pictures, sign_ins
from bot.features.match.commands.cards import card_picture
from bot.i18n.language import language
from bot.messaging.platform import Platforms
from bot.messaging.router import Router

from .boards import MOST_BOARDS, Boards
from .files import Files
from .guests import GuestRequest, admit_guest
from .home.homes import HomeRequest, Homes
from .orders import Orders
from .protocol import Hello, Visitor
from .serving import WebServer
from .sign_in import Credentials, sign_in
from .studies import Studies, StudyRequest, refusal_json
from .tunnel import keep_tunnel

LARGEST_BODY = 8192
HEALTH = "nardbot web board"
_TELEGRAM_WEB_CLIENTS = "https://web.telegram.org https://weba.telegram.org https://webk.telegram.org"
_SIGN_IN_COST = 4
_STUDY_COST = 2
_HOME_COST = 3

_Wanted = TypeVar("_Wanted", StudyRequest, HomeRequest)

log = logging.getLogger(__name__)


class WebAdapter(WebServer):
    """Serves the board, its sign-in and its sockets. The local page is on another server altogether."""

    name = "web"

    def __init__(
        self,
        router: Router,
        store: Store,
        computer: Computer,
        jobs: ChildJobs,
        platforms: Platforms,
        settings: Settings,
        posts: Mapping[str, Handler],
    ) -> None:
        """Set up the server. `posts` are other adapters' handlers, by their path under the public address."""
        super().__init__(store, Boards(store, Orders(store, computer, platforms)), *settings.web_listen)
        self._studies = Studies(store, computer, jobs)
        self._homes = Homes(router, store, computer, platforms)
        self._address = platforms.web
        self._files = Files()
        self._posts = posts
        self._platforms = platforms
        self._telegram_token = settings.telegram_token.get_secret_value() if settings.telegram_token else None

    async def run(self) -> None:
        """Serve until `close` is called, through a tunnel if the host has no lasting address."""
        if self._address.is_lasting:
            return await super().run()
        async with in_background(self._keep_tunnel()):
            return await super().run()

    async def _keep_tunnel(self) -> None:
        # Whatever else holds the port must never be put on the internet.
        await self.listening.wait()
        await keep_tunnel(local_address(self.host, self.port), self._address)

    def application(self) -> web.Application:
        app = web.Application(client_max_size=LARGEST_BODY)
        app.on_response_prepare.append(self._add_headers)
        app.add_routes(
            [
                web.get("/", self._page),
                web.get("/health", self._health),
                web.post("/sign-in", self._sign_in),
                web.post("/guest", self._guest),
                web.post("/home", self._home),
                web.post("/study", self._study),
                web.get("/socket", self._socket),
                web.get("/files/{edition}/{name:.+}", self._files.serve),
                web.get(f"/{pictures.FOLDER}/{{name}}", self._picture),
                *(web.post(f"/{path}", handler) for path, handler in self._posts.items()),
            ]
        )
        return app

    def listener(self, app: web.Application) -> Listener:
        listener = Listener("The web board", app, connections_allowed(MOST_BOARDS + MOST_ANONYMOUS))
        if listener.most_trusted < MOST_BOARDS:
            log.info("the limit on open files leaves room for %d web boards", listener.most_trusted)
        return listener

    def cannot_listen_text(self, reason: str) -> str:
        return f"The web board cannot listen on {self.host}:{self.port}: {reason}. Change NARDBOT_WEB_LISTEN."

    def on_listening(self) -> None:
        log.info("the web board listens on %s:%d, for %s", self.host, self.port, self._address.current or "the tunnel")

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_security_headers(self._address.current))
        response.headers.setdefault("Cache-Control", "no-store")

    async def _page(self, request: web.Request) -> web.Response:
        return self._files.page()

    async def _health(self, request: web.Request) -> web.Response:
        if not await health.is_healthy(self._store):
            raise web.HTTPServiceUnavailable(text="The database does not answer.")
        return web.Response(text=HEALTH)

    async def _picture(self, request: web.Request) -> web.Response:
        with _http_errors(request, malformed=""):
            picture = await card_picture(self._store, self._platforms, request.match_info["name"])
        if picture is None:
            raise web.HTTPNotFound
        return web.Response(body=picture, content_type="image/jpeg")

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        return await self._boards.serve(request, self._authenticate)

    async def _authenticate(self, hello: Hello) -> Visitor:
        signed_in = await sign_ins.signed_in(self._store, hello.token, admit_guests=True)
        if hello.key and hello.match != signed_in.match_id and not is_guest(signed_in.player):
            await sign_ins.match_for(self._store, signed_in.player, hello.match, hello.key)
            return Visitor((await self._profile(signed_in),), hello.match)
        return Visitor((await self._profile(signed_in),), signed_in.match_id)

    async def _profile(self, signed_in: sign_ins.SignIn) -> Profile:
        profile = await profiles.stored_profile(self._store, signed_in.player)
        return profile or Profile(signed_in.player, "", client_language=signed_in.language)

    async def _study(self, request: web.Request) -> web.StreamResponse:
        return await self._serve_player(request, StudyRequest, _STUDY_COST, partial(self._studies.respond, request))

    async def _home(self, request: web.Request) -> web.StreamResponse:
        return await self._serve_player(request, HomeRequest, _HOME_COST, self._homes.respond)

    async def _serve_player(
        self,
        request: web.Request,
        kind: type[_Wanted],
        cost: int,
        respond: Callable[[Profile, _Wanted], Awaitable[web.StreamResponse]],
    ) -> web.StreamResponse:
        """Answer a request of a player who is signed in, within their rate."""
        with _http_errors(request, malformed="That is not the board's protocol."):
            wanted = kind.model_validate_json(await request.read())
            try:
                profile = await self._profile(await sign_ins.signed_in(self._store, wanted.token))
                await self._boards.throttle(request, profile.id, cost)
                trust(request)
                return await respond(profile, wanted)
            except QueueFull:
                raise
            except Refusal as refusal:
                return web.json_response(refusal_json(refusal, language(wanted.language)))

    async def _guest(self, request: web.Request) -> web.Response:
        with _http_errors(request, malformed="That is not a guest's sign-in."):
            wanted = GuestRequest.model_validate_json(await request.read())
            throttle = partial(self._boards.throttle, request, cost=_SIGN_IN_COST)
            try:
                return web.json_response(await admit_guest(self._store, wanted, throttle))
            except QueueFull:
                raise
            except Refusal as refusal:
                return web.json_response(refusal_json(refusal, language(wanted.language)), status=403)

    async def _sign_in(self, request: web.Request) -> web.Response:
        with _http_errors(request, malformed="That is not a sign-in."):
            credentials = Credentials.model_validate_json(await request.read())
            throttle = partial(self._boards.throttle, request, cost=_SIGN_IN_COST)
            try:
                token, subject = await sign_in(self._store, credentials, self._telegram_token, throttle)
            except QueueFull:
                raise
            except Refusal as refusal:
                return web.json_response(refusal_json(refusal, language(credentials.language)), status=403)
        return web.json_response({"token": token, "match" if isinstance(subject, int) else "study": subject})


def _security_headers(address: str | None) -> dict[str, str]:
    # Older Safaris do not count a socket to the page's own host as 'self'.
    sockets = "ws" + "/".join(address.removeprefix("http").split("/")[:3]) if address else ""
    return {
        "Content-Security-Policy": (
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
            f"connect-src 'self' {sockets}; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
            f"frame-ancestors {_TELEGRAM_WEB_CLIENTS}"
        ),
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }


@contextmanager
def _http_errors(request: web.Request, malformed: str) -> Iterator[None]:
    """Turn a malformed body, a failing database or a full queue into its HTTP error. A page retries the last two."""
    try:
        yield
    except ValidationError:
        raise web.HTTPBadRequest(text=malformed) from None
    except StorageError:
        raise web.HTTPServiceUnavailable(text="Please try again in a moment.") from None
    except QueueFull:
        count(request, "requests for which there was no room")
        raise web.HTTPTooManyRequests(text="Please try again in a moment.") from None
