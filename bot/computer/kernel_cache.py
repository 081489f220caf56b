"""Tells whether our own engine's kernels are compiled, without loading Numba."""

import os
import sys
from pathlib import Path

from platformdirs import user_cache_path

_SOURCES = Path(__file__).with_name("selfplay")
_LAST_COMPILED = f"lookahead.roll_out_*.py{sys.version_info.major}{sys.version_info.minor}*.nbi"


def kernels_are_compiled() -> bool:
    """Whether a folder that Numba uses has the kernel that is compiled last, and it is newer than the sources."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        folders = [*Path(chosen).glob("selfplay_*")]
    else:
        folders = [_SOURCES / "__pycache__", *user_cache_path("numba", appauthor=False).glob("selfplay_*")]
    changed = max(source.stat().st_mtime for source in _SOURCES.glob("*.py"))
    return any(index.stat().st_mtime >= changed for folder in folders for index in folder.glob(_LAST_COMPILED))
