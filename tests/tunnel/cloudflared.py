"""Prints what a quick tunnel prints, and passes connections from a loopback port on to `--url`."""

import asyncio
import json
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit


def say(level, words):
    print(time.strftime("%Y-%m-%dT%H:%M:%SZ"), level, words, file=sys.stderr, flush=True)


async def copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    writer.close()


async def main(folder, origin):
    async def forward(reader, writer):
        from_origin, to_origin = await asyncio.open_connection(origin.hostname, origin.port)
        await asyncio.gather(copy(reader, to_origin), copy(from_origin, writer))

    def drop():
        server.close()
        for _ in range(5):
            say("ERR", 'Register tunnel error from server side error="Unauthorized: Tunnel not found" connIndex=0')

    server = await asyncio.start_server(forward, "127.0.0.1", 0)
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, drop)
    local = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    address = local if (folder / "for-browser").exists() else f"https://some-words-{os.getpid()}.tunnel.invalid"
    say("INF", "Quick tunnels have terms of use (https://terms.invalid/).")
    say("INF", "Requesting new quick Tunnel on trycloudflare.com...")
    say("INF", f"+{'-' * 92}+")
    for line in ("Your quick Tunnel has been created! Visit it at (it may take some time to be reachable):", address):
        say("INF", f"|  {line:88}  |")
    say("INF", f"+{'-' * 92}+")
    say("INF", "Registered tunnel connection connIndex=0 protocol=quic")
    say("ERR", f'Request failed error="stream canceled" dest={address}/|  https://visitor.invalid  |')
    with (folder / "opened").open("a") as record:
        print(json.dumps([f"{address}/", f"{local}/", os.getpid()]), file=record)
    await asyncio.Event().wait()


if __name__ == "__main__":
    assert sys.argv[1] == "tunnel" and not any(name.endswith("_TOKEN") for name in os.environ)
    asyncio.run(main(Path(sys.argv[0]).parent, urlsplit(sys.argv[sys.argv.index("--url") + 1])))
