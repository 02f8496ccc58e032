"""Keeps a library call that reports no progress open to Cancel."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from time import monotonic
from typing import TypeVar

from engine.progress import Progress

Result = TypeVar("Result")


def awaited(work: Callable[[], Result], progress: Progress, seconds: float) -> Result:
    """Do `work`, which should take about `seconds`. If it is cancelled, it ends unheard."""
    progress(0)
    pool = ThreadPoolExecutor(1)
    future, start = pool.submit(work), monotonic()
    pool.shutdown(wait=False)
    while wait([future], timeout=0.05).not_done:
        spent = monotonic() - start
        progress(spent / (spent + seconds / 2))
    return future.result()
