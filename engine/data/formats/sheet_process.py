"""The process that reads a workbook: one far cell can abort the library, and must not end the app."""

import os
import sys
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.data.formats.limits import check_size
from engine.errors import UserError

MEMORY = 3_500_000_000
BATCH = 100_000  # cells
END_OF_CELL = "\0"  # no workbook can hold it
DAMAGED = "It is damaged, or it is not a workbook. Save it again from Excel."
FAR_CELL = (
    "The sheet is too large, or has a stray cell far from the table. In Excel, press Ctrl+End to find "
    "its last cell and delete the empty rows and columns before it, or save the table as CSV."
)


def send_sheet(pipe: Any, path: Path, wanted: str | None, usual: str | None) -> None:
    """Send the sheet's name with all the names, then batches of joined columns, then None; or a UserError."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # an abort is reported by the parent, in plain words
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY if hard < 0 else min(MEMORY, hard), hard))
    try:
        for message in _messages(path, wanted, usual):
            pipe.send(message)
        pipe.send(None)
    except UserError as error:
        pipe.send(error)
    except PasswordError:
        pipe.send(UserError("It is protected by a password. Remove that in Excel and save it again."))
    except MemoryError:
        pipe.send(UserError(FAR_CELL))
    except BaseException as error:  # the library's panics are no Exception
        pipe.send(UserError(FAR_CELL if "limit exceeded" in str(error) else DAMAGED))


def _opened(path: Path) -> CalamineWorkbook:
    """Given a name, the library trusts its extension; but only then does it say why a file won't open."""
    try:
        with path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)
    except CalamineError:
        return CalamineWorkbook.from_path(path)


def _messages(path: Path, wanted: str | None, usual: str | None) -> Iterator[Any]:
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
    height = sheet.end[0] + 1
    check_size(height, sheet.width)
    yield sheet.name, names, height
    rows = sheet.iter_rows(preserve_errors=True)
    while batch := list(islice(rows, BATCH // sheet.width + 1)):
        yield [_joined(column) for column in zip(*batch, strict=True)]


def _first_with_data(book: CalamineWorkbook, names: list[str]) -> Any:
    """A cover sheet or a page of notes gives way to a sheet with a table."""
    best = None
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start and sheet.height > 1:
            filled = [len(row) - row.count("") for row in islice(sheet.iter_rows(), 1000 + sheet.start[0])]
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
