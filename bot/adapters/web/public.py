"""The addresses that the internet may reach. The local page and its sign-in are on another server altogether."""

from contextlib import suppress

from aiohttp import web
from pydantic import BaseModel, Field, ValidationError

from bot.adapters.listener import count, trust
from bot.core import health, profiles
from bot.core.people import Profile
from bot.core.store import StorageError, Store
from bot.core.tasks import QueueFull
from bot.engine import Refusal
from bot.features.coach.actions import studies
from bot.features.match.actions import sign_ins
from bot.i18n.language import language

from .boards import Boards
from .files import Files
from .init_data import read_launch
from .protocol import Hello, Visitor
from .studies import Inquiry, Studies, refused

LARGEST_BODY = 8192
HEALTH = "nardbot web board"
_TELEGRAM_WEB_CLIENTS = "https://web.telegram.org https://weba.telegram.org https://webk.telegram.org"
_SIGN_IN_COST = 4
_STUDY_COST = 2


class _Claim(BaseModel):
    link: str | None = Field(None, max_length=200)
    init_data: str | None = Field(None, alias="initData")
    board: str | None = Field(None, max_length=200)
    token: str | None = Field(None, max_length=200)
    language: str | None = Field(None, max_length=35)


class PublicSite:
    def __init__(
        self, store: Store, boards: Boards, studies: Studies, files: Files, address: str, telegram_token: str | None
    ) -> None:
        self._store = store
        self._boards = boards
        self._studies = studies
        self._files = files
        self._telegram_token = telegram_token
        # Older Safaris do not count a socket to the page's own host as 'self'.
        sockets = "ws" + "/".join(address.removeprefix("http").split("/")[:3])
        self._headers = {
            "Content-Security-Policy": (
                "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
                f"connect-src 'self' {sockets}; base-uri 'none'; form-action 'none'; "
                f"frame-ancestors {_TELEGRAM_WEB_CLIENTS}"
            ),
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }

    def application(self) -> web.Application:
        app = web.Application(client_max_size=LARGEST_BODY)
        app.on_response_prepare.append(self._add_headers)
        app.add_routes(
            [
                web.get("/", self._page),
                web.get("/health", self._health),
                web.post("/sign-in", self._sign_in),
                web.post("/study", self._study),
                web.get("/socket", self._socket),
                web.get("/files/{edition}/{name:.+}", self._files.serve),
            ]
        )
        return app

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(self._headers)
        response.headers.setdefault("Cache-Control", "no-store")

    async def _page(self, request: web.Request) -> web.Response:
        return self._files.page()

    async def _health(self, request: web.Request) -> web.Response:
        if not await health.is_well(self._store):
            raise web.HTTPServiceUnavailable(text="The database does not answer.")
        return web.Response(text=HEALTH)

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        return await self._boards.serve(request, self._admit)

    async def _admit(self, hello: Hello) -> Visitor:
        sign_in = await sign_ins.signed_in(self._store, hello.token)
        return Visitor((await self._profile(sign_in),), sign_in.match_id)

    async def _profile(self, sign_in: sign_ins.SignIn) -> Profile:
        profile = await profiles.stored_profile(self._store, sign_in.player)
        return profile or Profile(sign_in.player, "", client_language=sign_in.language)

    async def _study(self, request: web.Request) -> web.Response:
        try:
            inquiry = Inquiry.model_validate_json(await request.read())
            profile = await self._profile(await sign_ins.signed_in(self._store, inquiry.token))
            await self._boards.pace(request, profile.id, _STUDY_COST)
            trust(request)
            return await self._studies.respond(request, profile, inquiry)
        except ValidationError:
            raise web.HTTPBadRequest(text="That is not the board's protocol.") from None
        except StorageError:
            raise web.HTTPServiceUnavailable(text="Please try again in a moment.") from None
        except QueueFull:
            raise _too_many(request) from None
        except Refusal as refusal:
            return web.json_response(refused(refusal, language(inquiry.language)))

    async def _sign_in(self, request: web.Request) -> web.Response:
        try:
            claim = _Claim.model_validate_json(await request.read())
            token, shown = await self._honour(request, claim)
        except ValidationError:
            raise web.HTTPBadRequest(text="That is not a sign-in.") from None
        except StorageError:
            raise web.HTTPServiceUnavailable(text="Please try again in a moment.") from None
        except QueueFull:
            raise _too_many(request) from None
        except Refusal as refusal:
            t = language(claim.language)
            return web.json_response(refused(refusal, t), status=403)
        return web.json_response({"token": token, "match" if isinstance(shown, int) else "study": shown})

    async def _honour(self, request: web.Request, claim: _Claim) -> tuple[str, int | str]:
        """A token, and the match to show, or the name of a review or a puzzle."""
        try:
            return await self._redeem(request, claim)
        except sign_ins.SignedOut as refusal:
            # A used link or old initData that is opened again comes with the token that it gave the first time.
            with suppress(Refusal):
                return await self._resume(claim)
            raise refusal from None

    async def _redeem(self, request: web.Request, claim: _Claim) -> tuple[str, int | str]:
        store = self._store
        if claim.init_data is not None:
            launch = read_launch(claim.init_data, self._telegram_token, store.uptime.now())
            await self._boards.pace(request, launch.player, _SIGN_IN_COST)
            if studies.read_name(launch.start or claim.board):
                token = await sign_ins.new_token(store, launch.player, launch.language, sign_ins.NO_MATCH)
                return token, launch.start or claim.board or ""
            stored = await sign_ins.match_for(store, launch.player, *sign_ins.read_board(launch.start or claim.board))
            return await sign_ins.new_token(store, launch.player, launch.language, stored.id), stored.id
        if claim.link is not None:
            token, match_id = await sign_ins.trade_link(store, claim.link)
            return token, match_id or claim.board or ""
        return await self._resume(claim)

    async def _resume(self, claim: _Claim) -> tuple[str, int | str]:
        await sign_ins.signed_in(self._store, claim.token or "")
        if claim.board and studies.read_name(claim.board):
            return claim.token or "", claim.board
        return claim.token or "", sign_ins.read_board(claim.board)[0]


def _too_many(request: web.Request) -> web.HTTPException:
    """An error and not a refusal, so that the page tries again."""
    count(request, "requests for which there was no room")
    return web.HTTPTooManyRequests(text="Please try again in a moment.")
