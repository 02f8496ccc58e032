"""Text with a separator between its cells."""

import csv
import io
import locale
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from engine.data.formats.detection import encoding_of
from engine.data.formats.limits import check_size, long_row
from engine.data.formats.waiting import awaited, called_apart
from engine.data.grid import Grid, Source, Texts, grid_of, passing
from engine.data.recipe import Recipe
from engine.errors import UserError
from engine.progress import Progress, part

CODE_PAGE = locale.getencoding() if sys.platform == "win32" else "cp1252"
BLOCK = 1 << 20
SNIFFED = 1 << 14
SPEED = 3e8  # bytes a second, for detecting the encoding and for parsing alike
NOT_TEXT = "It is not a table, or it is damaged. Save it again as CSV or as an Excel workbook."


class _Outline(NamedTuple):
    """What one pass over the bytes shows, whatever their encoding."""

    size: int
    lines: int
    start: bytes
    accented: bytes  # a block from just before the first byte that is not ASCII
    has_late_zeros: bool  # a copy that broke off ends in zeros, which the parser would take for a blank row


def read_delimited(content: Path | str, recipe: Recipe, progress: Progress, usual: Recipe) -> Grid:
    """A file, or pasted text. `usual` holds the choices made for an earlier file, which count where this
    one is ambiguous."""
    with _bytes(content) as file:
        outline = _outline(file, part(progress, 0, 0.1))
    stated = recipe.encoding if isinstance(content, Path) else "utf-8"
    encoding = stated or _encoding(Path(content), usual.encoding or CODE_PAGE, part(progress, 0.1, 0.3))
    is_guess = not stated and not encoding.startswith("utf")
    head = _head(outline, encoding)
    dialect = _dialect(head, recipe.separator or _separator(head) or usual.separator or ",")
    csv.field_size_limit(2**31 - 1)
    widths = [len(row) for row in csv.reader(io.StringIO(head, newline=""), **dialect)]
    width = Counter(filter(None, reversed(widths))).most_common(1)[0][0] if any(widths) else 1
    widest = max(widths, default=0)
    check_size(outline.lines - 1, width)
    check_size(outline.lines // 2, widest)

    options = dialect | {"encoding": encoding, "encoding_errors": "replace" if is_guess else "strict"}
    columns = awaited(
        lambda: _columns(content, widest, options), part(progress, 0.3, 0.8), outline.size / SPEED
    )
    source = Source(
        separator=dialect["delimiter"],
        encoding=encoding,
        doubtful_words=_doubtful_words(outline.accented) if is_guess else (),
        width=width,
        short_first_row=widths[:1] == [width - 1],
    )
    grid = grid_of(columns, source, part(progress, 0.8, 1))
    if outline.lines > len(grid):
        notes = tuple(_folded_rows(grid, dialect["delimiter"], width))
        grid = Grid(grid.columns, replace(source, notes=notes[:3]))
    return grid


def _bytes(content: Path | str) -> BinaryIO:
    return content.open("rb") if isinstance(content, Path) else io.BytesIO(content.encode(errors="replace"))


def _outline(file: BinaryIO, progress: Progress) -> _Outline:
    """Stops at the limit, so that a file far past it is refused before it is loaded."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    start = block = file.read(BLOCK)
    end = ord("\n" if b"\n" in start else "\r")
    lines, last, accent, has_zeros = 0, end, size, False
    while block:
        codes, last = np.frombuffer(block, np.uint8), block[-1]
        lines += int(np.count_nonzero(codes == end))
        check_size(lines - 1, 1)
        has_zeros = has_zeros or b"\0" in block
        if accent == size and not block.isascii():
            accent = file.tell() - len(block) + int((codes > 127).argmax())
        progress(file.tell() / size)
        block = file.read(BLOCK)
    file.seek(max(accent - 12, 0))
    return _Outline(size, lines + (last != end), start, file.read(BLOCK), has_zeros and b"\0" not in start)


def _encoding(path: Path, code_page: str, progress: Progress) -> str:
    found = called_apart(encoding_of, (str(path), code_page), progress, path.stat().st_size / SPEED)
    if found is None:
        raise UserError(NOT_TEXT)
    return found


def _head(outline: _Outline, encoding: str) -> str:
    """The start of the text, if that could be a table."""
    try:
        head = outline.start.decode(encoding, "ignore").lstrip("\ufeff")
    except LookupError:
        raise UserError(f"“{encoding}” is not the name of an encoding. Try utf-8 or cp1252.") from None
    if "\0" in head or outline.has_late_zeros:
        raise UserError(NOT_TEXT)
    if re.match(r'\s*(<[?!]|<(html|table)\b|\{\s*"|\[\s*[\[{]|\{\\rtf)', head, re.IGNORECASE):
        raise UserError(
            "It holds a web page, XML or JSON, not a table. Save it as CSV or as an Excel workbook."
        )
    return head


def _columns(content: Path | str, widest: int, options: dict[str, Any]) -> list[Texts]:
    try:
        frame = pd.read_csv(
            content if isinstance(content, Path) else _bytes(content),  # given a path, it uses every core
            header=None,
            names=range(widest + 1),  # one to spare, for a stray separator at a row's end
            dtype=pd.ArrowDtype(pa.string()),
            na_filter=False,
            skip_blank_lines=False,
            compression=None,
            **options,
        )
    except UnicodeError:
        encoding = options["encoding"]
        raise UserError(f"Its text is not in the {encoding} encoding. Choose another encoding.") from None
    except pd.errors.ParserError as error:
        raise UserError(_parser_trouble(str(error))) from None
    return [pa.array(cells) for _, cells in frame.items()]


def _doubtful_words(text: bytes) -> tuple[bytes, ...]:
    """The first few words that another encoding would spell differently."""
    pattern = re.compile(rb"[A-Za-z]{0,12}[\x80-\xff][A-Za-z\x80-\xff]*")
    words = (word for line in text.splitlines() if not line.isascii() for word in pattern.findall(line))
    return tuple(word[:24] for word in dict.fromkeys(words))[:3]


def _separator(head: str) -> str | None:
    import clevercsv  # slow to load, and not needed where the separator is known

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
