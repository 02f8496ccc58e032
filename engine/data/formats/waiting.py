"""Keeps a library call that reports no progress open to Cancel."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from tempfile import TemporaryFile
from time import monotonic
from typing import Any, TypeVar

from engine.child import start
from engine.errors import UserError
from engine.progress import Progress

Result = TypeVar("Result")

UNNOTICED = 0.04  # seconds for which a call may hold Python's lock
STOPPED = "The part of GiniTree that reads it stopped early. Try again, or save it in another format."


def awaited(work: Callable[[], Result], progress: Progress, seconds: float) -> Result:
    """Do `work`, which should take about `seconds`. If it is cancelled, it ends unheard."""
    progress(0)
    pool = ThreadPoolExecutor(1)
    future, began = pool.submit(work), monotonic()
    pool.shutdown(wait=False)
    while wait([future], timeout=0.05).not_done:
        spent = monotonic() - began
        progress(spent / (spent + seconds / 2))
    return future.result()


def called_apart(
    function: Callable[..., Result], words: tuple[str, ...], progress: Progress, seconds: float
) -> Result:
    """For a call that holds Python's lock, and so the window: it runs in a child, unless it is brief."""
    if seconds < UNNOTICED:
        return function(*words)
    return from_child(function, words, next, progress, seconds)


def from_child(
    function: Callable[..., object],
    words: tuple[str | None, ...],
    read: Callable[[Iterator[Any]], Result],
    progress: Progress,
    seconds: float,
) -> Result:
    """Call `function` in a child process, and `read` what it sends. An error of its own is raised here."""
    with TemporaryFile() as complaints, start(function, *words, complaints=complaints) as child:
        try:
            return awaited(lambda: read(_received(child.stdout)), progress, seconds)
        except (EOFError, pickle.UnpicklingError):
            complaints.seek(0)
            raise MemoryError if b"memory allocation" in complaints.read() else UserError(STOPPED) from None
        finally:
            child.kill()


def _received(pipe: Any) -> Iterator[Any]:
    while not isinstance(message := pickle.load(pipe), Exception):
        yield message
    raise message
