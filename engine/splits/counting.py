"""The compiled loops that add rows up into the sums that kernels.py describes and scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.splits.compiler import inlined, kernel
from engine.splits.kernels import BLOCK, CLASS_BITS, Floats, Ints, Outcomes


@kernel
def add_up(starts: Ints, gathered: Outcomes, counts: Ints, totals: Floats, moments: Floats) -> None:
    """Each node's rows and weight by class; and a number target's mean, sum of squares and reach."""
    for node in range(len(starts) - 1):
        span = slice(starts[node], starts[node + 1])
        classes, weights, amounts = gathered.classes[span], gathered.weights[span], gathered.amounts[span]
        for i in range(len(classes)):
            counts[node, classes[i]] += 1
        for i in range(len(weights)):
            totals[node, classes[i]] += weights[i]
        for j in range(0 if len(weights) else counts.shape[1]):
            totals[node, j] = counts[node, j]
        if len(amounts):
            # Summing from the first value keeps a large offset from eating the digits.
            offset = squares = reach = 0.0
            for i in range(len(amounts)):
                offset += (weights[i] if len(weights) else 1.0) * (amounts[i] - amounts[0])
            offset /= totals[node, 0]
            for i in range(len(amounts)):
                deviation = amounts[i] - amounts[0] - offset
                squares += (weights[i] if len(weights) else 1.0) * deviation * deviation
                reach = max(reach, abs(deviation))
            moments[0, node], moments[1, node], moments[2, node] = amounts[0] + offset, squares, reach


@kernel
def mark(rows: Ints, starts: Ints, gathered: Outcomes, means: Floats, slots: Ints) -> None:
    """Pack each row's node and class into its slot, and turn amounts into weighted deviations."""
    classes, weights, amounts = gathered
    for node in range(len(starts) - 1):
        first, end = np.uint64(starts[node]), np.uint64(starts[node + 1])
        for i in range(first, end):
            slots[np.uint32(rows[i])] = node << CLASS_BITS | classes[i]
        for i in range(first, end if len(amounts) else first):
            amounts[i] = (weights[i] if len(weights) else 1.0) * (amounts[i] - means[node])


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
