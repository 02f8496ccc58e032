"""Picks the rows of data from all the rows below a header."""

import numpy as np

from engine.data.footer import closing_rows, second_header
from engine.data.grid import Grid
from engine.data.header import Header, describes_columns
from engine.data.recipe import Recipe
from engine.data.remarks import Answer, Question, Remark
from engine.data.rows import Head, quoted_rows, rows_reading
from engine.data.table import Rows
from engine.data.totals import subtotals
from engine.wording import counted

LONGEST_REPORT = 100_000  # rows; a longer table comes from a database, with no subtotals or second table


def data_rows(
    grid: Grid,
    head: Head,
    header: Header,
    rows: Rows,
    skipped: dict[int, str],
    remarks: list[Remark],
    recipe: Recipe,
) -> Rows:
    """Without units, repeats of the header, a second table, totals and footnotes, which join `skipped`."""
    filled = rows

    def leave_out(found: dict[int, str]) -> Rows:
        skipped.update(found)
        return np.delete(rows, np.searchsorted(rows, list(found)))

    rows = leave_out(_header_like(grid, head, header, rows))
    is_report = len(rows) <= LONGEST_REPORT
    if is_report and header.rows and (start := second_header(grid, head, header.texts, rows, filled)):
        if not recipe.header_row:
            remarks.append(_which_table(int(head.rows[header.rows[0]]) + 1, int(rows[start]) + 1, recipe))
        rows = leave_out(dict.fromkeys(rows[start:].tolist(), "table"))
    doubted = rows[:0]
    if is_report:
        sums, doubted = subtotals(grid, head, rows)
        rows = leave_out(dict.fromkeys(sums.tolist(), "total"))
    repeats = [row for row, reason in skipped.items() if reason == "repeat"]
    rows = leave_out(
        closing_rows(grid, head, rows, sorted({*np.searchsorted(rows, repeats).tolist(), len(rows)}))
    )
    if kept := [row for row in doubted.tolist() if row not in skipped]:
        remarks.append(
            f"Kept {counted(len(kept), 'row')} with a label like a total's but no sums, "
            f"from row {kept[0] + 1:,}: {quoted_rows(grid, kept)}."
        )
    return rows


def _header_like(grid: Grid, head: Head, header: Header, rows: Rows) -> dict[int, str]:
    """Units, and repeats of the header."""
    if not header.rows:
        return {}
    found, below = {}, header.start
    while below < header.start + 2 and describes_columns(head, below):
        found[int(head.rows[below])] = "units"
        below += 1
    for row in range(header.rows[0], below):
        copies = rows_reading(grid, head.texts[row].tolist(), rows[below - header.start :])
        # In a table of one or two columns of words, a row may equal the header by chance.
        if head.typed.any() or head.counts[row] > 2 or not head.recurring(row).any():
            found |= dict.fromkeys(copies.tolist(), "repeat")
    return found


def _which_table(first: int, second: int, recipe: Recipe) -> Question:
    answers = (
        Answer("Use the first table", recipe.changed(header_row=first)),
        Answer("Use the second", recipe.changed(header_row=second)),
        Answer("They are one table", recipe.changed(keep_all_rows=True)),
    )
    return Question(f"Row {second:,} seems to start a second table, so only the first is read.", answers)
