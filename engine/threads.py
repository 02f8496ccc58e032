"""Spreads work that releases the GIL over the computer's cores."""

import os
from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 8)
WORTH_THREADS = 50_000


def spread(work: Callable[[Item], Result], items: Sequence[Item], size: int) -> list[Result]:
    """Map `work` over `items`, on threads if `size`, the rows that each item covers, repays them."""
    if size < WORTH_THREADS:
        return [work(item) for item in items]
    turns = enumerate(items)
    results: dict[int, Result] = {}
    errors: dict[int, BaseException] = {}

    def take_turns() -> None:
        while not errors and (turn := next(turns, None)):
            try:
                results[turn[0]] = work(turn[1])
            except BaseException as error:
                errors[turn[0]] = error

    helpers = [Thread(target=take_turns, daemon=True) for _ in range(min(CORES, len(items)) - 1)]
    for helper in helpers:
        helper.start()
    take_turns()
    for helper in helpers:
        helper.join()
    if errors:
        raise errors.pop(min(errors))  # the same one as without threads
    return [results[index] for index in range(len(items))]


def even_runs(reached: Sequence[int]) -> list[tuple[int, int]]:
    """A first and an end index for each core, given the running total of the items' sizes."""
    middles = [(start + end) / 2 for start, end in pairwise([0, *reached])]
    ends = (bisect(middles, reached[-1] * core / CORES) for core in range(1, CORES) if reached)
    return [*pairwise(sorted({0, *ends, len(reached)}))]


def spread_evenly(
    work: Callable[[Item], Result], items: Sequence[Item], sizes: Sequence[int]
) -> list[Result]:
    """For many items of unequal size: each core gets one run of them, with an equal share of rows."""
    reached = list(accumulate(sizes))
    runs = [items[start:end] for start, end in even_runs(reached)]
    # Small items spend their time in Python, where threads only get in each other's way.
    size = reached[-1] if reached[-1] > 4000 * len(items) else 0
    return [result for run in spread(lambda run: list(map(work, run)), runs, size) for result in run]
