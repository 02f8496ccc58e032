"""What the preview suggests about a table: the column to predict, and columns that give it away."""

import re

import numpy as np
from numpy.typing import NDArray

from engine.data.table import Column, Table
from engine.progress import Progress, silent
from engine.splits.target import MOST_CLASSES, MOST_WHOLE_CLASSES

SAMPLE = 1_000_000  # cells
FEWEST_ROWS = 30  # in a smaller table, a perfect split is no surprise
NEARLY_PERFECT = 0.95  # the share of the target's variation that one column explains
OUTCOMES = re.compile(
    r"target|label|outcome|(?<![a-z])class|^y$|response|churn|default|surviv|fraud|diagnos|disease|died|death"
    r"|attrition|exited|approved|purchased|result|risk|species|variety|quality|^play|^(type|status)$",
    re.IGNORECASE,
)
BOOKKEEPING = re.compile(r"(?<![a-z])(year|month|day|id|notes?|comments?|weight)$", re.IGNORECASE)


def _sampled(table: Table) -> slice | NDArray[np.intp]:
    size = min(max(SAMPLE // len(table.columns), 2000), 20_000)
    if len(table) <= size:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(len(table), size, replace=False))


def likely_target(table: Table) -> str:
    """A column that is named like an outcome, or else the last one with a few classes."""
    rows = _sampled(table)

    def appeal(position: int) -> tuple[bool, int, int]:
        column = table.columns[position]
        some = Column(column.field, column.data[rows])
        values = np.unique(some.data[~some.blanks()])
        is_usable = len(values) > 1 and column.field.kind != "date"
        is_usable &= not column.is_category or len(values) <= min(MOST_CLASSES, max(2, len(table) // 2))
        has_classes = len(values) <= MOST_WHOLE_CLASSES and bool((values % 1 == 0).all())
        is_last = position == len(table.columns) - 1
        named = 3 * bool(OUTCOMES.search(column.name)) - 3 * bool(BOOKKEEPING.search(column.name))
        return is_usable, named + 2 * is_last + 2 * has_classes + (len(values) == 2), position

    return table.columns[max(range(len(table.columns)), key=appeal)].name


def giveaways(table: Table, target: str, progress: Progress = silent) -> list[str]:
    """The columns that predict the target almost perfectly on their own."""
    rows = _sampled(table)
    goal = table[target]
    known = ~goal.blanks()[rows]
    values = goal.data[rows][known]
    distinct, classes = np.unique(values, return_inverse=True)
    if len(values) < FEWEST_ROWS or len(distinct) < 2 or (goal.is_category and len(distinct) > MOST_CLASSES):
        return []
    if goal.is_category or len(distinct) <= MOST_WHOLE_CLASSES:
        outcome = np.eye(len(distinct), dtype=np.float32)[classes]
    else:
        outcome = (values / np.abs(values).max())[:, None]
    outcome = outcome - outcome.mean(axis=0)
    found = []
    for index, column in enumerate(table.columns):
        progress(index / len(table.columns))
        if column is not goal and _explained(column, column.data[rows][known], outcome) >= NEARLY_PERFECT:
            found.append(column.name)
    return found


def _explained(column: Column, data: NDArray[np.float64], outcome: NDArray[np.float64]) -> float:
    """The share of the variation that goes when each row is predicted by the others in its group.
    Leaving the row itself out keeps identifiers from looking perfect."""
    if not column.is_category:
        filled = np.sort(data[~np.isnan(data)])
        if len(edges := np.unique(filled)) > (most := min(len(data) // 5, 200)):
            edges = np.unique(np.append(filled[:: len(filled) // most + 1], _class_edges(data, outcome)))
        data = np.where(np.isnan(data), -1, np.searchsorted(edges, data, "right"))
    _, groups, sizes = np.unique(data, return_inverse=True, return_counts=True)
    others = np.maximum(sizes - 1, 1)[groups]
    error = sum(
        ((each - (np.bincount(groups, each)[groups] - each) / others) ** 2).sum() for each in outcome.T
    )
    return float(1 - error / (outcome**2).sum())


def _class_edges(data: NDArray[np.float64], outcome: NDArray[np.float64]) -> list[float]:
    """Where each class begins, so that a rare class is not lost inside an interval."""
    members = (data[(each > 0) & ~np.isnan(data)] for each in outcome.T)
    return [values.min() for values in members if len(values)]
