"""Loads, or on a first start compiles, the kernels while something else holds the user's attention."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import Thread
from typing import Any

from engine import child


def compile_the_walk() -> None:
    """The kernel that is slowest to compile, called on nothing."""
    import numpy as np

    from engine.splits.kernels import Block, Cuts, Level, Rule, Sorted, Walk, scan_sorted

    line, table, rows = np.empty(0), np.empty((0, 0)), np.empty(0, np.int32)
    scan_sorted(
        Sorted(rows, line, line, line), 0, 0, rows, Level(table, line, line, line, line), Rule(0, table, 1),
        line, 0.0, np.empty((0, 0, 0)), Walk(line, line, line, line, line),
        Block(rows, np.empty(0, np.uint32)), Cuts(line, line, line, np.empty(0, np.int64)),
    )  # fmt: skip


@cache
def share_the_compiling() -> None:
    """numba compiles on one core. So on a first start, a child puts the slowest kernel in its cache."""
    from engine.splits import kernels

    walk: Any = kernels.scan_sorted
    if folder := walk.stats.cache_path:
        written = Path(kernels.__file__).stat().st_mtime
        if not any(index.stat().st_mtime >= written for index in Path(folder).glob("*.scan_sorted-*.nbi")):
            Thread(target=child.start(compile_the_walk).communicate, daemon=True).start()


def load_kernels() -> None:
    """Rank and split tiny tables that have each kind of column. What small tables need comes first."""
    share_the_compiling()
    import numpy as np

    from engine.analysis import start
    from engine.data.field import Field
    from engine.data.table import Column, Table
    from engine.edits import trial
    from engine.splits.encoding import FEW
    from engine.splits.ranking import rank
    from engine.splits.settings import Settings

    for steps in (np.arange(4), np.arange(FEW + 1)):  # only the second has enough values to be sorted
        codes = steps.astype(np.int32) % 2
        classes = (Column(Field(name=name, kind="category", values=("a", "b")), codes) for name in "xy")
        table = Table((*classes, Column(Field(name="z", kind="number"), steps / 2)))
        analysis = start(table, Settings(target="y"))
        for candidate in rank(analysis.sample, analysis.sample.rows).candidates:
            trial(analysis, analysis.tree.root.id, candidate.split)


@contextmanager
def loading_kernels() -> Iterator[None]:
    """Load them on another thread while the block runs. A block that fails doesn't wait."""
    thread = Thread(target=load_kernels, daemon=True)
    thread.start()
    yield
    thread.join()
