"""One search for every criterion: each column's best split of each node of a frontier."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from engine.data.table import Column, Rows
from engine.progress import Progress, silent
from engine.splits import chaid, merging
from engine.splits.encoding import Coded, encoded, narrowed, with_outcomes
from engine.splits.frontier import Found, Frontier
from engine.splits.groups import each_value, two_groups
from engine.splits.identifiers import too_many_values
from engine.splits.kernels import Floats, Ints, Outcomes, Sorted
from engine.splits.memo import Memo
from engine.splits.ranges import cut_sorted, cut_tallies
from engine.splits.sample import Sample
from engine.threads import spread

_with_outcomes: Memo[Sorted] = Memo(
    budget=100_000_000, size=lambda known: len(known.weights) + len(known.amounts)
)


def _prepared(sample: Sample, column: Column) -> Coded | Sorted:
    if sample.is_chaid and not column.is_category:
        return chaid.in_intervals(sample, column)
    encoding, outcomes = encoded(column), sample.search_outcomes
    if isinstance(encoding, Coded) or not (len(outcomes.weights) or len(outcomes.amounts)):
        return encoding
    if (known := _with_outcomes.get(sample, column.name)) is None:
        _with_outcomes.put(sample, column.name, known := with_outcomes(encoding, outcomes))
    return known


class Search:
    """Holds the columns ready for a series of frontiers."""

    def __init__(
        self, sample: Sample, columns: Sequence[Column] | None = None, progress: Progress = silent
    ) -> None:
        """Columns that are named are searched even where they would memorise."""
        self.sample = sample
        if columns is None:
            self.columns = [column for column in sample.columns if column.name not in sample.identifiers]
            self._admitted = set(sample.settings.admitted)
        else:
            self.columns, self._admitted = list(columns), {column.name for column in columns}

        def prepare(index: int) -> Coded | Sorted:
            progress(index / len(self.columns))
            return _prepared(sample, self.columns[index])

        self._encodings = spread(prepare, range(len(self.columns)), self._work(len(sample.table)))
        self._reach = len(sample.table)

    def _work(self, rows: int) -> int:
        return rows * max(1, len(self.columns) // 100)

    def within(self, groups: Sequence[Rows]) -> "Search":
        """A search for these rows only, which is quicker where they are few."""
        if not 0 < (rows := sum(map(len, groups))) < self._reach / 3:
            return self
        wanted = np.zeros(len(self.sample.table), np.bool_)
        wanted[np.concatenate(groups)] = True
        narrow = copy(self)
        narrow._reach = rows
        narrow._encodings = spread(
            lambda known: narrowed(known, wanted) if isinstance(known, Sorted) else known,
            self._encodings,
            self._reach,
        )
        return narrow

    def frontier(
        self, groups: Sequence[Rows], min_leaf: int = 1, outcomes: Outcomes | None = None
    ) -> Frontier:
        sample = self.sample
        return Frontier(
            sample.criterion,
            outcomes or sample.search_outcomes,
            groups,
            max(min_leaf, sample.settings.min_leaf),
        )

    def every_column(
        self, frontier: Frontier, progress: Progress = silent, bars: Floats | None = None
    ) -> list[Found]:
        """In the order of `columns`. With `bars`, each node's lowest cost so far, only winners are sure."""
        # Coded columns go first: they are quick, and set a bar that spares the others most of their cuts.
        turns = sorted(range(len(self.columns)), key=lambda index: isinstance(self._encodings[index], Sorted))

        def search(turn: int) -> Found:
            progress(turn / len(turns))
            found = self._one_column(frontier, turns[turn], bars)
            if bars is not None:
                np.minimum(bars, found.costs, out=bars)
            return found

        results = spread(search, range(len(turns)), self._work(self._reach))
        return [found for _, found in sorted(zip(turns, results, strict=True))]

    def winners(self, frontier: Frontier, progress: Progress = silent) -> tuple[Ints, list[Found]]:
        """A columns × nodes mask of the best columns. A node that nothing improves has none."""
        to_beat, tolerances = self.standard(frontier)
        results = self.every_column(frontier, progress, to_beat.copy())
        costs = np.array([*(found.costs for found in results), to_beat])
        lowest = costs.min(axis=0)
        return (lowest < to_beat - tolerances) & (costs[:-1] <= lowest + tolerances), results

    def standard(self, frontier: Frontier) -> tuple[Floats, Floats]:
        """For each node, the cost that a useful split beats, and how near two costs are to tie."""
        if self.sample.is_chaid:
            return np.full(len(frontier), merging.LOG_ALPHA), np.full(len(frontier), merging.TIE)
        return frontier.costs, frontier.tolerances

    def _one_column(self, frontier: Frontier, index: int, bars: Floats | None) -> Found:
        column, encoding = self.columns[index], self._encodings[index]
        if isinstance(encoding, Sorted):
            if frontier.outcomes is not self.sample.search_outcomes:
                encoding = with_outcomes(encoding, frontier.outcomes)
            return cut_sorted(self.sample, frontier, column, encoding, bars)
        tallies = frontier.tally(encoding)
        memorising = np.zeros(len(frontier), np.bool_)
        if column.is_category and column.name not in self._admitted:
            memorising = too_many_values(
                tallies.sizes, frontier.totals[:, -1], column.name in self.sample.thinly_spread
            )
        if self.sample.is_chaid:
            found = chaid.merge_values(frontier, column, tallies, encoding.values, ~memorising)
        elif column.is_category and self.sample.settings.branches == "each":
            found = each_value(frontier, column, tallies)
        elif column.is_category and not column.field.ordered:
            found = two_groups(frontier, column, tallies, ~memorising, bars)
        else:
            found = cut_tallies(self.sample, frontier, column, tallies, encoding.values)
        found.costs[memorising] = np.inf
        return found._replace(memorising=frozenset(np.flatnonzero(memorising).tolist()))
