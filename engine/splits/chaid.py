"""Kass's CHAID: merge the values that don't differ, and rank columns by adjusted p-value.

A column's cost is the logarithm of that p-value, so that tiny values still rank.
"""

from functools import lru_cache
from math import comb, inf, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.data.table import Column
from engine.splits.encoding import Coded
from engine.splits.frontier import Found, Frontier, Tallies
from engine.splits.groups import group_split, sort_keys
from engine.splits.kernels import Floats
from engine.splits.memo import Memo
from engine.splits.merging import JOINED, log_tail, merge, pearson
from engine.splits.sample import Sample
from engine.splits.split import RangeSplit, Split

INTERVALS = 10
MOST_TO_PAIR = 2000  # values; past this only neighbours by rate are compared

_intervals: Memo[Coded] = Memo(budget=400_000_000, size=lambda coded: len(coded.codes))


class ChiSquare(NamedTuple):
    statistic: float
    freedom: int
    log_p: float  # before adjustment


def chi_square(table: Floats) -> ChiSquare:
    """Of a groups × classes table."""
    statistic, freedom = pearson(np.pad(table, ((0, 0), (0, 1))), np.arange(len(table)), table.shape[1])
    return ChiSquare(statistic, freedom, log_tail(statistic, freedom))


@lru_cache(maxsize=4096)
def log_multiplier(values: int, groups: int, ordered: bool, has_blank: bool) -> float:
    """Bonferroni: the log of the number of ways to merge so many values into so many groups."""
    if ordered and has_blank:
        return log(comb(values - 2, groups - 2) + groups * comb(values - 2, groups - 1))
    if ordered:
        return log(comb(values - 1, groups - 1))
    stirling = np.full(groups + 1, -inf)  # log S(n, k) for each k, as n rises to `values`
    stirling[0], logs = 0.0, np.log(np.arange(1, groups + 1))
    for _ in range(values):
        stirling = np.concatenate([[-inf], np.logaddexp(logs + stirling[1:], stirling[:-1])])
    return float(stirling[groups])


def in_intervals(sample: Sample, column: Column) -> Coded:
    """A number column in ten intervals with equal counts of building rows; `values` holds the cuts."""
    if coded := _intervals.get(sample, column.name):
        return coded
    rows = sample.rows[~np.isnan(column.data[sample.rows])]
    if len(weights := sample.outcomes.weights):
        values, places = np.unique(column.data[rows], return_inverse=True)
        reached = np.bincount(places, weights[rows]).cumsum()
    else:  # several times as quick
        values, counts = np.unique(column.data[rows], return_counts=True)
        reached = counts.cumsum()
    lasts = np.arange(len(values))
    if len(values) > INTERVALS:
        lasts = np.unique(
            np.searchsorted(reached, reached[-1] * np.arange(1, INTERVALS) / INTERVALS * (1 - 1e-12))
        )
    cuts = np.array(
        [
            sample.cut_between(column, *values[last : last + 2].tolist())
            for last in lasts
            if last + 1 < len(values)
        ]
    )
    codes = np.where(column.blanks(), 0, np.searchsorted(cuts, column.data) + 1).astype(np.uint8)
    coded = Coded(codes, len(cuts) + 2, cuts)
    _intervals.put(sample, column.name, coded)
    return coded


def merge_values(
    frontier: Frontier, column: Column, tallies: Tallies, cuts: Floats | None, wanted: NDArray[np.bool_]
) -> Found:
    ordered, classes, min_leaf = (
        cuts is not None or column.field.ordered,
        frontier.criterion.classes,
        frontier.rule.min_leaf,
    )
    crowded = wanted & (tallies.sizes > MOST_TO_PAIR) & (not ordered)
    order = np.arange(len(tallies.codes))
    for key in [*sort_keys(frontier, tallies, classes == 2, crowded)][-1:] if crowded.any() else ():
        order = np.lexsort((key * crowded[tallies.nodes], tallies.nodes))
    tables = np.insert(tallies.sums[order], classes, 0, axis=1)
    costs, group_of = np.full(len(frontier), inf), np.zeros(len(order), np.int64)
    links, pair = np.empty((6, tallies.sizes.max()), np.int64), np.empty(2, np.int64)
    for node in np.flatnonzero(wanted & (tallies.sizes > 1)).tolist():
        span = tallies.span(node)
        table, has_blank = tables[span], bool(tallies.codes[span.start] == 0)
        likeness = np.empty(len(table))
        merge(table, ordered or bool(crowded[node]), ordered and has_blank, min_leaf, links, likeness, pair)
        groups, group_of[order[span]] = (likeness > -inf).nonzero()[0], links[JOINED, : len(table)]
        if min(table[groups, -1].tolist()) >= min_leaf:
            adjustment = log_multiplier(len(table), len(groups), ordered, has_blank)
            costs[node] = log_tail(*pearson(table, groups, classes)) + adjustment

    def split(node: int) -> Split:
        codes, groups = tallies.codes[tallies.span(node)].tolist(), group_of[tallies.span(node)].tolist()
        if cuts is None:
            return group_split(column, codes, groups)
        last_codes = {group: code for code, group in zip(codes, groups, strict=True) if code}
        blanks = None if codes[0] else [*last_codes, groups[0]].index(groups[0])
        chosen = tuple(float(cuts[code - 1]) for code in [*last_codes.values()][:-1])
        return RangeSplit(column=column.name, cuts=chosen, blanks=blanks)

    return Found(costs, split, frozenset(np.flatnonzero(crowded).tolist()))
