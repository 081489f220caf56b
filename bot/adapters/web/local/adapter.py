"""The local page's server."""

from aiohttp import web

from bot.adapters.listener import Listener as HttpListener
from bot.adapters.listener import connections_allowed, trust_everyone
from bot.adapters.web.boards import Boards
from bot.adapters.web.serving import WebServer
from bot.adapters.web.studies import Studies
from bot.computer import Computer
from bot.core.child_jobs import ChildJobs
from bot.core.store import Store
from bot.messaging.platform import Platforms, RequestHandler

from .orders import LocalOrders
from .platform import LocalPlatform
from .rooms import PLATFORM
from .server import Server
from .visits import Visits

_MOST_CONNECTIONS = 192


class LocalAdapter(WebServer):
    """Serves the page on loopback."""

    name = PLATFORM

    def __init__(
        self,
        router: RequestHandler,
        store: Store,
        computer: Computer,
        jobs: ChildJobs,
        platforms: Platforms,
        port: int,
    ) -> None:
        self._platform = LocalPlatform()
        self._visits = Visits(router, self._platform, store)
        super().__init__(store, Boards(store, LocalOrders(store, computer, platforms, self._visits)), "127.0.0.1", port)
        self._conversation = router
        self._key = store.db.secret.key_for("local page")
        self._studies = Studies(store, computer, jobs)

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}/?key={self._key}"

    def application(self) -> web.Application:
        return Server(self._platform, self._visits, self._boards, self._studies, self._key).application()

    def listener(self, app: web.Application) -> HttpListener:
        app.middlewares.append(trust_everyone)
        return HttpListener("The local page", app, connections_allowed(_MOST_CONNECTIONS))

    def cannot_listen(self, reason: str) -> str:
        return f"The local page cannot use port {self.port}: {reason}. Choose another with `nardbot local --port N`."

    def begin(self) -> None:
        self._conversation.connect(self._platform)
        print(f"Play at {self.url}", flush=True)

    async def stop_listening(self) -> None:
        await self._visits.close()
