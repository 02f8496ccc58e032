"""Which rows are held back for testing, and the stratified shuffle that cross-validation shares."""

import numpy as np
from numpy.typing import NDArray

from engine.data.table import Column, Rows, Table
from engine.errors import UserError
from engine.splits.kernels import Ints, Outcomes
from engine.splits.settings import HoldAfter, Holdout, HoldShare, HoldValues


def stratified_places(outcomes: Outcomes, rows: Rows, seed: int) -> Ints:
    """Each row's place in a line that runs class by class, or tenth by tenth, and is otherwise random."""
    strata = outcomes.classes[rows]
    if len(outcomes.amounts):
        amounts = outcomes.amounts[rows]
        strata = np.searchsorted(np.quantile(amounts, np.arange(1, 10) / 10), amounts).astype(np.uint8)
    shuffled = np.random.default_rng(seed).permutation(len(rows))
    places = np.empty(len(rows), np.int64)
    places[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(rows))
    return places


def held_back(
    table: Table, outcomes: Outcomes, rows: Rows, holdout: Holdout | None, drawn: Rows | None = None
) -> NDArray[np.bool_]:
    """A mask over `rows`."""
    if drawn is not None:
        held = np.isin(rows, drawn, kind="table")
    elif isinstance(holdout, HoldShare):
        places = stratified_places(outcomes, rows, holdout.seed) + 0.5
        held = np.floor((places + 0.5) * holdout.share + 0.5) > np.floor((places - 0.5) * holdout.share + 0.5)
    elif isinstance(holdout, HoldValues) and (column := table[holdout.column]).is_category:
        held = np.isin(
            column.data[rows], [column.codes[value] for value in holdout.values if value in column.codes]
        )
    elif isinstance(holdout, HoldAfter) and not (column := table[holdout.column]).is_category:
        held = column.data[rows] > holdout.cut
    elif isinstance(holdout, HoldValues | HoldAfter):
        raise UserError(f"“{holdout.column}” is not the kind of column that the test rows were chosen by.")
    else:
        return np.zeros(len(rows), np.bool_)
    if held.all() or not held.any():
        amount = "every row" if held.all() else "no rows"
        raise UserError(f"That would hold back {amount} for testing. Choose the test rows another way.")
    return np.asarray(held)


def late_value(column: Column) -> float | None:
    """A value of a date or number column that about the usual share of its rows come after."""
    values = column.data[:: len(column.data) // 100_000 + 1]
    values = values[~np.isnan(values)]
    return float(np.quantile(values, 1 - HoldShare().share, method="lower")) if len(values) else None
