"""Kass's CHAID: merge the values that don't differ, and rank columns by adjusted p-value.

A column's cost is the logarithm of that p-value, so that tiny values still rank.
"""

from math import comb, inf, lgamma, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.data.table import Column
from engine.splits.encoding import Coded
from engine.splits.frontier import Found, Frontier, Tallies
from engine.splits.groups import group_split
from engine.splits.kernels import Floats
from engine.splits.memo import Memo
from engine.splits.sample import Sample
from engine.splits.split import RangeSplit, Split

LOG_ALPHA = log(0.05)
TIE = 1e-9
INTERVALS = 10

_intervals: Memo[Coded] = Memo(budget=400_000_000, size=lambda coded: len(coded.codes))


class ChiSquare(NamedTuple):
    statistic: float
    freedom: int
    log_p: float  # before adjustment


def log_p_value(statistic: Floats, freedom: Floats) -> Floats:
    """The log of the chi-square tail; 0 where there is no freedom."""
    from scipy.special import gammaincc

    shape, x = np.maximum(freedom, 1) / 2, statistic / 2
    tail = gammaincc(shape, x)
    logs = np.log(np.maximum(tail, 1e-300))
    for at in np.flatnonzero(tail < 1e-300):
        # The tail's asymptotic series takes over where a float can't hold the tail itself.
        terms = np.cumprod((shape[at] - np.arange(1, 50)) / x[at])
        logs[at] = (shape[at] - 1) * log(x[at]) - x[at] - lgamma(shape[at]) + log(1 + terms.sum())
    return np.where(freedom > 0, logs, 0.0)


def pearson(tables: Floats) -> tuple[Floats, Floats]:
    """The statistic and degrees of freedom of each groups × classes table. Empty lines don't count."""
    groups, classes = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    expected = groups * classes / np.maximum(groups.sum(axis=1, keepdims=True), 1e-300)
    cells = np.divide((tables - expected) ** 2, expected, out=np.zeros(tables.shape), where=expected > 0)
    return cells.sum(axis=(1, 2)), ((groups > 0).sum(axis=(1, 2)) - 1.0) * (
        (classes > 0).sum(axis=(1, 2)) - 1.0
    )


def chi_square(table: Floats) -> ChiSquare:
    statistic, freedom = pearson(table[np.newaxis])
    return ChiSquare(float(statistic[0]), int(freedom[0]), float(log_p_value(statistic, freedom)[0]))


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
    values, places = np.unique(column.data[rows], return_inverse=True)
    weights = sample.outcomes.weights
    reached = np.cumsum(np.bincount(places, weights[rows] if len(weights) else None))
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


class _Merger:
    """One node's values. Each group goes by its first value and remembers its likest partner."""

    def __init__(self, sums: Floats, ordered: bool, has_blank: bool) -> None:
        self.sums, self.ordered, self.floating = sums.copy(), ordered, has_blank
        self.group_of = np.arange(len(sums))
        self.alive = np.ones(len(sums), np.bool_)
        self.partner, self.likeness = np.zeros(len(sums), np.int64), np.zeros(len(sums))
        for group in range(len(sums)):
            self._find_partner(group)

    def _find_partner(self, group: int) -> tuple[NDArray[np.intp], Floats]:
        others = np.flatnonzero(self.alive)
        if self.ordered and not (self.floating and group == 0):
            place = int(np.searchsorted(others, group))
            others = np.union1d(others[max(place - 1, 0) : place + 2], others[: int(self.floating)])
        others = others[others != group]
        pairs = np.stack(np.broadcast_arrays(self.sums[group, :-1], self.sums[others, :-1]), axis=1)
        likeness = log_p_value(*pearson(pairs))
        best = int((likeness >= likeness.max() - TIE).argmax())
        self.partner[group], self.likeness[group] = others[best], likeness[best]
        return others, likeness

    def merge(self, min_leaf: int) -> None:
        """Stops at two groups, as SPSS does; the column's own p-value then says if they differ."""
        while self.alive.sum() > 2:
            group = int((self.likeness >= self.likeness.max() - TIE).argmax())
            if self.likeness[group] <= LOG_ALPHA:
                group = int(np.where(self.alive, self.sums[:, -1], inf).argmin())
                if self.sums[group, -1] >= min_leaf:
                    return
            self._join(*sorted((group, int(self.partner[group]))))

    def _join(self, kept: int, gone: int) -> None:
        if self.floating and kept == 0:  # the blank takes the place of the group that it joins
            kept, gone, self.floating = gone, kept, False
        self.sums[kept] += self.sums[gone]
        self.group_of[self.group_of == gone] = kept
        self.alive[gone], self.likeness[gone] = False, -inf
        stale = self.alive & np.isin(self.partner, (kept, gone))
        others, likeness = self._find_partner(kept)
        closer = likeness >= self.likeness[others] - TIE
        self.partner[others[closer]], self.likeness[others[closer]] = kept, likeness[closer]
        stale[others[closer]] = stale[kept] = False
        for group in np.flatnonzero(stale).tolist():
            self._find_partner(group)


def merge_values(
    frontier: Frontier, column: Column, tallies: Tallies, cuts: Floats | None, wanted: NDArray[np.bool_]
) -> Found:
    ordered = cuts is not None or column.field.ordered
    costs, group_of = np.full(len(frontier), inf), np.zeros(len(tallies.codes), np.int64)
    for node in np.flatnonzero(wanted & (tallies.sizes > 1)).tolist():
        span = tallies.span(node)
        has_blank = tallies.codes[span][0] == 0
        merger = _Merger(tallies.sums[span], ordered, ordered and has_blank)
        merger.merge(frontier.rule.min_leaf)
        merged, group_of[span] = merger.sums[merger.alive], merger.group_of
        if merged[:, -1].min() >= frontier.rule.min_leaf:
            adjustment = log_multiplier(len(merger.alive), len(merged), ordered, has_blank)
            costs[node] = chi_square(merged[:, :-1]).log_p + adjustment

    def split(node: int) -> Split:
        codes, groups = tallies.codes[tallies.span(node)].tolist(), group_of[tallies.span(node)].tolist()
        if cuts is None:
            return group_split(column, codes, groups)
        last_codes = {group: code for code, group in zip(codes, groups, strict=True) if code}
        blanks = None if codes[0] else [*last_codes, groups[0]].index(groups[0])
        chosen = tuple(float(cuts[code - 1]) for code in [*last_codes.values()][:-1])
        return RangeSplit(column=column.name, cuts=chosen, blanks=blanks)

    return Found(costs, split)
