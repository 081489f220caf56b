"""The web board's public server."""

import logging
from collections.abc import Mapping

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.adapters.listener import MOST_ANONYMOUS, Listener, connections_allowed
from bot.computer import Computer
from bot.config import Settings
from bot.core.child_jobs import ChildJobs
from bot.core.store import Store
from bot.messaging.platform import Platforms

from .boards import MOST_BOARDS, Boards
from .files import Files
from .orders import Orders
from .public import PublicSite
from .serving import WebServer
from .studies import Studies

log = logging.getLogger(__name__)


class WebAdapter(WebServer):
    name = "web"

    def __init__(
        self,
        store: Store,
        computer: Computer,
        jobs: ChildJobs,
        platforms: Platforms,
        settings: Settings,
        posts: Mapping[str, Handler],
    ) -> None:
        """`posts` are other adapters' handlers, by their path under the public address."""
        assert settings.web_url
        super().__init__(store, Boards(store, Orders(store, computer, platforms)), *settings.web_listen)
        self._studies = Studies(store, computer, jobs)
        self._address = settings.web_url
        self._posts = posts
        self._telegram_token = settings.telegram_token and settings.telegram_token.get_secret_value()

    def application(self) -> web.Application:
        app = PublicSite(
            self._store, self._boards, self._studies, Files(), self._address, self._telegram_token or None
        ).application()
        app.add_routes(web.post(f"/{path}", handler) for path, handler in self._posts.items())
        return app

    def listener(self, app: web.Application) -> Listener:
        listener = Listener("The web board", app, connections_allowed(MOST_BOARDS + MOST_ANONYMOUS))
        if listener.most_trusted < MOST_BOARDS:
            log.info("the limit on open files leaves room for %d web boards", listener.most_trusted)
        return listener

    def cannot_listen(self, reason: str) -> str:
        return f"The web board cannot listen on {self.host}:{self.port}: {reason}. Change NARDBOT_WEB_LISTEN."

    def begin(self) -> None:
        log.info("the web board at %s is served from %s:%d", self._address, self.host, self.port)
