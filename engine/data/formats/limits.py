"""How large a table, and how long a row, may be."""

from engine.errors import UserError

MAX_ROWS = 20_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 250_000_000
FAR_CELL = (
    "The sheet is too large, or has a stray cell far from the table. In Excel, press Ctrl+End to find "
    "its last cell and delete the empty rows and columns before it, or save the table as CSV."
)


def check_size(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise UserError(f"It has more than {limit:,} {what}, which is the limit. Open a part of it.")


def long_row(row: int) -> str:
    return (
        f"Row {row:,} has more cells than the header, so its values may be in the wrong columns. "
        "A cell that holds the separator needs quotes around it."
    )
