"""Some of a table's rows: sorted or copied."""

from collections.abc import Sequence

import numpy as np

from engine.data.table import BLANK, Column, Rows, Table
from engine.errors import UserError
from engine.export.sheet import clipboard_text

MOST_COPIED = 2_000_000  # cells


def sorted_rows(column: Column, rows: Rows, descending: bool) -> Rows:
    """Blanks come last either way, as in a spreadsheet."""
    values = column.data[rows]
    if column.is_category:
        values = np.where(values == BLANK, np.nan, values)
    return rows[np.argsort(-values if descending else values, kind="stable")]


def as_clipboard_text(table: Table, rows: Rows, names: Sequence[str]) -> str:
    """The user's own cells under their headings, as a spreadsheet pastes them."""
    if len(rows) * len(names) > MOST_COPIED:
        raise UserError(
            f"That is over {MOST_COPIED:,} cells, too many to copy. Select fewer, or export them."
        )
    return clipboard_text(table.cells.select(names).take(rows))
