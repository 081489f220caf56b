"""What both stand-ins share: a server thread, a log of requests, and injected faults."""

import asyncio
import functools
import logging
import re
import threading
import time
from collections import deque
from dataclasses import dataclass, field

from aiohttp import web

from tests.patience import PATIENCE

from .loop import LoopThread

log = logging.getLogger(__name__)
# A bot that stops, or whose clock is hurried past a timeout, hangs up in the middle of a reply. That is no fault.
log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], ConnectionResetError)))


class Refused(Exception):
    """An error answer of the platform's."""

    def __init__(self, status, text, code=0, **details):
        super().__init__(text)
        self.status, self.text, self.code, self.details = status, text, code, details


class Unavoidable(Refused):
    """One that a correct bot gets too, so it is not among the stand-in's `errors`."""


@dataclass
class Call:
    name: str
    params: object = field(repr=False)
    at: float = field(repr=False)
    status: int = 0
    error: str = ""
    injected: bool = False


@dataclass
class Fault:
    pattern: str
    status: int | None = None
    times: int = 1
    retry_after: float = 1
    code: int = 0
    text: str = "Injected fault"
    delay: float = 0
    details: dict = field(default_factory=dict)
    """More fields of the refusal, such as Discord's `global`."""
    applied: bool = False
    """The request takes effect, and only its reply is late or wrong."""


def on_loop(method):
    """Run a method on the server's thread, so that its state needs no locks."""

    @functools.wraps(method)
    def wrapper(self, *args, **kwargs):
        if threading.current_thread() is self.thread:
            return method(self, *args, **kwargs)

        async def call():
            return method(self, *args, **kwargs)

        return self.run(call())

    return wrapper


class Rig(LoopThread):
    """A subclass supplies `routes`, `accept`, `refuse` and `messages`."""

    def __init__(self, calls_kept=None):
        self.ready = False
        self.calls = deque(maxlen=calls_kept)
        self.errors = []
        """Requests refused on their merits, or that the stand-in does not model. Injected faults are left out."""
        self.watchers = []
        """Called on the server's thread with each message that the bot has posted or edited."""
        self._faults = []
        self.advanced = 0.0
        """Seconds that the test has let pass. Only these make an answer late, so that a busy machine does not."""
        self.clock = time.time

    def __enter__(self):
        super().__enter__()
        self.run(self._listen())
        return self

    def __exit__(self, *_):
        self.run(self._runner.cleanup())
        super().__exit__()

    async def _listen(self):
        app = web.Application(client_max_size=60 * 2**20)
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None, handler_cancellation=True, logger=log)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def now(self):
        return self.clock() + self.advanced

    def advance(self, seconds):
        """Move the server's clock, which ages tokens and flood windows. The bot's clock stays."""
        self.advanced += seconds

    def wait_for(self, condition, timeout=PATIENCE):
        """The condition's first true value."""
        start = time.monotonic()
        while not (value := condition()):
            if (waited := time.monotonic() - start) > timeout:
                raise TimeoutError(f"not met in {timeout} s; the last requests were {list(self.calls)[-5:]}")
            time.sleep(min(0.004 + waited / 20, 0.05))
        return value

    def answered(self, result, wait=True):
        if wait:
            self.wait_for(lambda: result.acknowledged)
        return result

    def see(self, chat, *words, as_user=None, where=lambda message: True, timeout=PATIENCE):
        """Wait for a message that shows these words, in its text or on its buttons. The newest such one."""

        def found():
            return next((m for m in reversed(self.messages(chat, as_user)) if m.shows(*words) and where(m)), None)

        try:
            return self.wait_for(found, timeout)
        except TimeoutError as error:
            shown = "\n\n".join(map(str, self.messages(chat, as_user)[-4:]))
            raise AssertionError(f"nothing in {chat} shows {words}: {error}\n{shown}") from None

    def announce(self, message):
        for watcher in self.watchers:
            watcher(message)

    @on_loop
    def requests(self, pattern):
        """The requests so far whose name matches."""
        return [call for call in self.calls if re.search(pattern, call.name)]

    @on_loop
    def inject(self, pattern, status=None, **how):
        """Fail or delay the next requests whose name matches. See `Fault`."""
        self._faults.append(Fault(pattern, status, **how))

    @on_loop
    def clear_faults(self):
        self._faults.clear()

    async def serve(self, name, params, handler, *, logged=True):
        call = Call(name, params, self.now())
        if logged:
            self.calls.append(call)
        try:
            response = self.accept(await self._with_faults(call, handler))
        except Refused as refusal:
            call.error, response = refusal.text, self.refuse(refusal)
            call.injected |= isinstance(refusal, Unavoidable)
        except Exception as error:  # a gap in the model must not pass for an outage
            call.error, response = f"not modelled: {error!r}", self.refuse(Refused(400, repr(error)))
        call.status = response.status
        if call.error and not call.injected:
            self.errors.append(call)
        if call.error and not logged:
            self.calls.append(call)
        return response

    async def _with_faults(self, call, handler):
        fault = next((f for f in self._faults if f.times > 0 and re.search(f.pattern, call.name)), None)
        if fault is None:
            return await handler()
        fault.times -= 1
        value = await handler() if fault.applied else None
        await asyncio.sleep(fault.delay)
        if fault.status:
            call.injected = True
            details = {"retry_after": fault.retry_after} if fault.status == 429 else {}
            raise Refused(fault.status, fault.text, fault.code, **details, **fault.details)
        return value if fault.applied else await handler()


async def read_form(request):
    """A multipart body's fields: text, or a file's name and bytes. aiohttp would use temporary files."""
    boundary = re.search(r'boundary="?([^";]+)', request.headers["Content-Type"])[1].encode()
    fields = {}
    for part in (b"\r\n" + await request.read()).split(b"\r\n--" + boundary)[1:-1]:
        head, _, data = part.partition(b"\r\n\r\n")
        names = dict(re.findall(r'; (name|filename)="([^"]*)"', head.decode()))
        fields[names["name"]] = (names["filename"], data) if "filename" in names else data.decode()
    return fields
