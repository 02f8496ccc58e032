"""Finds the table among a file's rows and columns."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from engine.data.body import data_rows
from engine.data.formats.limits import long_row
from engine.data.grid import Grid, passing, picked, trimmed
from engine.data.header import (
    Header,
    could_be_either,
    distinct_names,
    find_header,
    header_at,
)
from engine.data.origin import Origin
from engine.data.recipe import SEPARATORS, Recipe
from engine.data.remarks import Answer, Question, Remark, quoted
from engine.data.rows import Head, quoted_rows, rows_reading
from engine.data.table import Rows
from engine.errors import UserError
from engine.wording import counted

NO_DATA = "It has no rows of data."
SKIPPED = {
    "title": "{} above the header",
    "units": "{} of units or descriptions under the header",
    "repeat": "{} repeating the header",
    "total": "{} of totals",
    "footnote": "{} of notes or headings",
    "table": "{} of a second table",
}


def lay_out(grid: Grid, recipe: Recipe, every_row: bool = False) -> tuple[Origin, list[Remark]]:
    """With `every_row`, nothing between the header and the last filled row is left out."""
    everything = np.arange(len(grid), dtype=np.int32)
    if grid.source.named:
        if len(grid) < 2:
            raise UserError(NO_DATA)
        texts = grid.block([0]).to_pylist()
        names = distinct_names(texts)
        origin = Origin(grid, tuple(names), tuple(range(len(names))), everything[1:], (0,), {})
        return origin, list(_renamed(texts, names))

    filled = np.delete(everything, rows_reading(grid, [""] * len(grid.columns), everything))
    if not len(filled):
        raise UserError("It is empty.")
    head, header, remarks = _header(grid, filled, recipe, every_row)
    top = int(np.searchsorted(filled, head.rows[0]))
    first = top + (header.rows[0] if header.rows else header.start)
    skipped = dict.fromkeys(filled[:first].tolist(), "title")
    header_rows = tuple(int(head.rows[row]) for row in header.rows)
    rows = filled[top + header.start :]
    if not len(rows):
        raise UserError(NO_DATA)
    if every_row:
        rows = everything[header_rows[-1] + 1 if header_rows else rows[0] : rows[-1] + 1]
    else:
        if not recipe.keep_all_rows:
            rows = data_rows(grid, head, header, rows, skipped, remarks, recipe)
        if not len(rows):
            raise UserError(NO_DATA)
        start, end = np.searchsorted(filled, rows[[0, -1]])
        if blank := int(rows[-1] - rows[0] - (end - start)):
            remarks.append(f"Left out {counted(blank, 'blank row')}.")

    texts = _under_row_names(grid, header, rows) if header.rows else header.texts
    places = [
        place for place, text in enumerate(texts) if text or _first_filled(grid, place, rows) is not None
    ]
    _refuse_long_rows(grid, texts, places, rows)
    texts = [texts[place] for place in places]
    remarks += _separator_question(grid, head, [*header_rows, *rows[:20]], recipe)
    names = distinct_names(texts)
    if header.rows:
        remarks += _renamed(texts, names)
    if gaps := places[-1] - places[0] + 1 - len(places):
        remarks.append(f"Left out {counted(gaps, 'empty column')}.")
    remarks[:0] = _skipped_notes(grid, skipped)
    return Origin(grid, tuple(names), tuple(places), rows, header_rows, skipped), remarks


def _header(grid: Grid, filled: Rows, recipe: Recipe, every_row: bool) -> tuple[Head, Header, list[Remark]]:
    size = min(max(60_000 // len(grid.columns), 30), 400)
    if recipe.header_row:
        rows = filled[filled >= recipe.header_row - 1]
        if not len(rows) or rows[0] != recipe.header_row - 1:
            raise UserError(f"Row {recipe.header_row} is empty, so it can't be the header.")
        head = Head(grid, rows[:size])
        return head, header_at(head, 0, False, not recipe.keep_all_rows), []
    head = Head(grid, filled[:size])
    row, start, in_doubt = find_header(head)
    number = int(head.rows[start]) + 1
    as_names = Answer(f"Row {number} holds the names", recipe.changed(header_row=number))
    as_data = Answer(f"Row {number} is data", recipe.changed(header_row=0))
    if row is None or recipe.header_row == 0:
        header = Header((), [""] * len(grid.columns), start)
        if recipe.header_row == 0:
            return head, header, []
        text = f"Row {number} looks like the data below it, so the columns are numbered."
        return head, header, [Question(text, (as_data, as_names)) if in_doubt else text]
    header = header_at(head, row, True, not recipe.keep_all_rows)
    remarks: list[Remark] = []
    if len(header.rows) > 1:
        remarks.append("Joined two rows to make the columns' names.")
    if in_doubt:
        text = (
            f"Row {number} was taken as the columns' names, but it could be data: {quoted([head.line(row)])}."
        )
        remarks.append(Question(text, (as_names, as_data)))
    elif len(header.rows) == 1 and not (every_row or recipe.keep_all_rows) and could_be_either(head, row + 1):
        below = int(head.rows[row + 1]) + 1
        text = f"Row {below} was left out as a description of the columns: {quoted([head.line(row + 1)])}."
        answers = (
            Answer("Leave it out", as_names.recipe),
            Answer("It holds the names", recipe.changed(header_row=below)),
            Answer("It is data", recipe.changed(keep_all_rows=True)),
        )
        remarks.append(Question(text, answers))
    return head, header, remarks


def _separator_question(grid: Grid, head: Head, rows: list[int], recipe: Recipe) -> Iterator[Question]:
    """`Weight, kg;Height, m` above `70,5;1,8` splits as evenly at its commas as at its semicolons."""
    if grid.source.separator != "," or recipe.separator:
        return
    lines = ["".join(cells) for cells in head.texts[np.isin(head.rows, rows)]]
    for other in ";\t|":
        if len(counts := {line.count(other) for line in lines}) == 1 and any(counts):
            yield Question(
                f"The cells are split at commas, but every row also holds a {SEPARATORS[other]}.",
                tuple(
                    Answer(f"Split at {SEPARATORS[each]}s", recipe.changed(separator=each))
                    for each in (",", other)
                ),
            )


def _first_filled(grid: Grid, place: int, rows: Rows) -> int | None:
    filled = passing(picked(grid.columns[place], rows), lambda cells: pc.not_equal(trimmed(cells), ""))
    return int(rows[filled.argmax()]) if filled.any() else None


def _under_row_names(grid: Grid, header: Header, rows: Rows) -> list[str]:
    """R leaves the row names out of the header, which is then one cell shorter than every other row."""
    width, texts = grid.source.width or 0, header.texts
    if width > 2 and grid.source.short_first_row and all(texts[: width - 1]) and not texts[width - 1]:
        labels = picked(grid.columns[0], rows[:1000])
        if len(labels.unique()) == len(labels) and _first_filled(grid, width - 1, rows) is not None:
            return ["", *texts[:-1]]
    return texts


def _refuse_long_rows(grid: Grid, texts: list[str], places: list[int], rows: Rows) -> None:
    """In a text file, a cell past both the header and the usual row means that its row has slipped."""
    last = places[-1]
    if grid.source.width and last >= grid.source.width and any(texts) and not texts[last]:
        raise UserError(long_row((_first_filled(grid, last, rows) or 0) + 1))


def _renamed(texts: list[str], names: list[str]) -> Iterator[str]:
    made = [name for text, name in zip(texts, names, strict=True) if text.split() != name.split()]
    if made:
        yield f"Named {counted(len(made), 'column')} with a blank or repeated name: {quoted(made)}."


def _skipped_notes(grid: Grid, skipped: dict[int, str]) -> Iterator[str]:
    for reason, phrase in SKIPPED.items():
        if rows := sorted(row for row, each in skipped.items() if each == reason):
            noun = "title row" if reason == "title" else "row"
            yield f"Left out {phrase.format(counted(len(rows), noun))}: {quoted_rows(grid, rows)}."
