"""Runs as the bot's process starts: redirects the libraries, and refuses any connection that would leave loopback."""

import os
import sys


def loopback_only(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if (host.decode() if isinstance(host, bytes) else host) not in (None, "127.0.0.1", "localhost", "::1"):
        raise PermissionError(f"chatrig: {host!r} is not loopback")


if os.environ.get("CHATRIG"):
    sys.addaudithook(loopback_only)

# Taken out of the environment, so that the computer's worker does not load libraries that it never uses.
if os.environ.pop("CHATRIG_REDIRECT", None):
    try:
        from addresses import replacements

        for owner, attribute, value in replacements(os.environ):
            setattr(owner, attribute, value)
    except Exception as error:  # site would swallow this, and run the bot with its real addresses
        print(f"chatrig: redirect failed: {error!r}", file=sys.stderr, flush=True)
        os._exit(70)
