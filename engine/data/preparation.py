"""Keeps the rows that meet the user's conditions."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from engine.data.recipe import RowFilter
from engine.data.table import BLANK, Column, match
from engine.data.typed import typed_value
from engine.errors import UserError
from engine.wording import listed

COMPARISONS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}


def filter_text(condition: RowFilter) -> str:
    return f"{condition.column} {condition.test} {listed(condition.values, 'or')}".strip()


def passes(column: Column, condition: RowFilter) -> NDArray[np.bool_]:
    """Which rows meet a condition. A blank meets only `is missing` and `is not`."""
    if condition.test in ("is missing", "is not missing"):
        return np.asarray(column.blanks() == (condition.test == "is missing"))
    if not condition.values:
        raise UserError(f"The condition on “{column.name}” needs a value.")
    if condition.test in ("is", "is not"):
        wanted = [_position(column, text) for text in condition.values]
        return np.isin(
            column.data, [each for each in wanted if each is not None], invert=condition.test != "is"
        )
    if column.is_category and not column.field.ordered:
        raise UserError(f"“{column.name}” holds categories with no order, so use “is” or “is not”.")
    if (limit := _position(column, condition.values[0])) is None:
        raise UserError(f"“{column.name}” has no value “{condition.values[0]}”.")
    return np.asarray(COMPARISONS[condition.test](column.data, limit) & ~column.blanks())


def _position(column: Column, text: str) -> float | None:
    """What the column's data holds for a typed value."""
    if not column.is_category:
        return typed_value(column.field, text)
    names = {label: value for value, label in column.field.value_labels.items()}
    value = match(text, column.codes) or names.get(match(text, names) or "")
    return column.codes.get(value or "")


def kept(columns: Sequence[Column], keep: NDArray[Any]) -> list[Column]:
    """The columns with only some rows, and without the categories that only other rows had."""
    return [_without_unused(Column(column.field, column.data[keep])) for column in columns]


def _without_unused(column: Column) -> Column:
    if not column.is_category:
        return column
    field = column.field
    used = column.overview.counts > 0
    if used.all():
        return column
    values = tuple(value for value, is_used in zip(field.values, used.tolist(), strict=True) if is_used)
    spellings = {value: field.spellings[value] for value in values if value in field.spellings}
    codes = np.append(np.cumsum(used) - 1, BLANK).astype(np.int32)
    return Column(replace(field, values=values, spellings=spellings), codes[column.data])
