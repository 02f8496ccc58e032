"""Each column is prepared for the search once: coded if it has few values, and sorted otherwise."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.data.table import Column, Rows
from engine.splits.compiler import kernel
from engine.splits.kernels import Floats, Ints

FEW = 255  # with the blank, a byte's worth
PROBE = 4096


class Coded(NamedTuple):
    """Code 0 is the blank. Code c is a category's value c − 1, or the number `values[c - 1]`."""

    codes: Ints
    size: int
    values: Floats | None = None


class Sorted(NamedTuple):
    order: Rows  # the rows that aren't blank, by value
    values: Floats  # in that order
    blank_rows: Rows

    def within(self, wanted: NDArray[np.bool_]) -> "Sorted":
        kept = np.flatnonzero(wanted[self.order])
        return Sorted(self.order[kept], self.values[kept], self.blank_rows[wanted[self.blank_rows]])


_prepared: WeakKeyDictionary[Column, Coded | Sorted] = WeakKeyDictionary()


def encoded(column: Column) -> Coded | Sorted:
    if column not in _prepared:
        _prepared[column] = _encode(column)
    return _prepared[column]


def _encode(column: Column) -> Coded | Sorted:
    if column.is_category:
        size = len(column.field.values) + 1
        return Coded(
            np.add(column.data, 1, dtype=np.uint8 if size <= FEW + 1 else np.uint32, casting="unsafe"), size
        )
    return _coded_numbers(column.data) or _sorted(column.data)


def _coded_numbers(data: Floats) -> Coded | None:
    values = np.unique(data[:: len(data) // PROBE + 1])
    codes, strays = np.empty(len(data), np.uint8), np.empty(len(data))
    while len(values := values[~np.isnan(values)]) <= FEW:
        found = _look_up(
            data, np.concatenate([values, np.full(FEW + 1 - len(values), np.inf)]), codes, strays
        )
        if not found:
            return Coded(codes, len(values) + 1, values)
        values = np.union1d(values, strays[:found])
    return None


@kernel
def _look_up(data: Floats, values: Floats, codes: Ints, strays: Floats) -> int:
    """Code the data by a binary search of 256 values, and list the numbers that aren't among them."""
    found = 0
    for i in range(len(data)):
        value, place = data[i], 0
        for shift in range(7, -1, -1):
            place += (values[np.uint64(place + (1 << shift) - 1)] < value) << shift
        codes[i] = place + 1 if value == value else 0
        if value == value and values[place] != value:
            strays[found] = value
            found += 1
    return found


def _sorted(data: Floats) -> Sorted:
    blanks = np.isnan(data)
    blank_rows = np.flatnonzero(blanks).astype(np.int32)
    # numpy's vectorised sort gives way to a slow one where it meets NaN.
    order = np.argsort(np.where(blanks, np.inf, data) if len(blank_rows) else data)[
        : len(data) - len(blank_rows)
    ]
    return Sorted(order.astype(np.int32), data[order], blank_rows)
