"""The compiled loops of the search. They share a file because numba's cache watches only one.

A set of rows is described by its *sums*: the weight of each class (for a number target, the weight
and the weighted deviation from the node's mean), then the row count. Its *cost* is weight × impurity;
for variance, less the node's sum of squares, which no split changes. The lowest cost wins.

Each kernel serves all the nodes of one level: node n owns `starts[n]:starts[n + 1]`.
"""

from math import inf, log2
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.splits.compiler import inlined, kernel

Floats = NDArray[np.float64]
Ints = NDArray[Any]

GINI, COSTED_GINI, ENTROPY, VARIANCE = range(4)
CLASS_BITS = 7
CLASS_MASK = 2**CLASS_BITS - 1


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


@kernel
def _try_cut(
    left: Floats, blank: Floats, totals: Floats, node: int, rule: Rule, tolerance: float, sides: Floats
) -> tuple[float, int, float]:
    """The cut's cost if it is allowed, the side for blanks, and its cost whatever the leaf size."""
    count = totals.shape[1] - 1
    has_blanks = blank[node, count] > 0
    best, best_side, lowest = inf, -1, inf
    for side in range(2 if has_blanks else 1):
        for j in range(count + 1):
            sides[0, j] = left[node, j] + (1 - side) * blank[node, j]
            sides[1, j] = totals[node, j] - sides[0, j]
        cost = _cost(sides, 0, rule.kind, rule.costs) + _cost(sides, 1, rule.kind, rule.costs)
        lowest = min(lowest, cost)
        if min(sides[0, count], sides[1, count]) >= rule.min_leaf and cost < best - tolerance:
            best, best_side = cost, side if has_blanks else -1
    return best, best_side, lowest


@inlined
def _add(sums: Floats, at: Any, label: Any, row: Any, weights: Floats, amounts: Floats, mean: Any) -> Any:
    weight = weights[row] if len(weights) else 1.0
    sums[at, label] += weight
    if len(amounts):
        sums[at, 1] += weight * (amounts[row] - mean)
    sums[at, np.uint64(sums.shape[1] - 1)] += 1.0
    return weight


@kernel
def add_up(
    rows: Ints, starts: Ints, outcomes: Outcomes, counts: Ints, totals: Floats, moments: Floats
) -> None:
    """Each node's rows and weight by class, and a number target's mean and sum of squares."""
    classes, weights, amounts = outcomes
    for node in range(len(starts) - 1):
        own = rows[starts[node] : starts[node + 1]]
        for i in range(len(own)):
            row = np.uint32(own[i])
            counts[node, classes[row]] += 1
            if len(weights):
                totals[node, classes[row]] += weights[row]
        if not len(weights):
            for j in range(counts.shape[1]):
                totals[node, j] = counts[node, j]
        if len(amounts) and len(own):
            # Summing from the first value keeps a large offset from eating the digits.
            first, offset, squares = amounts[own[0]], 0.0, 0.0
            for row in own:
                offset += (weights[row] if len(weights) else 1.0) * (amounts[row] - first)
            offset /= totals[node, 0]
            for row in own:
                squares += (weights[row] if len(weights) else 1.0) * (amounts[row] - first - offset) ** 2
            moments[node, 0], moments[node, 1] = first + offset, squares


@kernel
def mark(rows: Ints, starts: Ints, classes: Ints, slots: Ints, gathered: Ints) -> None:
    """Pack each row's node and class into its slot, and gather the classes in the order of `rows`."""
    for node in range(len(starts) - 1):
        for i in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
            row = np.uint32(rows[i])
            gathered[i] = classes[row]
            slots[row] = node << CLASS_BITS | classes[row]


@kernel
def tally(
    codes: Ints,
    rows: Ints,
    starts: Ints,
    gathered: Outcomes,
    means: Floats,
    table: Floats,
    value_starts: Ints,
    values: Ints,
    sums: Floats,
) -> None:
    """List the codes that each node holds, with their sums. `table` is scratch space, all zeros."""
    classes, weights, amounts = gathered
    count = table.shape[1] - 1
    found = 0
    for node in range(len(starts) - 1):
        first, last, mean = starts[node], starts[node + 1], means[node]
        for i in range(np.uint64(first), np.uint64(last)):
            _add(table, codes[np.uint32(rows[i])], classes[i], i, weights, amounts, mean)
        # Find the codes through the rows if there are fewer of those; they then come unsorted.
        sparse = len(table) > max(last - first, 256)
        for k in range(last - first if sparse else len(table)):
            code = np.int64(codes[rows[first + k]]) if sparse else k
            if table[code, count]:
                values[found] = code
                for j in range(count + 1):
                    sums[found, j] = table[code, j]
                    table[code, j] = 0.0
                found += 1
        value_starts[node + 1] = found


@kernel
def scan_tallies(
    starts: Ints,
    order: Ints,
    sums: Floats,
    has_blanks: Ints,
    totals: Floats,
    rule: Rule,
    tolerances: Floats,
    scratch: NDArray[np.float64],
    cuts: Cuts,
    unlimited: Floats,
) -> None:
    """Cut each node's values, taken in `order`, in two. `cuts.low` is the last place on the left."""
    left, blank, sides = scratch[0], scratch[1], scratch[2]
    for node in range(len(starts) - 1):
        for place in range(starts[node], starts[node + 1]):
            is_blank = place == starts[node] and has_blanks[node]
            for j in range(sums.shape[1]):
                scratch[1 if is_blank else 0, node, j] += sums[order[place], j]
            if is_blank:
                continue
            cost, side, lowest = _try_cut(left, blank, totals, node, rule, tolerances[node], sides)
            unlimited[node] = min(unlimited[node], lowest)
            if cost < cuts.cost[node] - tolerances[node]:
                cuts.cost[node], cuts.low[node], cuts.blanks[node] = cost, place, side


@kernel
def scan_sorted(
    order: Ints,
    values: Floats,
    blank_rows: Ints,
    slots: Ints,
    outcomes: Outcomes,
    means: Floats,
    totals: Floats,
    rule: Rule,
    tolerances: Floats,
    bars: Floats,
    slope: float,
    stride: float,
    scratch: NDArray[np.float64],
    state: Floats,
    cuts: Cuts,
) -> None:
    """Walk a sorted column once and find every node's best cut, if it is as good as the node's bar.

    Moving a unit of weight across a cut lowers the cost by `slope` at most. So a cut that misses the
    best by a margin rules out the next margin / slope of weight, and few cuts need scoring at all.
    A positive `stride` skips that much weight regardless, which gives a rough answer quickly.
    """
    _, weights, amounts = outcomes
    left, blank, sides = scratch[0], scratch[1], scratch[2]
    for row in blank_rows:
        slot = slots[row]
        if slot >= 0:
            _add(
                blank, slot >> CLASS_BITS, slot & CLASS_MASK, row, weights, amounts, means[slot >> CLASS_BITS]
            )
    for i in range(len(order)):
        row = np.uint32(order[i])
        slot = slots[row]
        if slot < 0:
            continue
        node, value = np.uint32(slot >> CLASS_BITS), values[i]
        ruled_out, previous = state[node, 0], state[node, 1]
        if ruled_out <= 0 and value > previous:
            cost, side, lowest = _try_cut(left, blank, totals, np.int64(node), rule, tolerances[node], sides)
            if cost < cuts.cost[node] - tolerances[node]:
                cuts.cost[node], cuts.low[node], cuts.high[node], cuts.blanks[node] = (
                    cost,
                    previous,
                    value,
                    side,
                )
            ruled_out = max(
                stride, (lowest - min(cuts.cost[node], bars[node]) - 4 * tolerances[node]) / slope
            )
        weight = _add(left, node, np.uint32(slot & CLASS_MASK), row, weights, amounts, means[node])
        state[node, 0], state[node, 1] = ruled_out - weight, value
    for at in range(len(totals)):
        cost, side, _ = _try_cut(left, blank, totals, at, rule, tolerances[at], sides)
        if side == 1 and cost < cuts.cost[at] - tolerances[at]:
            cuts.cost[at], cuts.low[at], cuts.high[at], cuts.blanks[at] = cost, inf, inf, side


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
    return _cost(sides, 0, rule.kind, rule.costs) + _cost(sides, 1, rule.kind, rule.costs)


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
