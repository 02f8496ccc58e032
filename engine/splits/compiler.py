"""Decorators that compile a loop with numba. Kernels allocate nothing: callers pass the space."""

from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from subprocess import Popen
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, arrays pass between kernels with no reference counting.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

helpers: "list[Popen[bytes]]" = []  # other processes that are compiling into numba's cache


def await_scans() -> None:
    """Call before a scan, or it would be compiled twice. A helper says when it has done those."""
    for helper in helpers:
        cast(BufferedReader, helper.stdout).peek(1)


def await_helpers() -> None:
    """The same for the rest of their work."""
    for helper in helpers:
        helper.wait()


def kernel(function: Function) -> Function:
    compiled = numba.njit(**OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable, so each start compiles anew
        compiled.enable_caching()
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """For small helpers that only kernels call."""
    return cast(Function, numba.njit(**OPTIONS, forceinline=True, no_cpython_wrapper=True)(function))
