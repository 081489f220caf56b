"""What may stand between the bot and the tests' PostgreSQL server, on loopback: a network that fails, or PgBouncer."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from storage import Server

from .chatrig import LoopThread
from .ports import free_port
from .postgres_server import USER


def _at_port(server, port):
    return Server(server.url.replace(f":{urlsplit(server.url).port}/", f":{port}/"))


class Network(LoopThread):
    """Relays connections to a server. A silenced one stays open at both ends and carries nothing, for ever."""

    def __init__(self, server):
        self._server, self._connections = server, []
        self.cut = False
        """New connections are silent too."""
        self.after_commit = None
        """Called once, when the next commit that announces a change has reached the server."""

    def __enter__(self):
        super().__enter__()
        self._listener = self.run(asyncio.start_server(self._relay, "127.0.0.1", 0))
        self.address = _at_port(self._server, self._listener.sockets[0].getsockname()[1])
        return self

    def __exit__(self, *_):
        async def close():
            self._listener.close()
            for connection in self._connections:
                for writer in connection["ends"]:
                    writer.transport.abort()

        self.run(close())
        super().__exit__()

    def silence(self, *, new_ones_too=False):
        self.cut = new_ones_too
        for connection in list(self._connections):
            connection["silent"] = True

    async def _relay(self, from_bot, to_bot):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", urlsplit(self._server.url).port)
        self._connections.append(connection := {"ends": (to_bot, to_server)})
        connection.setdefault("silent", self.cut)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                self._copy(from_bot, to_server, connection), self._copy(from_server, to_bot, connection)
            )

    async def _copy(self, reader, writer, connection):
        with suppress(OSError):
            while data := await reader.read(2**16):
                if not connection["silent"]:
                    writer.write(data)
                    if self.after_commit and b"; COMMIT" in data:
                        then, self.after_commit = self.after_commit, None
                        then()
        if not connection["silent"]:
            writer.close()


@contextmanager
def pgbouncer(server, mode):
    """Give the address of a PgBouncer in front of the server. All but its pool mode is as it comes."""
    program = shutil.which("pgbouncer", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    assert program, "PgBouncer is not installed"
    behind, port = urlsplit(server.url), free_port()
    with tempfile.TemporaryDirectory(prefix="nardbot-pgbouncer-") as folder:
        Path(folder, "users").write_text(f'"{behind.username}" "{behind.password}"\n')
        Path(folder, "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={behind.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = plain\nauth_file = users\npool_mode = {mode}\n"
        )
        if USER:
            shutil.chown(folder, USER)
        with subprocess.Popen([program, "--quiet", "pgbouncer.ini"], cwd=folder, user=USER) as process:
            try:
                while not _is_listening(port):
                    assert process.poll() is None, "PgBouncer did not start"
                    time.sleep(0.02)
                yield _at_port(server, port)
            finally:
                process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
