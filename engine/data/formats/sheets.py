"""A worksheet's cells as text. Runs in a child process, since one far cell can abort the library."""

import sys
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from engine.data.formats.limits import FAR_CELL, check_size
from engine.errors import UserError

MEMORY = 3_500_000_000
END_OF_CELL = "\0"  # no workbook can hold it
HAND_MADE = 300_000  # cells; finding merged ones means reading the sheet again
BATCH = 100_000  # cells
DAMAGED = "It is damaged, or it is not a workbook. Save it again from Excel."


def sheet_messages(path: str, wanted: str | None, usual: str | None) -> Iterator[Any]:
    """What the sheet is, then batches of joined columns, then None."""
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY if hard < 0 else min(MEMORY, hard), hard))
    try:
        yield from _sheet(path, wanted, usual)
    except (UserError, PermissionError, MemoryError):
        raise
    except PasswordError:
        raise UserError("It is protected by a password. Remove that in Excel and save it again.") from None
    except BaseException as error:  # the library's panics are no Exception
        raise UserError(FAR_CELL if "limit exceeded" in str(error) else DAMAGED) from None
    yield None


def _opened(path: str) -> CalamineWorkbook:
    """Given a name, the library trusts its extension; but only then does it say why a file won't open."""
    try:
        with Path(path).open("rb") as file:
            return CalamineWorkbook.from_filelike(file)
    except CalamineError:
        return CalamineWorkbook.from_path(path)


def _sheet(path: str, wanted: str | None, usual: str | None) -> Iterator[Any]:
    book = _opened(path)
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if wanted is None:
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        sheet = _first_with_data(book, sorted(visible, key=lambda name: name != usual))
    else:
        same = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
        if not same:
            raise UserError(f"It has no sheet “{wanted}”. Its sheets are: {', '.join(names)}.")
        sheet = book.get_sheet_by_name(same[0], load_merged_cells=False)
    if sheet.end is None:
        raise UserError(f"The sheet “{sheet.name}” is empty.")
    check_size(sheet.end[0] + 1, sheet.width)
    if sheet.width > 1000 and sheet.width > 10 * max(_filled(sheet)):
        raise UserError(FAR_CELL)
    rows, merged = sheet.iter_rows(preserve_errors=True), 0
    if sheet.height * sheet.width <= HAND_MADE:
        rows, merged = _unmerged(book, sheet.name, list(rows))
    yield sheet.name, names, merged
    while batch := list(islice(rows, BATCH // sheet.width + 1)):
        yield [_joined(column) for column in zip(*batch, strict=True)]


def _filled(sheet: Any) -> list[int]:
    return [len(row) - row.count("") for row in islice(sheet.iter_rows(), 200 + sheet.start[0])]


def _unmerged(book: CalamineWorkbook, name: str, rows: list[Any]) -> tuple[Iterator[Any], int]:
    """A cell merged downwards holds for each of its rows, unless it is in a heading: a row that also
    has cells merged sideways. Returns the rows, and how many cells were filled."""
    try:
        sheet: Any = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return iter(rows), 0
    ranges, filled = sheet.merged_cell_ranges, 0
    headings = {top for (top, left), (_, right) in ranges if right > left}
    for (top, left), (bottom, _) in ranges:
        place = left - sheet.start[1]
        if top not in headings and top < len(rows) and 0 <= place < sheet.width and rows[top][place] != "":
            for row in rows[top + 1 : bottom + 1]:
                row[place] = rows[top][place]
                filled += 1
    return iter(rows), filled


def _first_with_data(book: CalamineWorkbook, names: list[str]) -> Any:
    """A cover sheet or a page of notes gives way to a sheet with a table."""
    best = None
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start and sheet.height > 1:
            filled = _filled(sheet)
            if sum(count > 1 for count in filled) > max(1, sum(count == 1 for count in filled) // 2):
                return sheet
            if best is None or sheet.height > best.height:
                best = sheet
    if best is None:
        raise UserError("It has no data: its sheets are empty, or hold only one row.")
    return best


def _joined(cells: tuple[Any, ...]) -> str:
    """Numbers keep 15 significant digits, as Excel shows them."""
    kinds = set(map(type, cells))
    if kinds == {float}:
        return END_OF_CELL.join(["%.15g"] * len(cells)) % cells
    return END_OF_CELL.join(cells if kinds == {str} else map(_text, cells))


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, timedelta):
        return f"{cell / timedelta(hours=1):.15g} hours"
    return str(getattr(cell, "value", cell))  # an error has a value such as #N/A
