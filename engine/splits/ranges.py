"""The best cut through a column whose values have an order."""

from math import inf

import numpy as np

from engine.data.table import Column
from engine.splits.frontier import Found, Frontier, Tallies
from engine.splits.kernels import Floats, Sorted
from engine.splits.sample import Sample
from engine.splits.split import GroupSplit, RangeSplit, Split

ROUGH_CUTS = 256


def _range_split(sample: Sample, column: Column, low: float, high: float, blanks: int) -> RangeSplit:
    cuts = () if high == inf else (sample.cut_between(column, float(low), float(high)),)
    return RangeSplit(column=column.name, cuts=cuts, blanks=int(blanks) if blanks >= 0 else None)


def cut_sorted(
    sample: Sample, frontier: Frontier, column: Column, ordered: Sorted, bars: Floats | None
) -> Found:
    """With `bars`, a node's result is only sure to be its best where it is as good as the bar."""
    if bars is None:
        # Alone, the scan would score every cut on its way down to the best one. A rough bar spares that.
        bars = np.full(len(frontier), inf)
        if len(frontier.rows) > len(ordered.order) / 8:
            bars = frontier.scan_sorted(ordered, bars, 1 / ROUGH_CUTS).cost
    cuts = frontier.scan_sorted(ordered, bars, 0.0)
    return Found(
        cuts.cost,
        lambda node: _range_split(sample, column, cuts.low[node], cuts.high[node], cuts.blanks[node]),
    )


def cut_tallies(
    sample: Sample, frontier: Frontier, column: Column, tallies: Tallies, values: Floats | None
) -> Found:
    """For numbers with few values, and for ordered categories, which have no `values`."""
    has_blanks = tallies.codes[tallies.starts[:-1]] == 0
    cuts, _ = frontier.scan(tallies, np.arange(len(tallies.codes)), has_blanks)

    def split(node: int) -> Split:
        last, end = int(cuts.low[node]), tallies.starts[node + 1]
        if values is not None:
            high = values[tallies.codes[last + 1] - 1] if last + 1 < end else inf
            return _range_split(sample, column, values[tallies.codes[last] - 1], high, cuts.blanks[node])
        # Values that this node lacks stay with their neighbours.
        names, cut = column.field.values, tallies.codes[last]
        groups = (names[:cut], names[cut:]) if last + 1 < end else (names,)
        return GroupSplit(
            column=column.name, groups=groups, blanks=int(cuts.blanks[node]) if has_blanks[node] else None
        )

    return Found(cuts.cost, split)
