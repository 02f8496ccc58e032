"""Keeps a random choice of test rows when the table changes.

A new draw would test the tree on rows that its splits were chosen on, and so flatter it.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.data.table import Column, Rows, Table
from engine.splits.sample import Sample

Keys = NDArray[Any]
MIXER = np.uint64(0x9E3779B97F4A7C15)


def same_test_rows(old: Sample, new: Sample) -> Rows:
    """Rows that `old` knew keep their side. The others go as `new` drew them."""
    if old.table is new.table:
        return old.test_rows
    was_test, is_test = np.zeros(len(old.table), np.bool_), np.zeros(len(new.table), np.bool_)
    was_test[old.test_rows], is_test[new.test_rows] = True, True
    known, usable = (np.sort(np.concatenate([each.rows, each.test_rows])) for each in (old, new))
    for before, after in _keys(old, new.table):
        keys = _told_apart(before[known]), _told_apart(after[usable])
        _, here, there = np.intersect1d(*keys, return_indices=True)
        is_test[usable[there]] = was_test[known[here]]
    return np.flatnonzero(is_test).astype(np.int32) if 0 < is_test.sum() < len(usable) else new.test_rows


def _keys(old: Sample, table: Table) -> Iterator[tuple[Keys, Keys]]:
    """Ways to know a row again, the surest last."""
    if old.table.raw.grid is table.raw.grid:
        yield old.table.raw.rows, table.raw.rows
        return
    shared = {
        column.name
        for column in old.table.columns
        if column.name in table and table[column.name].is_category == column.is_category
    }
    for names in (shared & old.identifiers, shared - old.identifiers):
        if names:
            yield _hashes(old.table, sorted(names)), _hashes(table, sorted(names))


def _hashes(table: Table, names: list[str]) -> Keys:
    hashes = np.zeros(len(table), np.uint64)
    for name in names:
        hashes = (hashes ^ _bits(table[name])) * MIXER
        hashes ^= hashes >> np.uint64(32)
    return hashes


def _bits(column: Column) -> Keys:
    if column.is_category:
        cells = np.array([*map(hash, column.field.values), 0], np.int64)[column.data]
    else:
        cells = np.nan_to_num(column.data, nan=np.inf)
    return np.asarray(cells.view(np.uint64))


def _told_apart(keys: Keys) -> Keys:
    """Rows that are alike are matched in turn: the first with the first, and so on."""
    order = np.argsort(keys, kind="stable")
    turns = np.empty(len(keys), np.uint64)
    turns[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return np.asarray(keys.astype(np.uint64) + turns * MIXER)
