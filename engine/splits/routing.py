"""The one function that sends rows down a split. Previews, counts and predictions all use it."""

from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from engine.data.table import BLANK, Column, Rows
from engine.splits.compiler import kernel
from engine.splits.split import GroupSplit, Split

NO_CUTS = np.empty(0)


class Routed(NamedTuple):
    branches: list[Rows]
    unseen: Rows  # the rows with a value that the split never saw; they are in a branch too


@kernel
def _sort_into_bins(
    data: NDArray[Any], rows: Rows, is_category: bool, cuts: NDArray[Any], lookup: Rows, ends: Rows, out: Rows
) -> None:
    """`lookup` has the bin for blanks, then for each category or range. `out[1]` gets the rows."""
    for i in range(len(rows)):
        value = data[np.uint32(rows[i])]
        if is_category:
            position = np.int64(value) + 1
        elif len(cuts) == 1:
            position = np.int64(value == value) + (value > cuts[0])
        else:
            position = np.int64(value == value)
            for k in range(len(cuts)):
                position += value > cuts[k]
        out[0, i] = position
    for i in range(len(rows)):
        out[0, i] = lookup[np.uint32(out[0, i])]
    if len(ends) <= 3:  # a pass for each bin is quicker than dealing the rows out
        end = np.uint64(0)
        for k in range(len(ends)):
            for i in range(len(rows) if end < len(rows) else 0):
                out[1, end] = rows[i]
                end += np.uint64(out[0, i] == k)
            ends[k] = end
        return
    for i in range(len(rows)):
        ends[np.uint32(out[0, i])] += 1
    start = 0
    for k in range(len(ends)):
        start, ends[k] = start + ends[k], start
    for i in range(len(rows)):
        own = np.uint32(out[0, i])
        out[1, np.uint32(ends[own])] = rows[i]
        ends[own] += 1


def _bins(split: Split, column: Column, rows: Rows) -> list[Rows]:
    """The rows of each branch, then those that the split has no branch for."""
    if isinstance(split, GroupSplit):
        cuts, codes = NO_CUTS, column.codes
        lookup = np.full(len(codes) + 1, split.branches, np.int32)
        for branch, group in enumerate(split.groups):
            lookup[[codes[value] + 1 for value in group if value in codes]] = branch
    else:
        cuts, lookup = np.array(split.cuts, np.float64), np.arange(-1, split.parts, dtype=np.int32)
    lookup[0] = split.branches if split.blanks is None else split.blanks
    ends, out = np.zeros(split.branches + 1, np.int32), np.empty((2, len(rows) + 1), np.int32)
    _sort_into_bins(column.data, rows, column.is_category, cuts, lookup, ends, out)
    bounds = ends.tolist()
    return [out[1, start:end] for start, end in zip([0, *bounds], bounds, strict=False)]


def route(split: Split, column: Column, rows: Rows) -> Routed:
    *branches, unseen = _bins(split, column, rows)
    if len(unseen):
        branches[split.unseen] = np.sort(np.concatenate([branches[split.unseen], unseen]))
    return Routed(branches, unseen)


def fit(split: Split, column: Column, rows: Rows) -> tuple[Split, list[Rows]]:
    """Settle a split on its node's building rows, and route them.

    The largest branch becomes the one for unseen values. Any that these rows hold join it by name,
    so that the labels stay true.
    """
    *branches, unseen = _bins(split, column, rows)
    sizes = [len(branch) for branch in branches]
    largest = sizes.index(max(sizes))
    split = replace(split, unseen=largest)
    if not len(unseen):
        return split, branches
    if isinstance(split, GroupSplit):
        met = np.unique(column.data[unseen]).tolist()
        if new := tuple(column.field.values[code] for code in met if code != BLANK):
            groups = [*split.groups, ()]
            groups[largest] += new
            split = replace(split, groups=tuple(filter(None, groups)))
    if split.blanks is None and column.blanks()[unseen].any():
        split = replace(split, blanks=largest)
    return split, route(split, column, rows).branches
