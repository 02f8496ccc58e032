"""Where a table's rows and columns stand among its file's raw cells."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from engine.data.grid import Grid, Source, Texts, picked, plain
from engine.data.table import Column, Rows, match


@dataclass(frozen=True, eq=False)
class Origin:
    grid: Grid
    names: tuple[str, ...]
    places: tuple[int, ...]  # the grid's column for each name
    rows: Rows  # the grid's row for each of the table's
    header: tuple[int, ...]
    skipped: dict[int, str]  # why a row was left out, unless it is blank or fails a filter
    inherits: bool = False  # the names, kinds and spellings are those of an earlier file

    def column(self, index: int) -> Texts:
        return picked(self.grid.columns[self.places[index]], self.rows)

    def positions(self, names: Iterable[str], renamed: Mapping[str, str]) -> dict[str, int]:
        """Where those of a tree's columns stand that the file has. `renamed` gives the file's names."""
        found = {name: match(renamed.get(name, name), self.names) for name in names}
        return {name: self.names.index(theirs) for name, theirs in found.items() if theirs}

    def cells(self) -> pa.Table:
        return pa.table([plain(self.column(index)) for index in range(len(self.names))], names=self.names)


def written_out(columns: Sequence[Column]) -> Origin:
    """The cells of a table that came from no file."""
    texts = [pa.array([column.name, *map(column.text, range(len(column.data)))]) for column in columns]
    grid = Grid(tuple(texts), Source(named=True))
    names = tuple(column.name for column in columns)
    return Origin(grid, names, tuple(range(len(names))), np.arange(1, len(grid), dtype=np.int32), (0,), {})
