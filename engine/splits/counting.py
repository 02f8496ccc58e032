"""The compiled loops that add rows up into the sums that kernels.py describes and scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.splits.compiler import inlined, kernel
from engine.splits.kernels import BLOCK, Floats, Ints, Outcomes


@kernel
def add_up(
    rows: Ints, starts: Ints, outcomes: Outcomes, counts: Ints, totals: Floats, moments: Floats,
    width: int, slots: Ints, first_node: int, end_node: int,
) -> None:  # fmt: skip
    """Each node's rows and weight by class, and a number target's mean and sum of squares.

    The same pass gives each row its slot, unless `slots` is empty.
    """
    classes, weights, amounts = outcomes
    for node in range(first_node, end_node):
        span = range(np.uint64(starts[node]), np.uint64(starts[node + 1]))
        for i in span:
            row = np.uint32(rows[i])
            counts[node, classes[row]] += 1
            if len(weights):
                totals[node, classes[row]] += weights[row]
            if len(slots):
                slots[row] = node * width + classes[row]
        if len(amounts) and counts[node, 0]:
            # Summing from the first value keeps a large offset from eating the digits.
            first, offset, squares = amounts[rows[starts[node]]], 0.0, 0.0
            for i in span:
                row = np.uint32(rows[i])
                offset += (weights[row] if len(weights) else 1.0) * (amounts[row] - first)
            offset /= totals[node, 0] if len(weights) else counts[node, 0]
            for i in span:
                row = np.uint32(rows[i])
                squares += (weights[row] if len(weights) else 1.0) * (amounts[row] - first - offset) ** 2
            moments[0, node], moments[1, node] = first + offset, squares


@kernel
def take(source: NDArray[Any], rows: Ints, taken: NDArray[Any]) -> None:
    """Quicker than numpy's, which first widens the indices."""
    for i in range(len(taken)):
        taken[i] = source[np.uint32(rows[i])]


@inlined
def _count_block(table: Floats, codes: Ints, classes: Ints, weights: Floats, deviations: Floats) -> None:
    count = np.uint64(table.shape[1] - 1)
    for i in range(len(weights)):
        table[codes[i], classes[i]] += weights[i]
        table[codes[i], count] += 1.0
    for i in range(0 if len(weights) else len(classes)):
        table[codes[i], classes[i]] += 1.0
    for i in range(len(deviations)):
        table[codes[i], 1] += deviations[i]


@kernel
def tally(
    codes: Ints, rows: Ints, starts: Ints, gathered: Outcomes, table: Floats, block: Ints,
    value_starts: Ints, values: Ints, sums: Floats,
) -> None:  # fmt: skip
    """List the codes that each node holds, with their sums. `table` is scratch space, all zeros."""
    classes, weights, deviations = gathered
    count, found = table.shape[1] - 1, 0
    for node in range(len(starts) - 1):
        first, last = starts[node], starts[node + 1]
        for start in range(first, last, BLOCK):
            end = min(start + BLOCK, last)
            own = rows[start:end]
            for i in range(len(own)):
                block[i] = codes[np.uint32(own[i])]
            _count_block(table, block, classes[start:end], weights[start:end], deviations[start:end])
        # Find the codes through the rows if there are fewer of those; they then come unsorted.
        sparse = len(table) > max(last - first, 256)
        for k in range(last - first if sparse else len(table)):
            code = np.int64(codes[rows[first + k]]) if sparse else k
            for j in range(0 if len(weights) else 1 if len(deviations) else count):
                table[code, count] += table[code, j]
            if table[code, count]:
                values[found] = code
                for j in range(count + 1):
                    sums[found, j] = table[code, j]
                    table[code, j] = 0.0
                found += 1
        value_starts[node + 1] = found


@kernel
def tally_table(
    codes: Ints, slots: Ints, width: int, outcomes: Outcomes, means: Floats, sums: Floats, counts: Floats
) -> None:
    """Add each of the table's rows to `sums[code, width + slot]`: the first `width` are for no node."""
    _, weights, amounts = outcomes
    for row in range(0 if len(weights) else len(codes)):
        sums[codes[row], np.uint32(width + slots[row])] += 1.0
    for row in range(len(weights)):
        sums[codes[row], np.uint32(width + slots[row])] += weights[row]
        counts[codes[row], np.uint32(width + slots[row])] += 1.0
    for row in range(len(amounts)):
        place = np.uint32(width + slots[row])
        deviation = amounts[row] - means[place]
        sums[codes[row], place + np.uint32(1)] += weights[row] * deviation if len(weights) else deviation
