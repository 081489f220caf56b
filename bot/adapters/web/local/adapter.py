"""The local page's server. The page acts by POST, and receives every change to its room over a WebSocket."""

import asyncio
from contextlib import suppress
from functools import partial
from importlib import resources
from typing import Annotated, TypeVar
from urllib.parse import quote

from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, Field, ValidationError

from bot.adapters.listener import Listener, connections_allowed, trust_everyone
from bot.adapters.web.boards import Boards
from bot.adapters.web.files import Files
from bot.adapters.web.home.homes import HomeRequest
from bot.adapters.web.home.views import text_view
from bot.adapters.web.serving import WebServer
from bot.adapters.web.studies import Studies, StudyRequest, refusal_json
from bot.computer import Computer
from bot.core import profiles
from bot.core.child_jobs import ChildJobs
from bot.core.store import Store
from bot.engine import BACKGAMMON, Refusal
from bot.features.match.screens.web_parts import artwork_view
from bot.messaging.appearance import Appearance
from bot.messaging.platform import DeliveryFailed, Outage, Platforms, Upload
from bot.messaging.router import Router
from bot.messaging.screen import Screen

from .guard import add_headers, key_holders_only, own_origin_only
from .home import LocalHomes
from .orders import LocalOrders
from .players import default_names
from .rooms import PLATFORM, SOLO_PLAYER, LocalPlatform, Room
from .views import page_labels, room_view
from .visits import Caller, Visit, Visits

LARGEST_BODY = 9 * 2**20  # above the bot's own limit on files, so that it gives the reason

_MOST_CONNECTIONS = 192


class _Action(BaseModel):
    """What comes with every action: who is at the device."""

    language: str = Field("en", max_length=35)
    names: tuple[Annotated[str, Field(max_length=64)], ...] = Field((), max_length=2)
    speaker: Annotated[int, Field(ge=0, le=1)] | Annotated[str, Field(max_length=64)] = 0


class _Line(_Action):
    text: str = Field(min_length=1, max_length=20_000)


class _Press(_Action):
    message: str = Field(max_length=64)
    token: str = Field(max_length=64)


class _StudyOpener(_Action):
    button: str = Field("", max_length=64)
    """The token of the button that opened the review or the puzzle."""


class _HomeCaller(_Action):
    pair: tuple[Annotated[str, Field(max_length=64)], ...] = Field((), max_length=2)
    """The names of the two players, beside the solo player's in `names`."""


class _File(_Action):
    name: str = Field(min_length=1, max_length=255)


_Kind = TypeVar("_Kind", bound=_Action)


class LocalAdapter(WebServer):
    """Serves the page on loopback."""

    name = PLATFORM

    def __init__(
        self,
        router: Router,
        store: Store,
        computer: Computer,
        jobs: ChildJobs,
        platforms: Platforms,
        port: int,
    ) -> None:
        self._platform = LocalPlatform()
        self._visits = Visits(router, self._platform, store)
        super().__init__(store, Boards(store, LocalOrders(store, computer, platforms, self._visits)), "127.0.0.1", port)
        self._router = router
        self._key = store.db.secret.key_for("local page")
        self._studies = Studies(store, computer, jobs, SOLO_PLAYER)
        self._homes = LocalHomes(router, store, computer, platforms, self._visits, self._platform.rooms["pair"])
        self._sockets: set[web.WebSocketResponse] = set()
        self._files = Files(resources.files(__package__) / "page")

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}/?key={self._key}"

    def application(self) -> web.Application:
        middlewares = [own_origin_only, key_holders_only(self._key), _plain_errors]
        app = web.Application(middlewares=middlewares, client_max_size=LARGEST_BODY)
        app.on_response_prepare.append(add_headers)
        app.on_shutdown.append(self._close_sockets)
        message = "/rooms/{room}/messages/{message}/{version}"
        app.add_routes(
            [
                web.get("/", self._page),
                web.get("/page/{name:.+}", self._files.serve),
                web.post("/home", self._home),
                web.get("/rooms/{room}", self._watch),
                web.get("/rooms/{room}/board", self._board),
                web.get("/rooms/{room}/words", self._words),
                web.post("/rooms/{room}/greet", self._greet),
                web.post("/rooms/{room}/say", self._say),
                web.post("/rooms/{room}/press", self._press),
                web.post("/rooms/{room}/study", self._study),
                web.post("/rooms/{room}/upload", self._upload),
                web.get(f"{message}/picture", self._picture),
                web.get(f"{message}/file", self._file),
            ]
        )
        return app

    def listener(self, app: web.Application) -> Listener:
        app.middlewares.append(trust_everyone)
        return Listener("The local page", app, connections_allowed(_MOST_CONNECTIONS))

    def cannot_listen_text(self, reason: str) -> str:
        return f"The local page cannot use port {self.port}: {reason}. Choose another with `nardbot local --port N`."

    def on_listening(self) -> None:
        self._router.connect(self._platform)
        print(f"Play at {self.url}", flush=True)

    async def stop_listening(self) -> None:
        await self._visits.close()

    async def _page(self, request: web.Request) -> web.Response:
        return self._files.page("/page")

    async def _board(self, request: web.Request) -> web.WebSocketResponse:
        return await self._boards.serve(request, partial(self._visits.authenticate, self._room(request)))

    async def _words(self, request: web.Request) -> web.Response:
        """Serve the page's labels, players and theme."""
        room, query = self._room(request), request.query
        names = tuple(name[:64] for name in query.getall("name", ()))
        visit = await self._visits.visit(room, Caller(query.get("language", "en"), names, query.get("speaker", 0)))
        return web.json_response(
            page_labels(visit.t, default_names(visit.t, len(visit.people)))
            | {
                "players": [person.name for person in visit.people],
                "ids": [person.id for person in visit.people],
                "seats": await self._visits.seats_at(room),
                "artwork": artwork_view(BACKGAMMON, Appearance.stored(visit.settings.theme, visit.settings.home_left)),
            }
        )

    def _room(self, request: web.Request) -> Room:
        if (room := self._platform.rooms.get(request.match_info["room"])) is None:
            raise web.HTTPNotFound(text="There is no such room.")
        return room

    async def _watch(self, request: web.Request) -> web.WebSocketResponse:
        """Keep a page's socket up to date with its room, until it closes."""
        room, socket = self._room(request), web.WebSocketResponse(compress=False, timeout=1, max_msg_size=1024)
        await socket.prepare(request)
        self._sockets.add(socket)
        sender = asyncio.create_task(_send_changes(room, socket))
        try:
            async for _ in socket:
                pass
        finally:
            sender.cancel()
            self._sockets.discard(socket)
        return socket

    async def _close_sockets(self, app: web.Application) -> None:
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in self._sockets))

    async def _read(self, request: web.Request, kind: type[_Kind], json: str | bytes) -> tuple[Visit, _Kind]:
        """Parse an action, and work out who is at the device."""
        action = kind.model_validate_json(json)
        caller = Caller(action.language, action.names, action.speaker)
        return await self._visits.visit(self._room(request), caller), action

    async def _greet(self, request: web.Request) -> web.Response:
        visit, _ = await self._read(request, _Action, await request.read())
        await self._visits.greet(visit)
        return web.json_response({})

    async def _say(self, request: web.Request) -> web.Response:
        visit, line = await self._read(request, _Line, await request.read())
        await self._visits.say(visit, line.text)
        return web.json_response({})

    async def _press(self, request: web.Request) -> web.Response:
        visit, press = await self._read(request, _Press, await request.read())
        notes, player, forgotten = await self._visits.press(visit, press.message, press.token)
        return web.json_response({"notes": [*map(text_view, notes)], "player": player.name, "forgotten": forgotten})

    async def _study(self, request: web.Request) -> web.StreamResponse:
        visit, opener = await self._read(request, _StudyOpener, await request.read())
        wanted = StudyRequest.model_validate_json(await request.read())
        try:
            profile = await self._visits.reader_of(visit, opener.button, wanted.name)
        except Refusal as refusal:
            return web.json_response(refusal_json(refusal, visit.t))
        return await self._studies.respond(request, profile, wanted)

    async def _home(self, request: web.Request) -> web.Response:
        rooms, body = self._platform.rooms, await request.read()
        caller, wanted = _HomeCaller.model_validate_json(body), HomeRequest.model_validate_json(body)
        if wanted.do == "press":  # It may be Two players.
            await self._visits.visit(rooms["pair"], Caller(caller.language, caller.pair))
        visit = await self._visits.visit(rooms["solo"], Caller(caller.language, caller.names))
        profile = await profiles.profile_of(self._store, visit.speaker)
        return await self._homes.respond(profile._replace(**visit.settings._asdict()), wanted)

    async def _upload(self, request: web.Request) -> web.Response:
        visit, file = await self._read(request, _File, request.query.get("about", ""))
        if request.content_length is None:
            raise web.HTTPLengthRequired
        data = await request.read() if request.content_length < LARGEST_BODY else None

        async def read() -> bytes:
            if data is None:
                raise DeliveryFailed("the file is too large")
            return data

        await self._visits.say(visit, "", Upload(file.name, request.content_length, read))
        return web.json_response({})

    def _screen(self, request: web.Request) -> Screen:
        """The screen of the message, and its version, that the address names."""
        message = self._room(request).messages.get(request.match_info["message"])
        if message is None or str(message.version) != request.match_info["version"]:
            raise web.HTTPNotFound(text="That message has changed or is gone.")
        return message.screen

    async def _picture(self, request: web.Request) -> web.Response:
        if not (picture := self._screen(request).picture):
            raise web.HTTPNotFound
        return web.Response(body=picture.data, content_type="image/jpeg")

    async def _file(self, request: web.Request) -> web.Response:
        if not (file := self._screen(request).file):
            raise web.HTTPNotFound
        return web.Response(
            body=file.data,
            content_type="image/gif" if file.name.endswith(".gif") else "application/octet-stream",
            headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"},
        )


async def _send_changes(room: Room, socket: web.WebSocketResponse) -> None:
    """Send the whole room after each change. A page that falls behind skips to the newest state."""
    with room.watch() as changed, suppress(ConnectionError):
        while await changed.wait():
            changed.clear()
            await socket.send_json(room_view(room))


@web.middleware
async def _plain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Turn a malformed action, or one that comes while the bot stops, into its HTTP error."""
    try:
        return await handler(request)
    except ValidationError as error:
        problem = error.errors()[0]
        raise web.HTTPBadRequest(text=f"{next(iter(problem['loc']), 'request')}: {problem['msg']}") from None
    except Outage:
        raise web.HTTPServiceUnavailable(text="The bot is stopping.") from None
