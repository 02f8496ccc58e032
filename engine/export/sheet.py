"""Rows of cells as a CSV file or a workbook, in which no text ever becomes a formula."""

import csv
import io
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import WriteOptions, write_csv

from engine.data.columns import typed_columns
from engine.data.grid import Grid, Source, Texts, matches, plain, single, trimmed
from engine.data.origin import Origin
from engine.data.recipe import Choices, Recipe
from engine.data.table import Table
from engine.errors import UserError
from engine.export.atomic import writing
from engine.progress import Progress, silent
from engine.threads import CORES, spread

KINDS = {".xlsx": "Excel workbook", ".csv": "CSV file"}
SHEET_ROWS, SHEET_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767
CELLS_AT_ONCE = 500_000

FIGURES = r"((\d{1,3}([., '’\x{a0}\x{202f}]\d{3})+|\d+)([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?"
NUMBER = rf"^[-+]?{FIGURES}$"
HARMLESS = rf"^\s*[-+](\p{{Sc}}?{FIGURES} ?[%\p{{Sc}}]?)?\s*$"  # a signed amount, or a lone sign
FORMULA = r"^\s*[-+=@]"
WHOLE_NUMBER = r"^(0|-?[1-9]\d{0,14})?$"
ISO_DATE = r"^(19[1-9]|[2-9]\d\d)\d-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?$"


def check_fits(path: Path, rows: int, columns: int) -> None:
    if path.suffix.casefold() not in KINDS:
        raise UserError(f"“{path.name}” needs a name that ends in .xlsx or .csv.")
    for size, most, noun in ((rows, SHEET_ROWS - 1, "rows"), (columns, SHEET_COLUMNS, "columns")):
        if path.suffix.casefold() == ".xlsx" and size > most:
            raise UserError(
                f"An Excel sheet holds {most:,} {noun}, and there are {size:,}. Save them as CSV."
            )


def write_rows(
    cells: pa.Table, path: Path, progress: Progress = silent, read_as: Table | None = None
) -> None:
    """`read_as` is the table that the cells come from. It knows whether 1,234 is more than a thousand."""
    check_fits(path, cells.num_rows, cells.num_columns)
    with writing(path) as file:
        if path.suffix.casefold() == ".csv":
            _write_csv(cells, file, progress)
        else:
            _write_workbook(cells, file, progress, read_as)


def _is_text(column: Any) -> bool:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def defused(texts: Texts) -> Texts:
    """With the apostrophe by which spreadsheets know text."""
    if not _is_text(texts):
        return texts
    if pa.types.is_dictionary(texts.type) and len(texts.dictionary) < len(texts):
        return defused(texts.dictionary).take(texts.indices)
    texts = plain(texts).fill_null("")
    risky = matches(texts, FORMULA).copy()
    if risky.any():
        risky[risky] = ~matches(texts.filter(risky), HARMLESS)
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts) if risky.any() else texts


def clipboard_text(cells: pa.Table) -> str:
    """The cells under their headings, as a spreadsheet pastes them."""
    text = io.StringIO()
    writer = csv.writer(text, "excel-tab", lineterminator="\n")
    writer.writerow(defused(pa.array(cells.column_names)).to_pylist())
    writer.writerows(zip(*(defused(single(column)).to_pylist() for column in cells.columns), strict=True))
    return text.getvalue()


def _write_csv(cells: pa.Table, file: BinaryIO, progress: Progress) -> None:
    names = defused(pa.array(cells.column_names, pa.string())).to_pylist()
    step = CELLS_AT_ONCE // cells.num_columns

    def encoded(start: int) -> Any:
        block, sink = cells.slice(start, step), pa.BufferOutputStream()
        columns = [defused(single(column)) for column in block.columns]
        write_csv(pa.table(columns, names=names), sink, WriteOptions(include_header=start == 0))
        return sink.getvalue()

    file.write("".encode("utf-8-sig"))  # without this mark, Excel garbles accents
    starts = range(0, max(cells.num_rows, 1), step)
    for first in range(0, len(starts), CORES):
        progress(first / len(starts))
        file.writelines(spread(encoded, starts[first : first + CORES], cells.num_rows))


def _numbers(cells: pa.Table, read_as: Table | None) -> dict[int, Any]:
    """For the text columns that hold numbers, each cell's value, or NaN where it is to stay as typed."""
    texts = {at: plain(single(each)).fill_null("") for at, each in enumerate(cells.columns) if _is_text(each)}
    if not texts or not cells.num_rows:
        return {}
    names, recipe, source = tuple(map(str, texts)), Recipe(), Source()
    if read_as is not None:
        known = {column.name: column.field for column in read_as.columns}
        marks = {str(at): known[name].decimal for at, name in enumerate(cells.column_names) if name in known}
        choices = {name: Choices(decimal=mark) for name, mark in marks.items() if mark}
        recipe = Recipe(decimal=read_as.recipe.decimal, columns=choices)
        source = Source(separator=read_as.raw.grid.source.separator)
    rows = np.arange(cells.num_rows, dtype=np.int32)
    origin = Origin(Grid(tuple(texts.values()), source), names, tuple(range(len(names))), rows, (), {})
    columns, _ = typed_columns(origin, {name: at for at, name in enumerate(names)}, recipe, {}, silent)
    found = {}
    for (at, own), column in zip(texts.items(), columns, strict=True):
        if column.field.kind == "number":
            found[at] = np.where(matches(trimmed(own), NUMBER), column.data, np.nan)
        elif matches(own, WHOLE_NUMBER).all():
            found[at] = pc.if_else(pc.equal(own, ""), "nan", own).cast(pa.float64()).to_numpy()
    return found


def _values(column: Any, numbers: Any) -> list[Any]:
    values: list[Any] = column.to_pylist()
    if numbers is not None:
        pairs = zip(numbers.tolist(), values, strict=True)
        return [number if number == number else text for number, text in pairs]
    if _is_text(column):
        for row in np.flatnonzero(matches(column.fill_null(""), ISO_DATE)):
            with suppress(ValueError):  # no such day, so it stays text
                values[row] = datetime.fromisoformat(values[row])
    return values


def _write_workbook(cells: pa.Table, file: BinaryIO, progress: Progress, read_as: Table | None) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    numbers, step = _numbers(cells, read_as), max(1, CELLS_AT_ONCE // 20 // cells.num_columns)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = _headed_sheet(book, cells)
        day, moment = (book.add_format({"num_format": f"yyyy-mm-dd{time}"}) for time in ("", " hh:mm:ss"))
        for start in range(0, cells.num_rows, step):
            progress(0.9 * start / cells.num_rows)
            columns = [
                _values(plain(single(each)), numbers[at][start : start + step] if at in numbers else None)
                for at, each in enumerate(cells.slice(start, step).columns)
            ]
            for row, values in enumerate(zip(*columns, strict=True), start + 1):
                for at, value in enumerate(values):
                    if isinstance(value, float | int):
                        sheet.write_number(row, at, value)
                    elif isinstance(value, datetime):
                        has_time = value.hour or value.minute or value.second
                        sheet.write_datetime(row, at, value, moment if has_time else day)
                    elif value:
                        _write_text(sheet, row, at, value)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if len(text) > LONGEST_CELL:
        raise UserError(
            f"A cell in row {row:,} is longer than the {LONGEST_CELL:,} characters that Excel allows. "
            "Save the rows as CSV."
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text, style)


def _headed_sheet(book: Any, cells: pa.Table) -> Any:
    sheet, bold = book.add_worksheet("Rows"), book.add_format({"bold": True, "bottom": 1})
    for at, (name, column) in enumerate(zip(cells.column_names, cells.slice(0, 50).columns, strict=True)):
        longest = max(map(len, map(str, column.to_pylist())), default=0) if _is_text(column) else 8
        sheet.set_column(at, at, min(max(len(name) + 4, longest + 2), 50))
        _write_text(sheet, 0, at, name, bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, cells.num_rows, cells.num_columns - 1)
    return sheet
