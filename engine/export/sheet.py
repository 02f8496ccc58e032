"""Rows of cells as a CSV file or a workbook, in which no text ever becomes a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import WriteOptions, write_csv

from engine.data.grid import Floats, Texts, matches, plain, single
from engine.data.table import Table
from engine.errors import UserError
from engine.export.atomic import writing
from engine.export.cell_kinds import FIGURES, days_in, is_text, numbers_in
from engine.progress import Progress, silent
from engine.threads import CORES, spread

KINDS = {".xlsx": "Excel workbook", ".csv": "CSV file"}
SHEET_ROWS, SHEET_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767
CELLS_AT_ONCE = 500_000
LEAST_ROWS_AT_ONCE = 2000  # with fewer, the work of starting on each column takes most of the time

HARMLESS = rf"^\s*[-+](\p{{Sc}}?{FIGURES} ?[%\p{{Sc}}]?)?\s*$"  # a signed amount, or a lone sign
FORMULA = r"^\s*[-+=@]"
SPECIAL = "[<>&\x00-\x08\x0b-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}_"

SHEET, EMPTY_CELL = "xl/worksheets/sheet1.xml", "<c/>"
STYLES = ({"bold": True, "bottom": 1}, {"num_format": "yyyy-mm-dd"}, {"num_format": "yyyy-mm-dd hh:mm:ss"})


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


def defused(texts: Texts) -> Texts:
    """With the apostrophe by which spreadsheets know text."""
    if not is_text(texts):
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


def _in_blocks(cells: pa.Table, encode: Callable[[int, list[Any]], Any], progress: Progress) -> Iterator[Any]:
    """`encode` gets a block's first row and its columns. Even a table without rows has one block."""
    step = max(CELLS_AT_ONCE // cells.num_columns, LEAST_ROWS_AT_ONCE)
    starts = range(0, max(cells.num_rows, 1), step)
    for first in range(0, len(starts), CORES):
        progress(first / len(starts))
        yield from spread(
            lambda start: encode(start, [*map(single, cells.slice(start, step).columns)]),
            starts[first : first + CORES],
            cells.num_rows,
        )


def _write_csv(cells: pa.Table, file: BinaryIO, progress: Progress) -> None:
    names = defused(pa.array(cells.column_names, pa.string())).to_pylist()

    def encode(start: int, columns: list[Any]) -> Any:
        sink = pa.BufferOutputStream()
        write_csv(pa.table([*map(defused, columns)], names), sink, WriteOptions(include_header=start == 0))
        return sink.getvalue()

    file.write("".encode("utf-8-sig"))  # without this mark, Excel garbles accents
    file.writelines(_in_blocks(cells, encode, progress))


def _write_workbook(cells: pa.Table, file: BinaryIO, progress: Progress, read_as: Table | None) -> None:
    """XlsxWriter makes the empty workbook. Arrow writes the rows into it, many times faster."""
    numbers, empty = numbers_in(cells, read_as), ZipFile(_empty_workbook(cells))
    before, styled, after = re.split("(?<=<sheetData>)|(?=</sheetData>)", empty.read(SHEET).decode())
    bold, day, moment = re.findall(r' s="\d+"', styled)
    heading = _text_cells(pa.array(cells.column_names, pa.string()), bold).to_pylist()

    def encode(start: int, columns: list[Any]) -> Any:
        parts = []
        for at, column in enumerate(map(plain, columns)):
            if not is_text(column):
                parts.append(
                    _number_cells(column.cast(pa.float64()).to_numpy(zero_copy_only=False), EMPTY_CELL)
                )
            elif at in numbers:
                values = numbers[at][start : start + len(column)]
                parts.append(_number_cells(values, _text_cells(pc.if_else(np.isnan(values), column, ""))))
            else:
                days = days_in(column := column.fill_null(""))
                parts.append(
                    _number_cells(days, _text_cells(column), moment if (days % 1 > 0).any() else day)
                )
        places = pa.array(np.arange(len(columns[0])) + start + 2).cast(pa.string())
        rows = _joined('<row r="', places, '">', *parts, "</row>")
        return pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "")[0].as_buffer()

    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in empty.namelist():
            if name != SHEET:
                book.writestr(name, empty.read(name))
        with book.open(
            SHEET, "w", force_zip64=cells.nbytes + 60 * cells.num_rows * cells.num_columns > 1e9
        ) as sheet:
            extent = re.findall('<autoFilter (ref="[^"]*")', after)[0]
            before = re.sub("<dimension [^>]*>", f"<dimension {extent}/>", before)
            sheet.write(f'{before}<row r="1">{"".join(heading)}</row>'.encode())
            sheet.writelines(_in_blocks(cells, encode, progress))
            sheet.write(after.encode())


def _empty_workbook(cells: pa.Table) -> io.BytesIO:
    """Its only cells show the styles of a heading, a day and a moment."""
    from xlsxwriter import Workbook

    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Rows")
        for at, style in enumerate(STYLES):
            sheet.write_blank(0, at, None, book.add_format(style))
        for at, (name, column) in enumerate(zip(cells.column_names, cells.slice(0, 50).columns, strict=True)):
            longest = max(map(len, map(str, column.to_pylist())), default=0) if is_text(column) else 8
            sheet.set_column(at, at, min(max(len(name) + 4, longest + 2), 50))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, cells.num_rows, cells.num_columns - 1)
    return content


def _joined(*parts: Any) -> Texts:
    return pc.binary_join_element_wise(*parts, "")


def _number_cells(values: Floats, otherwise: Any, style: str = "") -> Texts:
    is_number = np.isfinite(values)
    if not is_number.any() and not isinstance(otherwise, str):
        return otherwise
    return pc.if_else(
        is_number, _joined(f"<c{style}><v>", pa.array(values).cast(pa.string()), "</v></c>"), otherwise
    )


def _text_cells(texts: Texts, style: str = "") -> Texts:
    texts = texts.cast(pa.string()).fill_null("")
    if (pc.max(pc.utf8_length(texts)).as_py() or 0) > LONGEST_CELL:
        raise UserError(
            f"A cell is longer than the {LONGEST_CELL:,} characters that Excel allows. Save the rows as CSV."
        )
    if (special := matches(texts, SPECIAL)).any():
        escaped = (re.sub(SPECIAL, _escape, text) for text in texts.filter(special).to_pylist())
        texts = pc.replace_with_mask(texts, special, pa.array(escaped, pa.string()))
    filled = _joined(f'<c{style} t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>")
    return pc.if_else(pc.equal(texts, ""), EMPTY_CELL, filled)


def _escape(found: re.Match[str]) -> str:
    """XML can't hold control characters, so Excel spells them _x0001_, and escapes such a spelling."""
    first, rest = ord(found[0][0]), found[0][1:]
    return f"&#{first};" if found[0] in "<>&\r" else f"_x{first:04X}_{rest}"
