"""What rows look like before the columns have kinds: enough to tell a table from what surrounds it."""

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.data.blanks import WORDS
from engine.data.grid import Grid, Mask, mask, matches, passing, picked, trimmed
from engine.data.remarks import quoted
from engine.data.table import Rows

FIGURE = r"^[^\pL]*\p{Nd}[^\pL]*$|^[-+]?[\d.,]+[eE][-+]?\d+$|^[-\d/. T]*\d:\d\d"


class Look:
    """Some rows of a grid, as matrices of rows by columns."""

    def __init__(self, grid: Grid, rows: Rows) -> None:
        self.rows = rows
        cells = grid.block(rows)

        def shaped(flat: NDArray[Any]) -> NDArray[Any]:
            return flat.reshape(len(grid.columns), len(rows)).T

        self.texts = shaped(cells.to_numpy(zero_copy_only=False))
        self.filled: Mask = self.texts != ""
        self.figures: Mask = shaped(matches(cells, FIGURE))  # numbers, dates and times
        self.words: Mask = ~self.figures & ~shaped(mask(pc.is_in(cells, WORDS)))
        self.counts = self.filled.sum(axis=1)

    def line(self, index: int) -> str:
        return " ".join(self.texts[index, self.filled[index]][:8])


class Head(Look):
    """The first rows that aren't blank. Their lower half shows what the table's data looks like."""

    @cached_property
    def body(self) -> NDArray[np.intp]:
        solid = np.flatnonzero(3 * self.counts > np.median(self.counts[len(self.rows) // 2 :]))
        return solid[len(solid) // 2 :]

    @cached_property
    def typed(self) -> Mask:
        """The columns of numbers and dates."""
        return np.asarray(self.figures[self.body].sum(axis=0) > self.words[self.body].sum(axis=0))

    @cached_property
    def usual(self) -> Mask:
        """The columns that most rows fill."""
        return np.asarray(2 * self.filled[self.body].sum(axis=0) > len(self.body))

    def recurring(self, index: int) -> Mask:
        """The words of a row that their columns hold again, other than in a copy of the row."""
        same = self.texts[index + 1 :] == self.texts[index]
        return np.asarray(same[~same.all(axis=1)].any(axis=0) & self.words[index])


def quoted_rows(grid: Grid, rows: list[int]) -> str:
    look = Look(grid, np.array(rows[:3], dtype=np.int32))
    return quoted(dict.fromkeys(map(look.line, range(len(look.rows)))), 2)


def rows_reading(grid: Grid, texts: list[str], rows: Rows) -> Rows:
    """Those of `rows` whose cells are `texts`, whatever their case and outer spaces."""
    for column, text in sorted(zip(grid.columns, texts, strict=True), key=lambda pair: pair[0].nbytes):
        if not len(rows):
            break
        wanted = pc.utf8_lower(text)
        found = passing(picked(column, rows), lambda cells: pc.equal(pc.utf8_lower(trimmed(cells)), wanted))  # noqa: B023
        rows = rows[found]
    return rows
