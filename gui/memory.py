"""Keeps the program's memory level through a long sitting."""

import ctypes
import gc
import sys
from collections.abc import Callable
from threading import Thread
from time import monotonic

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QCursor

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_GLIBC = _LIBC if hasattr(_LIBC, "gnu_get_libc_version") else None
M_ARENA_MAX = -8
QUIET_SECONDS = 3
DUE, OVERDUE = 5, 100  # collections of the middle generation since the last full one


def take_charge() -> None:
    """Call before any thread starts, and then `collect_regularly` on the GUI thread."""
    gc.disable()  # the cycle collector can free a QObject on whichever thread it runs
    if _GLIBC:
        # Jobs would land on any of eight heaps for each core, and every heap would grow to fit the largest.
        _GLIBC.mallopt(M_ARENA_MAX, 1)


def collect_regularly(owner: QObject, is_busy: Callable[[], bool]) -> None:
    """Often, so that each collection is brief. A full one isn't, so it waits for the user to pause."""
    pointer, active = QCursor.pos(), monotonic()

    def collect() -> None:
        nonlocal pointer, active
        if is_busy() or pointer != QCursor.pos():
            pointer, active = QCursor.pos(), monotonic()
        collect_garbage(is_quiet=monotonic() > active + QUIET_SECONDS)

    timer = QTimer(owner, interval=500)
    timer.timeout.connect(collect)
    timer.start()


def collect_garbage(is_quiet: bool = True) -> None:
    young, middle, old = gc.get_count()
    if old >= (DUE if is_quiet else OVERDUE):
        gc.collect()
    elif young > 2000:
        gc.collect(1 if middle >= 3 else 0)
    else:
        return
    if gc.get_count()[1] == 0:
        Thread(target=_give_back).start()


def _give_back() -> None:
    """Or the heaps stay as large as they have ever been."""
    if arrow_pool := getattr(sys.modules.get("pyarrow"), "default_memory_pool", None):
        arrow_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
