"""Ports for servers that must be told theirs before they start."""

import socket


def free_port():
    """A closed connection lingers on it, so for a minute the system gives it only to a server that asks for it."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return listener.getsockname()[1]
