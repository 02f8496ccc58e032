"""A user's file with the tree's answers added to each row."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from engine.data.table import Table, match
from engine.errors import UserError
from engine.export.sheet import write_rows
from engine.progress import Progress, silent
from engine.tree.model import Model
from engine.tree.predict import Placed, place
from engine.wording import counted, listed, rule

MOST_QUOTED = 4


@dataclass(frozen=True, eq=False)
class Scored:
    model: Model
    table: Table
    placed: Placed

    @property
    def notes(self) -> list[str]:
        """For each column, how many rows hold values that the tree never saw, and which."""
        found = []
        for name, rows in self.placed.unseen.items():
            column = self.table[name]
            _, firsts = np.unique(column.data[rows], return_index=True)
            words = [
                f"“{text}”" if (text := column.text(row)) else "blank" for row in rows[firsts[:MOST_QUOTED]]
            ]
            words += [f"{len(firsts) - MOST_QUOTED:,} more"] if len(firsts) > MOST_QUOTED else []
            found.append(
                f"{self.model.fields[name].title}: {counted(len(rows), 'row')} with a value that the split "
                f"never saw ({listed(words)}) took its largest branch."
            )
        return found

    def answers(self, with_rule: bool = False) -> dict[str, Any]:
        """The columns to add."""
        model, leaves = self.model, self.model.tree.leaves
        by_leaf: dict[str, list[Any]] = {"leaf": [leaf.id for leaf in leaves]}
        by_leaf["prediction"] = [model.prediction(leaf) for leaf in leaves]
        for index, name in enumerate(model.classes):
            by_leaf[f"probability {name}"] = [leaf.summary.probabilities[index] for leaf in leaves]
        words = {"leaf name": [leaf.name for leaf in leaves]} if any(leaf.name for leaf in leaves) else {}
        words |= {"rule": [rule(model, leaf.id) for leaf in leaves]} if with_rule else {}
        return {
            **{name: _spread_out(values, self.placed.leaves) for name, values in by_leaf.items()},
            "unseen values in": self._flags(),
            **{name: _spread_out(values, self.placed.leaves) for name, values in words.items()},
        }

    def _flags(self) -> Any:
        """For each row, the names of the columns where it held an unseen value."""
        texts, codes = [""], np.zeros(len(self.table), np.int32)
        for name, rows in self.placed.unseen.items():
            before, which = np.unique(codes[rows], return_inverse=True)
            codes[rows] = len(texts) + which
            texts += [f"{texts[code]}, {name}" if code else name for code in before]
        return _spread_out(texts, codes)

    def write(self, path: Path, with_rule: bool = False, progress: Progress = silent) -> None:
        check_not_source(path, self.table.path)
        cells = self.table.cells
        for name, column in self.answers(with_rule).items():
            names = (f"{name} ({number})" if number > 1 else name for number in count(1))
            cells = cells.append_column(
                next(each for each in names if not match(each, cells.column_names)), column
            )
        write_rows(cells, path, progress, self.table)


def _spread_out(values: list[Any], positions: Any) -> Any:
    if isinstance(values[0], str):
        return pa.DictionaryArray.from_arrays(positions, pa.array(values, pa.string()))
    return pa.array(values).take(positions)


def check_not_source(path: Path, *sources: Path | None) -> None:
    if path.exists() and any(source and source.exists() and path.samefile(source) for source in sources):
        raise UserError(f"“{path.name}” is a file that the rows or the tree came from. Choose another name.")


def score(model: Model, table: Table) -> Scored:
    """`table` has the tree's columns, typed as the tree knows them."""
    return Scored(model, table, place(model.tree, table))
