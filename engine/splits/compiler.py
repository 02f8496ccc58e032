"""Decorators that compile a loop with numba. Kernels allocate nothing: callers pass the space."""

from collections.abc import Callable
from contextlib import suppress
from subprocess import Popen
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, arrays pass between kernels with no reference counting.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

helpers: "list[Popen[bytes]]" = []  # other processes that are compiling into numba's cache


def await_helpers() -> None:
    """Call before a kernel that a helper may be compiling, or it would be compiled twice."""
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
