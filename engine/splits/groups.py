"""The best grouping of a category's values."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.data.table import Column
from engine.splits import kernels
from engine.splits.compiler import await_helpers
from engine.splits.frontier import Found, Frontier, Tallies
from engine.splits.kernels import Floats, Ints
from engine.splits.split import GroupSplit

MOST_TO_TRY_EVERY_WAY = 16


def group_split(column: Column, codes: Sequence[int], branches: Sequence[int]) -> GroupSplit:
    """Put each code in its branch. Groups follow their first values, and blanks alone come last."""
    groups: dict[int, list[str]] = {}
    for code, branch in zip(codes, branches, strict=True):
        if code:
            groups.setdefault(branch, []).append(column.field.values[code - 1])
    blanks = None if codes[0] else [*groups, branches[0]].index(branches[0])
    return GroupSplit(column=column.name, groups=tuple(map(tuple, groups.values())), blanks=blanks)


def _costs_apart(frontier: Frontier, tallies: Tallies) -> Floats:
    return np.add.reduceat(frontier.criterion.costs_of(tallies.sums), tallies.starts[:-1])


def each_value(frontier: Frontier, column: Column, tallies: Tallies) -> Found:
    costs = _costs_apart(frontier, tallies)
    smallest = np.minimum.reduceat(tallies.sums[:, -1], tallies.starts[:-1])
    costs[(tallies.sizes < 2) | (smallest < frontier.rule.min_leaf)] = np.inf

    def split(node: int) -> GroupSplit:
        codes = tallies.codes[tallies.span(node)].tolist()
        return group_split(column, codes, codes)

    return Found(costs, split)


def two_groups(
    frontier: Frontier, column: Column, tallies: Tallies, wanted: NDArray[np.bool_], bars: Floats | None
) -> Found:
    """Only the `wanted` nodes get more than a scan."""
    scan_is_exact = frontier.totals.shape[1] == 3
    nodes, sizes = tallies.nodes, tallies.sizes
    costs, side_of = np.full(len(frontier), np.inf), np.zeros(len(nodes), np.int64)
    unsettled = wanted & (sizes > 1)
    if bars is not None and (scan_is_exact or frontier.rule.kind != kernels.COSTED_GINI):
        # No grouping does better than a branch for each value.
        unsettled &= _costs_apart(frontier, tallies) <= bars + 4 * frontier.tolerances
    large = unsettled & (sizes > MOST_TO_TRY_EVERY_WAY)
    for key in sort_keys(frontier, tallies, scan_is_exact, large) if unsettled.any() else ():
        order = np.lexsort((key, nodes))
        cuts, unlimited = frontier.scan(tallies, order, np.zeros(len(frontier), np.bool_))
        better = cuts.cost < costs - frontier.tolerances
        costs[better] = cuts.cost[better]
        side_of[order] = np.where(better[nodes], np.arange(len(nodes)) > cuts.low[nodes], side_of[order])
        if scan_is_exact:
            unsettled &= unlimited < costs - frontier.tolerances
            unsettled &= bars is None or unlimited <= bars + 4 * frontier.tolerances
    for node in np.flatnonzero(unsettled).tolist():
        costs[node] = _regroup(frontier, node, tallies.sums[tallies.span(node)], side_of[tallies.span(node)])

    def split(node: int) -> GroupSplit:
        span = tallies.span(node)
        return group_split(column, tallies.codes[span].tolist(), side_of[span].tolist())

    return Found(
        costs, split, frozenset(np.flatnonzero(unsettled & (sizes > MOST_TO_TRY_EVERY_WAY)).tolist())
    )


def sort_keys(
    frontier: Frontier, tallies: Tallies, only_one: bool, large: NDArray[np.bool_]
) -> Iterator[Floats]:
    """Orders in which to scan the values: by rate or mean, and along the first principal component."""
    if not only_one and not large.any():
        return
    sums = tallies.sums[:, :-1]
    weights = sums[:, :1] if frontier.criterion.is_regression else sums.sum(axis=1, keepdims=True)
    rates = np.divide(sums, weights, out=np.zeros(sums.shape), where=weights > 0)
    if only_one:
        yield rates[:, 1]
        return
    yield from rates.T
    component = np.zeros(len(sums))
    for span in map(tallies.span, np.flatnonzero(large).tolist()):
        centred = rates[span] - sums[span].sum(axis=0) / weights[span].sum()
        component[span] = centred @ np.linalg.eigh(centred.T @ (centred * weights[span]))[1][:, -1]
    yield component


def _regroup(frontier: Frontier, node: int, sums: Floats, side_of: Ints) -> float:
    every_way = len(sums) <= MOST_TO_TRY_EVERY_WAY
    if every_way:
        side_of[:] = 0
    second = side_of @ sums
    sides = np.array([sums.sum(axis=0) - second, second])
    await_helpers()
    return kernels.regroup(sums, frontier.rule, frontier.tolerances[node], every_way, sides, side_of)
