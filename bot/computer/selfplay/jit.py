"""How this package's functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels work in arrays that Python hands them and allocate nothing, so Numba's reference counting can go.
_OPTIONS = {"fastmath": True, "error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code on disk where that is possible.

    Numba keeps it beside the source, or in the user's cache folder if the package is read-only.
    """
    try:
        return cast(Function, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither folder is writable, so every start compiles.
        return cast(Function, njit(**_OPTIONS)(function))


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. It is inlined into them, and cached as part of them."""
    return cast(Function, njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))
