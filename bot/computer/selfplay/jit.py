"""The decorators that compile this package's kernels with Numba."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels work in arrays that Python hands them and allocate nothing, so Numba's reference counting can go.
_OPTIONS = {"fastmath": True, "error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True, "_nrt": False}
_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code on disk where that is possible.

    Numba keeps it beside the source, or in the user's cache folder if the package is read-only.
    """
    # Numba watches only a kernel's own file, and would keep code inlined from another that has since changed.
    # Its cache files go by this name, so a change anywhere in the package compiles afresh.
    function.__qualname__ += f"_{_SOURCES:08x}"
    try:
        return cast(Function, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither folder is writable, so every start compiles.
        return cast(Function, njit(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a function that only kernels call. It is inlined into them, and cached as part of them."""
    return cast(Function, njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))
