"""A user's file with the tree's answers added to each row."""

from collections import Counter
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from engine.data.table import Table, match
from engine.export.atomic import protect
from engine.export.sheet import write_rows
from engine.progress import Progress, silent
from engine.tree.model import Model
from engine.tree.predict import Placed, place
from engine.wording import amount, counted, listed, prediction_text, rule

MOST_QUOTED = 4


@dataclass(frozen=True, eq=False)
class Scored:
    model: Model
    table: Table
    placed: Placed

    @property
    def summary(self) -> str:
        """What the tree made of the rows."""
        model, leaves, rows = self.model, self.model.tree.leaves, len(self.table)
        sizes = np.bincount(self.placed.leaves, minlength=len(leaves))
        if model.is_regression:
            mean = np.average([leaf.summary.mean for leaf in leaves], weights=sizes if rows else None)
            return f"{counted(rows, 'row')}. The predicted {model.target.title} averages {amount(mean)}."
        tally: Counter[str] = Counter()
        for leaf, size in zip(leaves, sizes.tolist(), strict=True):
            tally[prediction_text(model, leaf)] += size
        parts = [f"“{name}” for {size:,}" for name, size in (+tally).most_common()]
        return f"{counted(rows, 'row')}. The tree predicts {listed(parts, most=MOST_QUOTED)}."

    @property
    def notes(self) -> list[str]:
        """For each column, how many rows hold values that the tree never saw, and which."""
        found = []
        for name, rows in self.placed.unseen.items():
            column = self.table[name]
            _, firsts = np.unique(column.data[rows], return_index=True)
            words = [
                f"“{text}”" if (text := column.text(row)) else "blank"
                for row in rows[firsts[: MOST_QUOTED + 1]]
            ]
            some = listed(words, most=MOST_QUOTED, total=len(firsts))
            found.append(
                f"{self.model.fields[name].title}: {counted(len(rows), 'row')} with a value that the split "
                f"never saw ({some}) took its largest branch."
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
        protect(*filter(None, [self.table.path]))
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


def score(model: Model, table: Table) -> Scored:
    """`table` has the tree's columns, typed as the tree knows them."""
    return Scored(model, table, place(model.tree, table))
