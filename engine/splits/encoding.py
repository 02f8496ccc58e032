"""Each column is prepared for the search once: coded if it has few values, and sorted otherwise."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.data.table import Column
from engine.splits.compiler import kernel
from engine.splits.criterion import taken
from engine.splits.kernels import Floats, Ints, Outcomes, Sorted
from engine.splits.target import EMPTY

FEW = 255  # with the blank, a byte's worth
HASH_BITS = 12
SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)


class Coded(NamedTuple):
    """Code 0 is the blank. Code c is a category's value c − 1, or the number `values[c - 1]`."""

    codes: Ints
    size: int
    values: Floats | None = None


def with_outcomes(column: Sorted, outcomes: Outcomes) -> Sorted:
    """Weights and amounts in the column's own order, where a scan can read them straight through."""
    return column._replace(
        weights=taken(outcomes.weights, column.order), amounts=taken(outcomes.amounts, column.order)
    )


def narrowed(column: Sorted, wanted: NDArray[np.bool_]) -> Sorted:
    kept = np.flatnonzero(taken(wanted.view(np.uint8), column.order).view(np.bool_))
    return Sorted(*(part[kept[: np.searchsorted(kept, len(part))]] for part in column))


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
    codes, values = np.empty(len(data), np.uint8), np.full(FEW + 1, np.nan)
    size = _number_values(data, data.view(np.uint64), np.zeros(2**HASH_BITS, np.uint8), values, codes)
    if size > FEW:
        return None
    ascending, places = np.unique(values[1 : size + 1], return_inverse=True)  # which also joins 0 and −0
    return Coded(np.append(0, places + 1).astype(np.uint8).take(codes), len(ascending) + 1, ascending)


@kernel
def _number_values(data: Floats, bits: Ints, table: Ints, values: Floats, codes: Ints) -> int:
    """Number the values as they first appear, through a hash table. Gives up at the first too many."""
    size = 0
    for i in range(len(data)):
        place = (bits[i] ^ bits[i] >> np.uint64(32)) * SCRAMBLER >> np.uint64(64 - HASH_BITS)
        while table[place] and values[table[place]] != data[i]:
            place = (place + np.uint64(1)) % np.uint64(2**HASH_BITS)
        if not table[place] and data[i] == data[i]:
            if (size := size + 1) > FEW:
                break
            table[place], values[size] = size, data[i]
        codes[i] = table[place]
    return size


def _sorted(data: Floats) -> Sorted:
    """Sorting whole numbers that hold a value's leading bits and its row is thrice as quick as argsort."""
    keys, row_mask = np.empty(len(data), np.int64), 2 ** len(data).bit_length() - 1
    known = _pack(data, data.view(np.int64), row_mask, keys)
    keys.sort()
    rows, values = np.empty(len(data), np.int32), keys[:known].view(np.float64)
    _unpack(data, keys, row_mask, rows, values)
    if (values[1:] < values[:-1]).any():  # some differ only in their last bits
        mended = np.argsort(values, kind="stable")
        values, rows[:known] = values[mended], rows[mended]
    return Sorted(rows, values, EMPTY, EMPTY)


@kernel
def _pack(data: Floats, bits: Ints, row_mask: int, keys: Ints) -> int:
    """Blanks sort last. Returns how many rows are not blank."""
    known, highest = 0, 2**63 - 1
    for row in range(len(data)):
        key = bits[row] ^ (bits[row] >> 63 & highest)
        keys[row] = (key if data[row] == data[row] else highest) & ~row_mask | row
        known += data[row] == data[row]
    return known


@kernel
def _unpack(data: Floats, keys: Ints, row_mask: int, rows: Ints, values: Floats) -> None:
    for i in range(len(rows)):
        rows[i] = keys[i] & row_mask
    for i in range(len(values)):
        values[i] = data[np.uint32(rows[i])]
