"""Spreads work that releases the GIL over the computer's cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 8)
WORTH_THREADS = 50_000


def spread(work: Callable[[Item], Result], items: Iterable[Item], size: int) -> list[Result]:
    """Map `work` over `items`, on threads if `size`, the rows that each item covers, repays them."""
    if size < WORTH_THREADS:
        return [work(item) for item in items]
    # A pool for each call, so that nested calls can't starve each other.
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, items))
