"""The compiled loops that score splits. They share a file because numba's cache watches only one.

A set of rows is described by its *sums*: the weight of each class (for a number target, the weight
and the weighted deviation from the node's mean), then the row count. Its *cost* is weight × impurity;
for variance, less the node's sum of squares, which no split changes. The lowest cost wins.

Each kernel serves all the nodes of one level: node n owns `starts[n]:starts[n + 1]`. Scattered
reads go to a small buffer in a loop of their own, which is several times quicker than mixing them with
the sums, and indices are unsigned, which spares numba's test for negative ones.
"""

from math import inf, log2, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.splits.compiler import inlined, kernel

Floats = NDArray[np.float64]
Ints = NDArray[Any]

GINI, COSTED_GINI, ENTROPY, VARIANCE = range(4)
BLOCK = 2048


class Rule(NamedTuple):
    """How to score a split."""

    kind: int
    costs: Floats
    min_leaf: int


class Outcomes(NamedTuple):
    """The target, row by row. `weights` is empty if all are 1; `amounts`, if there are classes."""

    classes: NDArray[np.uint8]
    weights: Floats
    amounts: Floats


class Level(NamedTuple):
    """What the scans know of each node."""

    totals: Floats  # its sums
    means: Floats
    costs: Floats
    tolerances: Floats  # costs as near as this are a tie
    drifts: Floats  # for variance, how far a unit of weight may move the deviations: see _clearance


class Sorted(NamedTuple):
    """A column's rows by value, then its blank ones; and, where a search has them, their outcomes."""

    order: Ints
    values: Floats  # of the rows that aren't blank
    weights: Floats
    amounts: Floats


class Block(NamedTuple):
    """A buffer for a stretch of a sorted column."""

    slots: Ints
    places: Ints


class Walk(NamedTuple):
    """How far a scan has come. A row's *slot* is the place of its node and class in these sums."""

    sums: Floats
    counts: Floats  # the same array as `sums`, unless the rows have weights
    limits: Floats  # for variance: of the weight, then the middle and half the width of the deviations' band
    means: Floats
    lasts: Floats  # each node's last value if it is past its limits, or else inf


class Cuts(NamedTuple):
    """For each node: the best cut's cost, the values on either side, and where blanks go."""

    cost: Floats
    low: Floats
    high: Floats  # inf where blanks stand against the rest
    blanks: Ints  # 0 or 1, or -1 where there are none


@inlined
def _cost(sums: Floats, at: int, kind: int, costs: Floats) -> Any:
    if kind == VARIANCE:
        return -sums[at, 1] * sums[at, 1] / sums[at, 0] if sums[at, 0] > 0 else 0.0
    classes = sums.shape[1] - 1
    weight = cost = 0.0
    for j in range(classes):
        weight += sums[at, j]
    if weight <= 0:
        return 0.0
    for j in range(classes):
        own = sums[at, j]
        if kind == GINI:
            cost += own * (weight - own)
        elif kind == COSTED_GINI:
            for i in range(classes):
                cost += costs[i, j] * sums[at, i] * own
        elif own > 0:
            cost += own * log2(weight / own)
    return cost if kind == ENTROPY else cost / weight


@kernel
def costs_of(sums: Floats, rule: Rule, costs: Floats) -> None:
    for at in range(len(sums)):
        costs[at] = _cost(sums, at, rule.kind, rule.costs)


@inlined
def _cost_of_both(sides: Floats, rule: Rule) -> Any:
    cost = 0.0
    for side in range(2):
        cost += _cost(sides, side, rule.kind, rule.costs)
    return cost


@inlined
def _clearance(sides: Floats, cost: float, goal: float, level: Level, node: Any, rule: Rule) -> Any:
    """The share of each of the right side's classes that can cross a cut before it costs only `goal`.

    Under Gini and variance a cut gains s² · W / (left · right), where s is how far the left sums lie
    from their fair share, and the right side can move s by √`squares` at most. Under the others a
    side's cost is proportional to its size, and falls no faster when only some classes leave.
    """
    if cost <= goal:
        return 0.0
    classes, left, right = 1 if rule.kind == VARIANCE else sides.shape[1] - 1, 0.0, 0.0
    for j in range(classes):
        left += sides[0, j]
        right += sides[1, j]
    if min(left, right) <= 0:
        return 0.0
    if rule.kind in (COSTED_GINI, ENTROPY):
        at_stake = cost if rule.kind == ENTROPY else cost * max(2.0, right / left)
        return (cost - goal) / at_stake
    whole, squares = level.costs[node], (level.drifts[node] * right) ** 2
    if whole <= goal:
        return 0.0
    for j in range(classes):
        share = level.totals[node, j] / (left + right)
        squares += max(sides[1, j] * (1 - share), (right - sides[1, j]) * share) ** 2
    balance = left * right / (left + right)
    needed = sqrt((whole - goal) * balance)
    return (needed - sqrt(max(whole - cost, 0.0) * balance)) / (sqrt(squares) + needed)


@inlined
def _try_cut(
    scratch: Floats, level: Level, node: Any, rule: Rule, goal: float
) -> tuple[float, int, float, float]:
    """The cut's cost if it is allowed, the side for blanks, its cost if any is, and its clearance.

    `scratch` holds each node's sums left of its cut, then those of its blanks, then the two sides.
    """
    sides, count = scratch[2], scratch.shape[2] - 1
    has_blanks = scratch[1, node, count] > 0
    best, best_side, lowest, clearance = inf, -1, inf, inf
    for side in range(2 if has_blanks else 1):
        for j in range(count + 1):
            sides[0, j] = scratch[0, node, j] + (1 - side) * scratch[1, node, j]
            sides[1, j] = level.totals[node, j] - sides[0, j]
        cost = _cost_of_both(sides, rule)
        lowest = min(lowest, cost)
        clearance = min(clearance, _clearance(sides, cost, goal, level, node, rule))
        if min(sides[0, count], sides[1, count]) >= rule.min_leaf and cost < best - level.tolerances[node]:
            best, best_side = cost, side if has_blanks else -1
    return best, best_side, lowest, clearance


@kernel
def scan_tallies(
    starts: Ints, order: Ints, sums: Floats, has_blanks: Ints, level: Level, rule: Rule,
    scratch: Floats, cuts: Cuts, unlimited: Floats,
) -> None:  # fmt: skip
    """Cut each node's values, taken in `order`, in two. `cuts.low` is the last place on the left."""
    for node in range(len(starts) - 1):
        for place in range(starts[node], starts[node + 1]):
            is_blank = place == starts[node] and has_blanks[node]
            for j in range(sums.shape[1]):
                scratch[1 if is_blank else 0, node, j] += sums[order[place], j]
            if is_blank:
                continue
            cost, side, lowest, _ = _try_cut(scratch, level, node, rule, inf)
            unlimited[node] = min(unlimited[node], lowest)
            if cost < cuts.cost[node] - level.tolerances[node]:
                cuts.cost[node], cuts.low[node], cuts.blanks[node] = cost, place, side


@inlined
def _fill(block: Block, column: Sorted, start: int, end: int, slots: Ints) -> Any:
    """Buffer the rows in this stretch that are in open nodes, and return their number."""
    rows, signs, kept = column.order[start:end], 0, end - start
    for i in range(len(rows)):
        block.slots[i] = slots[np.uint32(rows[i])]
    for i in range(len(rows)):
        block.places[i] = start + i
        signs |= block.slots[i]
    if signs < 0:
        kept = 0
        for i in range(len(rows)):
            slot = block.slots[i]
            block.slots[np.uint64(kept)], block.places[np.uint64(kept)] = slot, start + i
            kept += slot >= 0
    return kept


@inlined
def _advance(block: Block, first: Any, end: Any, column: Sorted, walk: Walk, forced: Any) -> Any:
    """Add buffered rows to their nodes' sums, and stop before one that would pass a limit,
    unless it is the `forced` one."""
    sums, limits, counts, means = walk.sums, walk.limits, walk.counts, walk.means
    is_weighted, is_amount = len(column.weights) > 0, len(column.amounts) > 0
    for i in range(np.uint64(first), np.uint64(end)):
        slot = np.uint32(block.slots[i])
        weight = column.weights[block.places[i]] if is_weighted else 1.0
        if sums[slot] + weight > limits[slot] and np.int64(i) != forced:
            return np.int64(i)
        if is_amount:
            after = slot + np.uint32(1)
            deviation = sums[after] + weight * (column.amounts[block.places[i]] - means[slot])
            if abs(deviation - limits[after]) > limits[after + np.uint32(1)] and np.int64(i) != forced:
                return np.int64(i)
            sums[after] = deviation
        sums[slot] += weight
        if is_weighted:
            counts[slot] += 1.0
    return np.int64(end)


@kernel
def scan_sorted(
    column: Sorted, first: int, end: int, slots: Ints, level: Level, rule: Rule, bars: Floats, stride: float,
    scratch: Floats, walk: Walk, block: Block, cuts: Cuts,
) -> None:  # fmt: skip
    """Walk a sorted column once and find every node's best cut, if it is as good as the node's bar.

    A cut that is scored sets limits to its node's sums, within which no other cut can be the best. So
    few cuts need scoring at all. A positive `stride` is a least clearance, for a quick, rough answer.
    """
    width = scratch.shape[2]
    count, classes = width - 1, 1 if rule.kind == VARIANCE else width - 1
    lasts, limits = walk.lasts, walk.limits
    for start in range(first, end, BLOCK):
        i, forced, kept = (
            np.int64(0),
            np.int64(-1),
            _fill(block, column, start, min(start + BLOCK, end), slots),
        )
        while True:
            i = _advance(block, i, kept, column, walk, forced)
            if i == kept:
                break
            node = np.int64(np.uint32(block.slots[i]) // np.uint32(width))
            at, value = node * width, column.values[block.places[i]]
            if lasts[node] < value:
                scratch[0, node, count] = 0.0
                for j in range(classes):
                    scratch[0, node, count] += walk.counts[at + j]
                tolerance = level.tolerances[node]
                goal = min(cuts.cost[node], bars[node]) + 4 * tolerance
                cost, side, _, clearance = _try_cut(scratch, level, node, rule, goal)
                if cost < cuts.cost[node] - tolerance:
                    cuts.cost[node], cuts.blanks[node] = cost, side
                    cuts.low[node], cuts.high[node] = lasts[node], value
                clearance = max(clearance, stride)
                if clearance > 0:
                    for j in range(classes):
                        room = clearance * (level.totals[node, j] - scratch[0, node, j] - scratch[1, node, j])
                        limits[at + j] = scratch[0, node, j] + room
                    if rule.kind == VARIANCE:
                        limits[at + 1], limits[at + 2] = scratch[0, node, 1], room * level.drifts[node]
                    lasts[node] = inf
                    continue
            elif lasts[node] > value:
                for j in range(classes):
                    limits[at + j] = -1.0
            lasts[node], forced = value, i


@inlined
def _move(sums: Floats, value: int, sides: Floats, side_of: Ints) -> None:
    side = side_of[value]
    for j in range(sums.shape[1]):
        sides[side, j] -= sums[value, j]
        sides[1 - side, j] += sums[value, j]
    side_of[value] = 1 - side


@inlined
def _grouping_cost(sides: Floats, rule: Rule) -> Any:
    if min(sides[0, -1], sides[1, -1]) < rule.min_leaf:
        return inf
    return _cost_of_both(sides, rule)


@kernel
def regroup(
    sums: Floats, rule: Rule, tolerance: float, every_way: bool, sides: Floats, side_of: Ints
) -> float:
    """Improve one node's two groups: by trying every way from an empty side 1, or by single moves."""
    best = _grouping_cost(sides, rule)
    if every_way:
        best_step = 0
        for step in range(1, 1 << (len(sums) - 1)):
            value = 1  # a Gray code: one value changes sides at each step, and the first never does
            while not step >> (value - 1) & 1:
                value += 1
            _move(sums, value, sides, side_of)
            cost = _grouping_cost(sides, rule)
            if cost < best - tolerance:
                best, best_step = cost, step
        for value in range(1, len(sums)):
            side_of[value] = (best_step ^ best_step >> 1) >> (value - 1) & 1
        return float(best)
    for _ in range(100):
        before = best
        for value in range(len(sums)):
            _move(sums, value, sides, side_of)
            cost = _grouping_cost(sides, rule)
            if cost < best - tolerance:
                best = cost
            else:
                _move(sums, value, sides, side_of)
        if best == before:
            break
    return float(best)
