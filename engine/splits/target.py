"""What is predicted: the target's classes or amounts, and the rows' weights."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.data.field import Field
from engine.data.table import BLANK, Column, Rows, Table
from engine.errors import UserError
from engine.splits.kernels import Floats, Outcomes
from engine.wording import exact

MOST_CLASSES = 100
MOST_WHOLE_CLASSES = 10
LARGEST_AMOUNT = 1e100  # squares and their sums must stay finite
EMPTY = np.empty(0)


class Labelled(NamedTuple):
    """A table's outcomes, and the rows that count: those with a target and some weight."""

    outcomes: Outcomes
    rows: Rows
    without_target: int
    without_weight: int


def as_target(column: Column) -> Column:
    """The column as classes, or as it is if it calls for a regression tree."""
    field = column.field
    if field.kind == "date":
        raise UserError(f"“{field.title}” holds dates, which a tree can't predict. Choose another column.")
    if not column.is_category:
        column = _whole_numbers_as_classes(column)
    if column.is_category:
        column = _without_absent_classes(column)
        distinct = len(column.field.values)
    else:
        distinct = len(np.unique([np.fmin.reduce(column.data), np.fmax.reduce(column.data)]))
        if np.fmax.reduce(np.abs(column.data)) > LARGEST_AMOUNT:
            raise UserError(f"The numbers in “{field.title}” are too large to predict. Use a larger unit.")
    if distinct < 2:
        held = "only one value" if distinct else "no values"
        raise UserError(f"“{field.title}” has {held}, so there is nothing to predict. Choose another column.")
    if column.is_category and distinct > MOST_CLASSES:
        raise UserError(
            f"“{field.title}” has {distinct:,} different values, and a tree can tell at most "
            f"{MOST_CLASSES} classes apart. Merge some of them, or choose another column."
        )
    return column


def _whole_numbers_as_classes(column: Column) -> Column:
    if column.field.declared or len(np.unique(column.data[:1000])) > MOST_WHOLE_CLASSES + 1:
        return column
    blanks = column.blanks()
    values = np.unique(column.data[~blanks])
    if len(values) > MOST_WHOLE_CLASSES or (values % 1).any():
        return column
    codes = np.where(blanks, BLANK, np.searchsorted(values, column.data)).astype(np.int32)
    return Column(replace(column.field, kind="category", values=tuple(map(exact, values))), codes)


def _without_absent_classes(column: Column) -> Column:
    present = column.overview.counts > 0
    if present.all():
        return column
    values = tuple(value for value, held in zip(column.field.values, present, strict=True) if held)
    return Column(replace(column.field, values=values), class_codes(column, values))


def class_codes(column: Column, classes: tuple[str, ...]) -> Rows:
    """Each row's place in `classes`; BLANK for a blank or any other value."""
    places = {value: place for place, value in enumerate(classes)}
    return np.array([*(places.get(value, BLANK) for value in column.field.values), BLANK], np.int32)[
        column.data
    ]


def labelled(table: Table, column: Column, target: Field, weight: str | None) -> Labelled:
    """`column` holds the target's values in `table`. A class that `target` lacks counts as a blank."""
    if target.kind == "category":
        codes = column.data if column.field.values == target.values else class_codes(column, target.values)
        known, classes, amounts = codes != BLANK, codes.astype(np.uint8), EMPTY
    else:
        known, classes, amounts = ~column.blanks(), np.zeros(len(table), np.uint8), column.data.copy()
    weights = _weights(table[weight], known) if weight else EMPTY
    rows = np.flatnonzero(known & (weights > 0) if weight else known).astype(np.int32)
    with_target = int(np.count_nonzero(known))
    return Labelled(
        Outcomes(classes, weights, amounts), rows, len(table) - with_target, with_target - len(rows)
    )


def _weights(column: Column, needed: np.typing.NDArray[np.bool_]) -> Floats:
    title = column.field.title
    if column.is_category and set(column.field.values) <= {"0", "1"}:
        weights = np.array([*map(float, column.field.values), np.nan])[column.data]
    elif column.field.kind == "number":
        weights = column.data.copy()
    else:
        raise UserError(f"The weights in “{title}” must be numbers. Choose another column.")
    for row in np.flatnonzero(needed & ~((weights >= 0) & (weights <= LARGEST_AMOUNT)))[:1]:
        fault = "missing" if np.isnan(weights[row]) else "negative" if weights[row] < 0 else "too large"
        raise UserError(
            f"The weight in row {row + 1} of the data (column “{title}”) is {fault}. "
            "Mend it, or use no weights."
        )
    return weights
