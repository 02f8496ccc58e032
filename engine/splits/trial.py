"""What a split would do to a node: the figures behind a preview, the working and a decision."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from engine.data.table import Column, Rows
from engine.splits import chaid
from engine.splits.encoding import encoded
from engine.splits.routing import fit
from engine.splits.sample import Sample
from engine.splits.split import Split
from engine.splits.summary import Summary


@dataclass(frozen=True)
class Trial:
    split: Split  # settled on the node's rows
    branches: tuple[Summary, ...]
    weighted_impurity: float
    chi_square: chaid.ChiSquare | None = None  # for CHAID
    log_multiplier: float = 0.0

    @property
    def score(self) -> float:
        """Comparable with a Candidate's."""
        return self.chi_square.log_p + self.log_multiplier if self.chi_square else self.weighted_impurity


def weighted_impurity(branches: Sequence[Summary]) -> float:
    share = sum(branch.share for branch in branches)
    return sum(branch.share * branch.impurity for branch in branches) / share if share else 0.0


def branch_summaries(sample: Sample, above: Summary, groups: Sequence[Rows]) -> tuple[Summary, ...]:
    """An empty branch predicts what the node above it does."""
    inherited = {"probabilities": above.probabilities, "best": above.best, "mean": above.mean}
    return tuple(own if own.rows else replace(own, **inherited) for own in sample.summaries(groups))


def try_split(sample: Sample, rows: Rows, above: Summary, split: Split) -> Trial:
    column = sample.table[split.column]
    split, groups = fit(split, column, rows)
    branches = branch_summaries(sample, above, groups)
    if not sample.is_chaid:
        return Trial(split, branches, weighted_impurity(branches))
    test = chaid.chi_square(np.array([branch.totals for branch in branches]) * sample.criterion.split_scale)
    filled = sum(branch.rows > 0 for branch in branches)
    return Trial(
        split, branches, weighted_impurity(branches), test, _log_multiplier(sample, column, rows, filled)
    )


def _log_multiplier(sample: Sample, column: Column, rows: Rows, groups: int) -> float:
    coded = encoded(column) if column.is_category else chaid.in_intervals(sample, column)
    held = np.bincount(coded[0][rows], minlength=1) > 0
    ordered = column.field.ordered or not column.is_category
    return chaid.log_multiplier(max(int(held.sum()), groups), groups, ordered, held[0]) if groups > 1 else 0.0
