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
CLASS_BITS = 7
CLASS_MASK = 2**CLASS_BITS - 1
BLOCK = 2048
TICK = 2**25  # an account holds its node's debt in these, and below them its count of rows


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
    steps: Floats  # the most that a unit of weight can do to a cut: see _clearance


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
    charges: Ints  # what a row adds to its node's account
    weights: Floats
    deviations: Floats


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
def _clearance(sides: Floats, cost: float, goal: float, whole: float, step: float, kind: int) -> Any:
    """How much weight must cross a cut before its cost can fall to `goal`.

    Under Gini and variance a cut gains s² · W / (left · right) on the `whole` node's cost, where s
    is how far the left sums lie from their fair share, and a unit of weight moves s by `step` at most.
    Under the others, a unit of weight lowers the cost by `step` at most.
    """
    if cost <= goal:
        return 0.0
    if kind in (COSTED_GINI, ENTROPY):
        return (cost - goal) / step
    left = right = 0.0
    for j in range(1 if kind == VARIANCE else sides.shape[1] - 1):
        left += sides[0, j]
        right += sides[1, j]
    if min(left, right, whole - goal) <= 0:
        return 0.0
    balance = left * right / (left + right)
    needed = sqrt((whole - goal) * balance)
    return (needed - sqrt(max(whole - cost, 0.0) * balance)) / (step + needed / right)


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
        clearance = min(
            clearance, _clearance(sides, cost, goal, level.costs[node], level.steps[node], rule.kind)
        )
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
def _fill(block: Block, column: Sorted, start: int, end: int, slots: Ints, means: Floats, tick: float) -> Any:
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
    for i in range(kept if len(column.weights) else 0):
        block.weights[i] = column.weights[block.places[i]]
        block.charges[i] = np.int64(block.weights[i] * (1 / tick) + 1) * TICK + 1
    for i in range(kept if len(column.amounts) else 0):
        mean = means[np.uint32(block.slots[i] >> CLASS_BITS)]
        block.deviations[i] = block.weights[i] * (column.amounts[block.places[i]] - mean)
    return kept


@inlined
def _advance(
    block: Block, first: Any, end: int, is_amount: bool, sums: Floats, accounts: Ints, lasts: Ints
) -> Any:
    """Add the first buffered row to its node's sums, and the next ones until a node is in debt."""
    i = np.uint64(first)
    slot = np.uint32(block.slots[i])
    node = slot >> np.uint32(CLASS_BITS)
    account = accounts[node]
    while True:
        sums[node, slot & np.uint32(CLASS_MASK)] += block.weights[i]
        if is_amount:
            sums[node, 1] += block.deviations[i]
        accounts[node], lasts[node] = account + block.charges[i], block.places[i]
        i += np.uint64(1)
        if i == np.uint64(end):
            break
        slot = np.uint32(block.slots[i])
        node = slot >> np.uint32(CLASS_BITS)
        account = accounts[node]
        if account >= 0:
            break
    return np.int64(i)


@kernel
def scan_sorted(
    column: Sorted, slots: Ints, level: Level, rule: Rule, bars: Floats, stride: float, tick: float,
    scratch: Floats, accounts: Ints, lasts: Ints, block: Block, cuts: Cuts,
) -> None:  # fmt: skip
    """Walk a sorted column once and find every node's best cut, if it is as good as the node's bar.

    A cut that is scored earns its node credit: the weight, in `tick`s, that can pass before another
    cut could be the best. So few cuts need scoring at all. A positive `stride` is a least credit, which
    gives a rough answer quickly.
    """
    values, count, is_amount = column.values, scratch.shape[2] - 1, rule.kind == VARIANCE
    for part in range(1, -1, -1):  # the blanks come first, and have no cuts among them
        first, end = (len(values), len(column.order)) if part else (0, len(values))
        for at in range(len(accounts)):
            accounts[at] = -(2**62) if part else -TICK
        for start in range(first, end, BLOCK):
            i, kept = (
                np.int64(0),
                _fill(block, column, start, min(start + BLOCK, end), slots, level.means, tick),
            )
            while i < kept:
                node = np.uint32(block.slots[i] >> CLASS_BITS)
                if accounts[node] >= 0 and values[lasts[node]] < values[block.places[i]]:
                    low, high = values[lasts[node]], values[block.places[i]]
                    rows, tolerance = accounts[node] % TICK, level.tolerances[node]
                    scratch[0, node, count] = rows
                    goal = min(cuts.cost[node], bars[node]) + 4 * tolerance
                    cost, side, _, clearance = _try_cut(scratch, level, np.int64(node), rule, goal)
                    if cost < cuts.cost[node] - tolerance:
                        cuts.cost[node], cuts.low[node], cuts.high[node], cuts.blanks[node] = (
                            cost,
                            low,
                            high,
                            side,
                        )
                    accounts[node] = rows - np.int64(min(max(stride, clearance) / tick, 2**36)) * TICK
                i = _advance(block, i, kept, is_amount, scratch[part], accounts, lasts)
        for at in range(len(accounts)):
            scratch[part, at, count] = accounts[at] % TICK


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
