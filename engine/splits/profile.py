"""How the target varies along one column within one node: what the split editor shows."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.data.table import Column, Rows
from engine.errors import UserError
from engine.splits.encoding import Coded
from engine.splits.frontier import Frontier
from engine.splits.kernels import Floats, Ints
from engine.splits.merging import pearsons
from engine.splits.reshaping import Group, Value, grouped
from engine.splits.sample import Sample
from engine.splits.split import GroupSplit, RangeSplit
from engine.splits.thresholds import grain

BARS = 64
STEPS = 600  # of a curve, which is more than a panel has pixels
TAIL = 0.01  # of the rows at each end, which the axis leaves out if they would squeeze the rest
MOST_BRANCHES = 200


class Steps(NamedTuple):
    """Runs of neighbouring values. A cut can follow any run but the last."""

    lasts: Ints  # the place of each run's highest value among the distinct values
    running: Floats  # the sums of the first 0, 1, 2, ... runs
    blank: Floats


class _Profile:
    """Rows are described by their sums, as in the search."""

    def __init__(self, sample: Sample, rows: Rows, column: Column) -> None:
        self.sample, self.column, self.rows = sample, column, rows
        self.frontier = Frontier(sample.criterion, sample.search_outcomes, [rows], sample.settings.min_leaf)

    def _tally(self, codes: Ints, size: int) -> Floats:
        """The sums of each code, from the code of each of the node's rows."""
        everywhere = np.zeros(len(self.sample.table), np.uint8 if size <= 256 else np.uint32)
        everywhere[self.rows] = codes
        tallies = self.frontier.tally(Coded(everywhere, size))
        sums = np.zeros((size, tallies.sums.shape[1]))
        sums[tallies.codes] = tallies.sums
        return sums

    def masses(self, sums: Floats) -> Floats:
        """The weight of each class as nodes show it, which is under the unaltered priors."""
        criterion = self.sample.criterion
        shown = criterion.prior_scale / np.where(criterion.split_scale > 0, criterion.split_scale, 1)
        return np.asarray(sums[..., : criterion.classes] * shown)

    def means(self, sums: Floats) -> Floats:
        """Of a number target."""
        return np.asarray(self.frontier.means[0] + sums[..., 1] / np.where(sums[..., 0] > 0, sums[..., 0], 1))

    def costs(self, sums: Floats) -> Floats:
        """What each branch adds to a split's cost. For CHAID that is less its part of the chi-square."""
        if not self.sample.is_chaid:
            return self.sample.criterion.costs_of(sums)
        rest, against_rest = np.maximum(self.frontier.totals[0] - sums, 0), np.empty(len(sums))
        pearsons(np.stack([sums, rest], axis=1), np.arange(2), against_rest)
        return -against_rest * rest[:, :-1].sum(axis=1) / self.frontier.weights[0]

    def _check_branches(self, values: int) -> None:
        if values > MOST_BRANCHES:
            raise UserError(
                f"There are {values:,} values here, and a branch for each works for up to {MOST_BRANCHES}."
            )


class ValueProfile(_Profile):
    """Of a category."""

    def __init__(self, sample: Sample, rows: Rows, column: Column) -> None:
        super().__init__(sample, rows, column)
        self.sums = self._tally(column.data[rows] + 1, len(column.field.values) + 1)
        self.has_blanks = bool(self.sums[0, -1])

    def codes(self, values: Sequence[Value]) -> list[int]:
        """Their places in `sums`. Values that the table lacks have none."""
        known = self.column.codes
        return [
            0 if value is None else known[value] + 1 for value in values if value is None or value in known
        ]

    def each_value(self) -> GroupSplit:
        values = [None, *self.column.field.values]
        present = np.flatnonzero(self.sums[:, -1]).tolist()
        self._check_branches(len(present))
        return grouped(self.column.name, (Group([values[code]]) for code in present))


class RangeProfile(_Profile):
    """Of numbers or dates."""

    def __init__(self, sample: Sample, rows: Rows, column: Column) -> None:
        super().__init__(sample, rows, column)
        cells = column.data[rows]
        ordered = np.sort(cells[~np.isnan(cells)])
        self.has_blanks = len(ordered) < len(rows)
        ordered = ordered if len(ordered) else np.zeros(1)
        self.values: Floats = ordered[np.append(ordered[1:] > ordered[:-1], True)]
        self.grain = grain(column.field, self.values)
        self.edges = self._bar_edges(ordered)
        marks = np.concatenate([self.edges, np.linspace(self.edges[0], self.edges[-1], STEPS)])
        evenly = np.linspace(0, len(self.values) - 1, STEPS).round()
        self.steps = self.tally(np.concatenate([self.place(marks), evenly]))

    def _bar_edges(self, ordered: Floats) -> Floats:
        """Bars of a round width, or of equally many whole numbers: others would give a false ripple."""
        low, high, tail = ordered[0], ordered[-1], int(TAIL * len(ordered))
        inner_low, inner_high = ordered[tail], ordered[-1 - tail]
        if inner_low < inner_high and len(self.values) > BARS:
            reach = (inner_high - inner_low) / 2
            low, high = (
                low if inner_low - low < reach else inner_low,
                high if high - inner_high < reach else inner_high,
            )
        if not self.grain:
            rough = max(high - low, abs(low) * 1e-12) / BARS if low < high else max(abs(low), 1.0)
            width = min(
                np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough)),
                key=lambda nice: abs(np.log(nice / rough)),
            )
            return np.asarray(width * np.arange(np.ceil(low / width) - 1, np.ceil(high / width) + 1))
        units = (high - low) / self.grain + 1
        width = max(1.0, np.round(units / BARS))
        return np.asarray(low + self.grain * (np.arange(np.ceil(units / width) + 1) * width - 0.5))

    def place(self, cuts: Floats | Sequence[float]) -> Ints:
        """For each cut, the place of the highest value that it leaves below; −1 if there is none."""
        return np.asarray(np.searchsorted(self.values, cuts, "right") - 1)

    def tally(self, lasts: Ints) -> Steps:
        lasts = np.union1d(lasts[lasts >= 0], [len(self.values) - 1]).astype(np.int64)
        cells = self.column.data[self.rows]
        codes = np.where(np.isnan(cells), 0, np.searchsorted(self.values[lasts], cells) + 1)
        sums = self._tally(codes, len(lasts) + 1)
        blank, sums[0] = sums[0].copy(), 0
        return Steps(lasts, sums.cumsum(axis=0), blank)

    @cached_property
    def bars(self) -> Floats:
        """The sums of each bar of the histogram. Those at the ends take in the tails."""
        reached = np.searchsorted(self.steps.lasts, self.place(self.edges[1:-1]), "right")
        return np.diff(self.steps.running[[0, *reached, -1]], axis=0)

    def curve(self, others: Sequence[float], blanks: int | None) -> Floats:
        """The cost of the split with one more cut, after each step but the last."""
        lasts, running, blank = self.steps
        fixed = [0, *np.searchsorted(lasts, self.place(others), "right"), len(lasts)]
        moving = np.arange(1, len(lasts))
        bounds = np.sort(np.column_stack([np.tile(fixed, (len(moving), 1)), moving]), axis=1)
        costs = np.zeros(len(moving))
        for branch in range(len(fixed)):
            # Most cuts leave most ranges alone, so each distinct range is scored once.
            spans, which = np.unique(
                bounds[:, branch] * len(running) + bounds[:, branch + 1], return_inverse=True
            )
            starts, ends = np.divmod(spans, len(running))
            costs += self.costs(running[ends] - running[starts] + blank * (branch == blanks))[which]
        return costs + self.costs(blank[np.newaxis]) if blanks == len(fixed) else costs

    def scores(self, costs: Floats) -> Floats:
        """Weighted impurities; for CHAID, chi-squares."""
        return -costs if self.sample.is_chaid else self.frontier.impurity(costs, 0)

    def cut_after(self, place: int) -> float:
        """The plainest cut between this value and the next."""
        place = min(max(place, 0), len(self.values) - 2)
        return self.sample.cut_between(self.column, float(self.values[place]), float(self.values[place + 1]))

    def cut_near(self, value: float, reach: float) -> float:
        """Where values lie thick, the plainest cut within reach; or else that of the gap around `value`."""
        below, middle, last = self.place([value - reach, value, value + reach]).tolist()
        if last - below < 2:
            return self.cut_after(middle)
        return self.sample.cut_between(self.column, float(self.values[below + 1]), float(self.values[last]))

    def each_value(self) -> RangeSplit:
        self._check_branches(len(self.values))
        cuts = tuple(map(self.cut_after, range(len(self.values) - 1)))
        return RangeSplit(
            column=self.column.name, cuts=cuts, blanks=len(cuts) + 1 if self.has_blanks else None
        )


Profile = ValueProfile | RangeProfile


def profile(sample: Sample, rows: Rows, column: Column) -> Profile:
    return (ValueProfile if column.is_category else RangeProfile)(sample, rows, column)
