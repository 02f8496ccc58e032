"""Columns that would win by memorising the rows."""

import re

import numpy as np

from engine.data.table import BLANK, Column, Rows
from engine.splits.kernels import Ints

IDENTIFIER = "looks like an identifier"
TOO_MANY_VALUES = "has too many values for these rows"
FEWEST_ROWS = 8
MOST_BLANKS = 0.1
MOST_VALUES, ROWS_FOR_EACH = 20, 10
ID_NAME = re.compile(
    r"(^|\W)(id|ids|no|nr|num|number|key|ref|code)\W*$|^id\W|#$|^(index|row|case|record|serial)$"
    r"|^(account|case|client|customer|employee|loan|member|order|passenger|patient|row|student|subject|user)id$"
)


def is_identifier(column: Column, rows: Rows, table_rows: int) -> bool:
    """Judged on `rows` alone, so a count from 0 or 1 may have gaps where others were held back."""
    if column.field.kind == "date":
        return False
    if column.is_category and len(column.field.values) < len(rows) * (1 - MOST_BLANKS):
        return False
    if not (_could_be_identifier(column, rows[:1000]) and _could_be_identifier(column, rows)):
        return False
    values = _values(column, rows)
    if len(values) < max(FEWEST_ROWS, len(rows) * (1 - MOST_BLANKS)):
        return False
    if column.is_category:
        return True
    counts_up = values.min() >= 0 and values.max() < table_rows + min(values.min(), 1)
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", column.name).casefold()
    return bool(counts_up or ID_NAME.search(words))


def _values(column: Column, rows: Rows) -> Ints:
    values = column.data[rows]
    return np.asarray(values[values != BLANK if column.is_category else ~np.isnan(values)])


def _could_be_identifier(column: Column, rows: Rows) -> bool:
    values = _values(column, rows)
    return not (values != np.floor(values)).any() and bool(np.diff(np.sort(values)).all())


def too_many_values(values: Ints, rows: Ints, has_too_many_overall: bool = False) -> Ints:
    """For each node, from how many values of a category it holds in how many rows.

    A column such as a ticket number doesn't turn useful in a node that is too small to hold 20 of them.
    """
    return (values > (1 if has_too_many_overall else MOST_VALUES)) & (rows < ROWS_FOR_EACH * values)


def has_too_many_values(column: Column, rows: Rows) -> bool:
    if len(rows) >= ROWS_FOR_EACH * (len(column.field.values) + 1):
        return False
    return bool(too_many_values(np.array(len(np.unique(column.data[rows]))), np.array(len(rows))))
