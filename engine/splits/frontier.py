"""The nodes that are searched together, in one pass over each column."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.data.table import Rows
from engine.splits import counting, kernels
from engine.splits.compiler import await_scans
from engine.splits.criterion import TIE, Criterion, add_up, laid_end_to_end, sums_width, taken
from engine.splits.encoding import Coded
from engine.splits.kernels import BLOCK, Block, Cuts, Floats, Ints, Level, Outcomes, Sorted, Walk
from engine.splits.split import Split

SHORT_TABLE = 50_000  # rows; below this, one way to tally serves, and is all that needs compiling
DRIFT = 0.5  # standard deviations for each row; any figure gives the same cuts, but this one is quick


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
        self._width = sums_width(outcomes, criterion.classes)
        self._slots = np.full(len(outcomes.classes), -self._width, np.int32)
        totals = add_up(outcomes, criterion.classes, self.rows, self.starts, self._slots)
        self.totals, self.means, self.squares = criterion.sums(totals), totals.means, totals.squares
        self.weights = totals.weights.sum(axis=1)
        self.costs = criterion.costs_of(self.totals)
        self.tolerances = TIE * (self.costs + self.squares)
        drifts = DRIFT * np.sqrt(self.squares / np.where(self.weights > 0, self.weights, 1))
        self._level = Level(self.totals, self.means, self.costs, self.tolerances, drifts)
        self._slot_means = np.append(0.0, self.means).repeat(self._width)

    def __len__(self) -> int:
        return len(self.totals)

    def impurity(self, cost: Floats | float, node: int) -> Floats:
        """The weighted impurity that a split's cost stands for."""
        return np.maximum((cost + self.squares[node]) / self.weights[node], 0.0)

    def tally(self, coded: Coded) -> Tallies:
        cells = coded.size * len(self) * self._width
        if len(self.rows) > max(len(self._slots) / 2, 4 * cells, SHORT_TABLE):
            return self._tally_table(coded)
        return self._tally_nodes(coded)

    def _tally_table(self, coded: Coded) -> Tallies:
        """Reading straight through the table is twice as quick, where the nodes hold most of it."""
        sums = np.zeros((coded.size, len(self._slot_means)))
        counts = self._counter(sums)
        counting.tally_table(
            coded.codes, self._slots, self._width, self.outcomes, self._slot_means, sums, counts
        )
        by_node = self._counted(sums, counts).reshape(coded.size, -1, self._width)[:, 1:].swapaxes(0, 1)
        nodes, codes = by_node[..., -1].nonzero()
        return Tallies(nodes.searchsorted(np.arange(len(self) + 1)), codes.copy(), by_node[nodes, codes])

    def _counter(self, sums: Floats) -> Floats:
        """Where a kernel counts the rows of each slot. Without weights, the sums do that."""
        return np.zeros(sums.shape) if len(self.outcomes.weights) else sums

    def _counted(self, sums: Floats, counts: Floats) -> Floats:
        """The sums, with their row counts filled in."""
        by_class = counts.reshape(-1, self._width)[:, : self.criterion.classes]
        sums.reshape(-1, self._width)[:, -1] = np.einsum("ij->i", by_class)
        return sums

    @cached_property
    def _gathered(self) -> Outcomes:
        """The outcomes in the order of `rows`, with weighted deviations for amounts."""
        classes, weights, amounts = (taken(part, self.rows) for part in self.outcomes)
        if len(amounts):
            amounts -= self.means.repeat(np.diff(self.starts))
            amounts *= weights if len(weights) else 1
        return Outcomes(classes, weights, amounts)

    def _tally_nodes(self, coded: Coded) -> Tallies:
        width, most = self._width, min(len(self.rows), len(self) * coded.size)
        tallies = Tallies(
            np.zeros(len(self) + 1, np.int64), np.empty(most, np.int64), np.empty((most, width))
        )
        table, block = np.zeros((coded.size, width)), np.empty(BLOCK, np.uint32)
        counting.tally(coded.codes, self.rows, self.starts, self._gathered, table, block, *tallies)
        codes = tallies.codes[: tallies.starts[-1]]
        order = np.lexsort((codes, tallies.nodes)) if coded.size > 256 else slice(len(codes))
        return Tallies(tallies.starts, codes[order], tallies.sums[order])

    def _no_cuts(self) -> Cuts:
        nodes = len(self)
        return Cuts(np.full(nodes, np.inf), np.zeros(nodes), np.zeros(nodes), np.zeros(nodes, np.int64))

    def _scratch(self) -> Floats:
        return np.zeros((3, max(2, len(self)), self._width))

    def scan(self, tallies: Tallies, order: Ints, has_blanks: Ints) -> tuple[Cuts, Floats]:
        """The best cut through each node's entries in `order`, and its cost were leaves of any size."""
        cuts, unlimited = self._no_cuts(), np.full(len(self), np.inf)
        await_scans()
        kernels.scan_tallies(
            tallies.starts, order, tallies.sums, has_blanks, self._level, self.rule,
            self._scratch(), cuts, unlimited,
        )  # fmt: skip
        return cuts, unlimited

    def scan_sorted(self, column: Sorted, bars: Floats, stride: float) -> Cuts:
        cuts, scratch = self._no_cuts(), self._scratch()
        block = Block(np.empty(BLOCK, np.int32), np.empty(BLOCK, np.uint32))
        means, known_rows = self._slot_means[self._width :], len(column.values)
        # The blanks are added up first. They have no cuts among them, and so no limits.
        for part, first, end, limit in (1, known_rows, len(column.order), np.inf), (0, 0, known_rows, -1.0):
            if first == end:
                continue
            sums = scratch[part].ravel()
            counts = self._counter(sums)
            walk = Walk(sums, counts, np.full(len(sums), limit), means, np.full(len(self), np.inf))
            await_scans()
            kernels.scan_sorted(
                column, first, end, self._slots, self._level, self.rule, bars, stride,
                scratch, walk, block, cuts,
            )  # fmt: skip
            self._counted(sums, counts)
        if len(column.order) > known_rows:
            known, blanks = scratch[:2, : len(self)]
            apart = self.criterion.costs_of(known) + self.criterion.costs_of(blanks)
            wins = (np.minimum(known[:, -1], blanks[:, -1]) >= self.rule.min_leaf) & (
                apart < cuts.cost - self.tolerances
            )
            cuts.cost[wins], cuts.high[wins], cuts.blanks[wins] = apart[wins], np.inf, 1
        return cuts
