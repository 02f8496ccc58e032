"""Text with a separator between its cells."""

import csv
import io
import locale
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chardet
import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from engine.data.formats.limits import check_size, long_row
from engine.data.formats.waiting import awaited
from engine.data.grid import Grid, Source, grid_of, passing
from engine.data.recipe import Recipe
from engine.errors import UserError
from engine.progress import Progress, part

UTFS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
CODE_PAGE = locale.getencoding() if sys.platform == "win32" else "cp1252"
BLOCK = 1 << 20
SNIFFED = 1 << 14
NOT_TEXT = "It is not a table, or it is damaged. Save it again as CSV or as an Excel workbook."


def read_delimited(content: Path | bytes, recipe: Recipe, progress: Progress, usual: Recipe) -> Grid:
    """`usual` holds the choices made for an earlier file, which count where this one is ambiguous."""
    lines = _line_count(content, part(progress, 0, 0.1))
    data = content if isinstance(content, bytes) else content.read_bytes()
    encoding = recipe.encoding or _encoding(data, usual.encoding or CODE_PAGE)
    is_guess = not recipe.encoding and not encoding.startswith("utf")
    try:
        head = data[:BLOCK].decode(encoding, "ignore").lstrip("\ufeff")
    except LookupError:
        raise UserError(f"“{encoding}” is not the name of an encoding. Try utf-8 or cp1252.") from None
    # A copy that broke off ends in zeros, and the parser would take them for a blank row.
    if "\0" in head or (b"\0" not in data[:BLOCK] and b"\0" in data):
        raise UserError(NOT_TEXT)
    words, seconds = _doubtful_words(data) if is_guess else (), len(data) / 3e8
    del data
    if re.match(r'\s*(<[?!]|<(html|table)\b|\{\s*"|\[\s*[\[{]|\{\\rtf)', head, re.IGNORECASE):
        raise UserError(
            "It holds a web page, XML or JSON, not a table. Save it as CSV or as an Excel workbook."
        )

    dialect = _dialect(head, recipe.separator or _separator(head) or usual.separator or ",")
    csv.field_size_limit(2**31 - 1)
    widths = [len(row) for row in csv.reader(io.StringIO(head, newline=""), **dialect)]
    width = Counter(filter(None, reversed(widths))).most_common(1)[0][0] if any(widths) else 1
    check_size(lines - 1, width)
    check_size(lines // 2, max(widths, default=0))

    def parse() -> list[Any]:
        frame = pd.read_csv(
            io.BytesIO(content) if isinstance(content, bytes) else content,
            header=None,
            names=range(max(widths, default=0) + 1),  # one to spare, for a stray separator at a row's end
            dtype=pd.ArrowDtype(pa.string()),
            na_filter=False,
            skip_blank_lines=False,
            compression=None,
            encoding=encoding,
            encoding_errors="replace" if is_guess else "strict",
            **dialect,
        )
        return [pa.array(cells) for _, cells in frame.items()]

    try:
        columns = awaited(parse, part(progress, 0.25, 0.8), seconds)
    except UnicodeError:
        raise UserError(f"Its text is not in the {encoding} encoding. Choose another encoding.") from None
    except pd.errors.ParserError as error:
        raise UserError(_parser_trouble(str(error))) from None
    source = Source(
        separator=dialect["delimiter"],
        encoding=encoding,
        doubtful_words=words,
        width=width,
        short_first_row=widths[:1] == [width - 1],
    )
    grid = grid_of(columns, source)
    if lines > len(grid):
        notes = tuple(_folded_rows(grid, dialect["delimiter"], width))
        grid = Grid(grid.columns, replace(source, notes=notes[:3]))
    return grid


def _line_count(content: Path | bytes, progress: Progress) -> int:
    """Stops at the limit, so that a file far past it is refused before it is loaded."""
    lines, end, last = 0, None, None
    with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file:
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        while block := file.read(BLOCK):
            end, last = end or ord("\n" if b"\n" in block else "\r"), block[-1]
            lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == end))
            check_size(lines - 1, 1)
            progress(file.tell() / size)
    return lines + (last != end)


def _encoding(data: bytes, code_page: str) -> str:
    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=["ascii", *UTFS, code_page], no_match_encoding=code_page
    )["encoding"]
    if found is None:
        raise UserError(NOT_TEXT)
    return "utf-8" if found == "ascii" else found.lower()


def _doubtful_words(data: bytes) -> tuple[bytes, ...]:
    """The first few words that another encoding would spell differently."""
    start = max(int((np.frombuffer(data, np.uint8) > 127).argmax()) - 12, 0)
    words = re.findall(rb"[A-Za-z]{0,12}[\x80-\xff][A-Za-z\x80-\xff]*", data[start : start + BLOCK])
    return tuple(word[:24] for word in dict.fromkeys(words))[:3]


def _separator(head: str) -> str | None:
    # One name above numbers such as 1,5 is one column: to the sniffer, its decimal commas are separators.
    if re.fullmatch(r"[^,;\t|\n]*\n(-?[\d.]++(,\d++)?\s*+)++", head[:SNIFFED].rstrip(",.-")):
        return ";"
    dialect = clevercsv.Sniffer().sniff(head[:SNIFFED], delimiters=[",", ";", "\t", "|"])
    return str(dialect.delimiter) if dialect and dialect.delimiter else None


def _dialect(head: str, separator: str) -> dict[str, Any]:
    """Spaces after a separator are part of the user's cells, unless they stand before a quote."""
    return {"delimiter": separator, "skipinitialspace": separator == " " or f'{separator} "' in head}


def _stray_quote(row: int) -> str:
    return (
        f"A quotation mark in row {row:,} is not closed, so later rows run together. Remove it or close it."
    )


def _parser_trouble(message: str) -> str:
    if found := re.search(r"EOF inside string starting at row (\d+)", message):
        return _stray_quote(int(found[1]) + 1)
    if found := re.search(r"fields in line (\d+)", message):
        return long_row(int(found[1]))
    if "out of memory" in message:
        raise MemoryError
    return NOT_TEXT


def _folded_rows(grid: Grid, separator: str, width: int) -> Iterator[str]:
    """Two stray quotes make one cell of the rows between them: the rest of a row, then whole rows.
    Where so few separators are involved that the cell could be an address, there is only a note."""

    def is_folded(counts: list[int], index: int) -> bool:
        has_whole_rows = all(count >= width - 1 for count in counts[1:-1])
        return counts[0] == width - 1 - index and has_whole_rows and sum(counts) >= width - 1

    for index, column in enumerate(grid.columns[:width] if width > 1 else ()):
        rows = np.flatnonzero(passing(column, lambda texts: pc.match_substring_regex(texts, r"[\r\n]")))
        # Where line breaks are common, they are meant.
        for row in rows.tolist() if len(rows) <= max(3, len(column) // 100) else ():
            counts = [line.count(separator) for line in re.split(r"[\r\n]+", column[row].as_py())]
            if is_folded(counts, index):
                if len(counts) > 2 or width > 3:
                    raise UserError(_stray_quote(row + 1))
                yield f"A cell in row {row + 1:,} has two lines. If they are rows, remove the quotes."
