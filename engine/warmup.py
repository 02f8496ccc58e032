"""Loads, or on a first start compiles, the kernels while something else holds the user's attention."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import Thread
from typing import Any

from engine import child


def compile_scoring() -> Iterator[str]:
    """The kernels that take longest to compile, called on nothing. The scans, which all need, come first."""
    import numpy as np

    from engine.splits.kernels import (
        Block,
        Cuts,
        Level,
        Rule,
        Sorted,
        Walk,
        regroup,
        scan_sorted,
        scan_tallies,
    )

    line, table, scratch = np.empty(0), np.empty((0, 0)), np.empty((0, 0, 0))
    rows, places = np.empty(0, np.int32), np.empty(0, np.int64)
    level, rule, cuts = Level(table, *[line] * 4), Rule(0, table, 1), Cuts(line, line, line, places)
    scan_tallies(places, places, table, np.empty(0, np.bool_), level, rule, scratch, cuts, line)
    column, walk, block = Sorted(rows, *[line] * 3), Walk(*[line] * 5), Block(rows, np.empty(0, np.uint32))
    scan_sorted(column, 0, 0, rows, level, rule, line, 0.0, scratch, walk, block, cuts)
    yield "scans"
    regroup(table, rule, 0.0, False, np.zeros((2, 3)), places)


@cache
def share_the_compiling() -> None:
    """numba compiles on one core. So on a first start, a child puts the slowest kernels in its cache."""
    from engine.splits import compiler, kernels

    last: Any = kernels.scan_sorted
    if folder := last.stats.cache_path:
        written = Path(kernels.__file__).stat().st_mtime
        if not any(index.stat().st_mtime >= written for index in Path(folder).glob("*.scan_sorted-*.nbi")):
            compiler.helpers.append(child.start(compile_scoring))


def load_kernels() -> None:
    """Split and rank a tiny table that has each kind of column."""
    share_the_compiling()
    import numpy as np

    from engine.analysis import start
    from engine.data.field import Field
    from engine.data.table import Column, Table
    from engine.edits import trial
    from engine.splits.encoding import FEW
    from engine.splits.ranking import rank
    from engine.splits.settings import Settings
    from engine.splits.split import GroupSplit, RangeSplit

    steps = np.arange(FEW + 1, dtype=np.int32)  # enough values to be sorted
    classes = (Column(Field(name=name, kind="category", values=("a", "b")), steps % 2) for name in "xy")
    analysis = start(
        Table((*classes, Column(Field(name="z", kind="number"), steps / 2))), Settings(target="y")
    )
    for split in GroupSplit(column="x", groups=(("a",), ("b",))), RangeSplit(column="z", cuts=(1.0,)):
        trial(analysis, analysis.tree.root.id, split)
    rank(analysis.sample, analysis.sample.rows)


@contextmanager
def loading_kernels() -> Iterator[None]:
    """Load them on another thread while the block runs. A block that fails doesn't wait."""
    thread = Thread(target=load_kernels, daemon=True)
    thread.start()
    yield
    thread.join()
