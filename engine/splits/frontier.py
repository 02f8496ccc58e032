"""The nodes that are searched together, in one pass over each column."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engine.data.table import Rows
from engine.splits import counting, kernels
from engine.splits.criterion import TIE, Criterion, gather, laid_end_to_end, totals_of
from engine.splits.encoding import Coded
from engine.splits.kernels import BLOCK, TICK, Block, Cuts, Floats, Ints, Level, Outcomes, Sorted
from engine.splits.split import Split


class Found(NamedTuple):
    """One column's best split of each node."""

    costs: Floats  # inf where it has none
    split: Callable[[int], Split]
    approximate: frozenset[int] = frozenset()
    memorising: frozenset[int] = frozenset()


class Tallies(NamedTuple):
    """The codes that each node holds, ascending, with their sums."""

    starts: Ints
    codes: Ints
    sums: Floats

    def span(self, node: int) -> slice:
        return slice(self.starts[node], self.starts[node + 1])

    @property
    def sizes(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @property
    def nodes(self) -> Ints:
        """The node of each entry."""
        return np.repeat(np.arange(len(self.starts) - 1), self.sizes)


class Frontier:
    """`groups` holds each node's rows: none empty, and none shared."""

    def __init__(
        self, criterion: Criterion, outcomes: Outcomes, groups: Sequence[Rows], min_leaf: int
    ) -> None:
        self.criterion, self.outcomes = criterion, outcomes
        self.rule = criterion.rule._replace(min_leaf=min_leaf)
        self.rows, self.starts = laid_end_to_end(groups)
        self._gathered = gather(outcomes, self.rows)
        totals = totals_of(self._gathered, criterion.classes, self.starts)
        self.totals, self.means, self.squares = criterion.sums(totals), totals.means, totals.squares
        self.weights = totals.weights.sum(axis=1)
        self.costs = criterion.costs_of(self.totals)
        self.tolerances = TIE * (self.costs + self.squares)
        steps = criterion.steps(totals, self._gathered.weights)
        self._level = Level(self.totals, self.means, self.costs, self.tolerances, steps)
        self._slots = np.full(len(outcomes.classes), -1, np.int32)
        counting.mark(self.rows, self.starts, self._gathered, self.means, self._slots)

    def __len__(self) -> int:
        return len(self.totals)

    def impurity(self, cost: Floats | float, node: int) -> Floats:
        """The weighted impurity that a split's cost stands for."""
        return np.maximum((cost + self.squares[node]) / self.weights[node], 0.0)

    def tally(self, coded: Coded) -> Tallies:
        width, most = self.totals.shape[1], min(len(self.rows), len(self) * coded.size)
        tallies = Tallies(
            np.zeros(len(self) + 1, np.int64), np.empty(most, np.int64), np.empty((most, width))
        )
        table, block = np.zeros((coded.size, width)), np.empty(BLOCK, np.uint32)
        counting.tally(coded.codes, self.rows, self.starts, self._gathered, table, block, *tallies)
        codes = tallies.codes[: tallies.starts[-1]]
        order = np.lexsort((codes, tallies.nodes)) if coded.size > 256 else slice(len(codes))
        return Tallies(tallies.starts, codes[order], tallies.sums[order])

    def no_cuts(self) -> Cuts:
        nodes = len(self)
        return Cuts(np.full(nodes, np.inf), np.zeros(nodes), np.zeros(nodes), np.zeros(nodes, np.int64))

    def scratch(self) -> Floats:
        return np.zeros((3, max(2, len(self)), self.totals.shape[1]))

    def scan(self, tallies: Tallies, order: Ints, has_blanks: Ints) -> tuple[Cuts, Floats]:
        """The best cut through each node's entries in `order`, and its cost were leaves of any size."""
        cuts, unlimited = self.no_cuts(), np.full(len(self), np.inf)
        kernels.scan_tallies(
            tallies.starts,
            order,
            tallies.sums,
            has_blanks,
            self._level,
            self.rule,
            self.scratch(),
            cuts,
            unlimited,
        )
        return cuts, unlimited

    def scan_sorted(self, column: Sorted, bars: Floats, stride: float) -> Cuts:
        cuts, scratch = self.no_cuts(), self.scratch()
        # Credit is counted in whole ticks, and a row's weight is rounded up to them.
        tick = self.weights.sum() / len(self.rows) / 16 or 1.0 if len(column.weights) else 1.0
        accounts, lasts = np.zeros(len(self), np.int64), np.zeros(len(self), np.uint32)
        block = Block(
            np.empty(BLOCK, np.int32),
            np.empty(BLOCK, np.uint32),
            np.full(BLOCK, TICK + 1),
            np.ones(BLOCK),
            np.empty(BLOCK),
        )
        kernels.scan_sorted(
            column,
            self._slots,
            self._level,
            self.rule,
            bars,
            stride,
            tick,
            scratch,
            accounts,
            lasts,
            block,
            cuts,
        )
        if len(column.order) > len(column.values):
            known, blanks = scratch[:2, : len(self)]
            apart = self.criterion.costs_of(known) + self.criterion.costs_of(blanks)
            wins = (np.minimum(known[:, -1], blanks[:, -1]) >= self.rule.min_leaf) & (
                apart < cuts.cost - self.tolerances
            )
            cuts.cost[wins], cuts.high[wins], cuts.blanks[wins] = apart[wins], np.inf, 1
        return cuts
