"""Finding a process's children, any of which may end meanwhile."""

from contextlib import suppress

import psutil


def children_running(module, parent=None):
    found = []
    for child in psutil.Process(parent).children():
        with suppress(psutil.NoSuchProcess):
            if module in child.cmdline():
                found.append(child)
    return found
