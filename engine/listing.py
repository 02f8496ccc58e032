"""Some of a table's rows: sorted, copied or saved."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.data.table import BLANK, Column, Rows, Table
from engine.errors import UserError
from engine.progress import Progress

MOST_COPIED = 2_000_000  # cells


def sorted_rows(column: Column, rows: Rows, descending: bool) -> Rows:
    """Blanks come last either way, as in a spreadsheet."""
    values = column.data[rows]
    if column.is_category:
        values = np.where(values == BLANK, np.nan, values)
    return rows[np.argsort(-values if descending else values, kind="stable")]


def as_clipboard_text(table: Table, rows: Rows, names: Sequence[str]) -> str:
    """The user's own cells under their headings, as a spreadsheet pastes them."""
    import pyarrow as pa

    from engine.export.sheet import defused

    if len(rows) * len(names) > MOST_COPIED:
        raise UserError(
            f"That is over {MOST_COPIED:,} cells, too many to copy. Select fewer, or export them."
        )
    columns = table.cells.select(names).take(rows).columns
    text = io.StringIO()
    writer = csv.writer(text, "excel-tab", lineterminator="\n")
    writer.writerow(defused(pa.array(names)).to_pylist())
    writer.writerows(zip(*(defused(column.combine_chunks()).to_pylist() for column in columns), strict=True))
    return text.getvalue()


def write(table: Table, rows: Rows, path: Path, progress: Progress) -> None:
    from engine.export.sheet import write_rows

    write_rows(table.cells.take(rows), path, progress, read_as=table)
