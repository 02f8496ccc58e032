"""A table of typed, read-only columns."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.data.field import Field
from engine.data.recipe import Recipe
from engine.errors import UserError

Rows = NDArray[np.int32]
"""Positions in a table, ascending."""

BLANK = -1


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
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0].data)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        """The column that a user means by `name`: letter case and outer spaces don't matter."""
        if name in self._by_name:
            return self._by_name[name]
        for column in self.columns:
            if column.name.casefold() == name.strip().casefold():
                return column
        names = ", ".join(column.name for column in self.columns[:30])
        raise UserError(f"There is no column “{name}”. The columns are: {names}.")

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}
