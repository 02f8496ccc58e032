"""A table of typed, read-only columns."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.data.field import Field
from engine.data.recipe import Recipe
from engine.data.remarks import Question
from engine.errors import UserError
from engine.wording import value_text

if TYPE_CHECKING:
    from engine.data.origin import Origin

Rows = NDArray[np.int32]
"""Positions in a table, ascending."""

BLANK = -1


class Overview(NamedTuple):
    blanks: int
    counts: NDArray[np.intp]  # the rows that hold each of a category's values
    low: float = np.nan  # of numbers and dates
    high: float = np.nan


@dataclass(frozen=True, eq=False)
class Column:
    """Categories hold int32 positions in `field.values`, or BLANK. Other kinds hold finite float64,
    or NaN for a blank: dates as seconds since 1970, times of day as seconds since midnight."""

    field: Field
    data: NDArray[Any]

    def __post_init__(self) -> None:
        self.data.flags.writeable = False

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def is_category(self) -> bool:
        return self.field.kind == "category"

    def blanks(self) -> NDArray[np.bool_]:
        return np.asarray(self.data == BLANK if self.is_category else np.isnan(self.data))

    def is_blank(self, row: int) -> bool:
        return bool(self.data.item(row) == BLANK) if self.is_category else isnan(self.data.item(row))

    def text(self, row: int) -> str:
        """A cell as labels write it; empty for a blank."""
        if self.is_blank(row):
            return ""
        value = self.data.item(row)
        return self.field.values[value] if self.is_category else value_text(self.field, value)

    @cached_property
    def overview(self) -> Overview:
        """Goes through every row the first time, so a job should be the first to ask."""
        if self.is_category:
            counts = np.bincount(self.data + 1, minlength=len(self.field.values) + 1)
            return Overview(int(counts[0]), counts[1:])
        ends = np.fmin.reduce(self.data), np.fmax.reduce(self.data)
        return Overview(int(np.count_nonzero(self.blanks())), np.empty(0, np.intp), *ends)

    @cached_property
    def codes(self) -> dict[str, int]:
        """Each category value's number in `data`."""
        return {value: code for code, value in enumerate(self.field.values)}


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    name: str = ""  # the file's name, for people
    path: Path | None = None
    recipe: Recipe = Recipe()  # noqa: RUF009 (frozen)
    notes: tuple[str, ...] = ()  # what reading decided, the questions' texts among them
    questions: tuple[Question, ...] = ()  # what is ambiguous
    origin: "Origin | None" = None

    def __len__(self) -> int:
        return len(self.columns[0].data)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        """The column that a user means by `name`: letter case and outer spaces don't matter."""
        return self._by_name[column_named(name, self._by_name)]

    @cached_property
    def raw(self) -> "Origin":
        """The cells that the table was typed from."""
        from engine.data.origin import written_out

        return self.origin or written_out(self.columns)

    @cached_property
    def cells(self) -> Any:
        """The user's cells as they were: a pyarrow table of strings, row for row with this one."""
        return self.raw.cells()

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}


def match(name: str, names: Collection[str]) -> str | None:
    """The one of `names` that a user means: letter case and outer spaces don't matter."""
    if name in names:
        return name
    return next((each for each in names if each.casefold() == name.strip().casefold()), None)


def column_named(name: str, names: Collection[str]) -> str:
    if (found := match(name, names)) is None:
        raise UserError(f"There is no column “{name}”. The columns are: {', '.join([*names][:30])}.")
    return found
