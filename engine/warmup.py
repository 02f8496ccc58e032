"""Loads, or on a first start compiles, the kernels while something else holds the user's attention."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread


def load_kernels() -> None:
    """Rank and split tiny tables that have each kind of column. What small tables need comes first."""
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
