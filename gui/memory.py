"""Keeps the program's memory level through a long sitting."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_GLIBC = _LIBC if hasattr(_LIBC, "gnu_get_libc_version") else None
M_ARENA_MAX = -8


def take_charge() -> None:
    """Call before any thread starts, and then `collect_regularly` on the GUI thread."""
    gc.disable()  # the cycle collector can free a QObject on whichever thread it runs
    if _GLIBC:
        # Jobs would land on any of eight heaps for each core, and every heap would grow to fit the largest.
        _GLIBC.mallopt(M_ARENA_MAX, 1)


def collect_regularly(owner: QObject) -> None:
    timer = QTimer(owner, interval=2000)
    timer.timeout.connect(collect_garbage)
    timer.start()


def collect_garbage() -> None:
    """The oldest objects are many, so they are only looked at now and then."""
    young, middle, old = gc.get_count()
    if young > 2000:
        gc.collect(2 if old >= 10 else 1 if middle >= 3 else 0)
        if arrow_pool := getattr(sys.modules.get("pyarrow"), "default_memory_pool", None):
            arrow_pool().release_unused()
        if _GLIBC:
            _GLIBC.malloc_trim(0)  # or the heap stays as large as it has ever been
