"""Finds the totals and footnotes that close a table."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.grid import Grid, passing, picked, plain, trimmed
from engine.data.numbers import read_numbers
from engine.data.rows import Head, Look
from engine.data.table import Rows

TOTAL = re.compile(
    r"((grand|sub|overall)[- ]?)?(totals?|sum|average|mean|median|count|totale|totaal|totalt|totaux|summe?a?"
    r"|gesamt\w*|insgesamt|somme|suma|razem|celkem|yhteensä|toplam|итого|всего|合計|合计|总计|합계)\b.{0,30}",
    re.IGNORECASE,
)
BEFORE_REPEAT = 12  # rows that may stand between two parts of a table


def closing_rows(grid: Grid, head: Head, rows: Rows, ends: list[int]) -> dict[int, str]:
    """The totals and footnotes among `rows`. `ends` are the positions in `rows` where its parts end."""
    reach = max(len(head.rows), BEFORE_REPEAT)
    parts = [
        range(max(start + 1, end - (reach if end == len(rows) else BEFORE_REPEAT)), end)
        for start, end in zip([0, *ends], ends, strict=False)
    ]
    places = np.array([place for part in parts for place in part], dtype=np.intp)
    if not len(places):
        return {}
    look = Look(grid, rows[places])
    after_gap = rows[places] - rows[places - 1] > 1
    found, offset = {}, 0
    for part in parts:
        indices = range(offset, offset + len(part))
        for index, reason in _closing(grid, head, look, indices, after_gap.tolist(), rows):
            found[int(look.rows[index])] = reason
        offset += len(part)
    return found


def _closing(
    grid: Grid, head: Head, look: Look, indices: range, after_gap: list[bool], rows: Rows
) -> Iterator[tuple[int, str]]:
    width = head.filled.any(axis=0).sum()
    is_sparse_table = 3 * np.median(head.counts[head.body]) <= width
    is_apart = _set_apart(head, look, indices, after_gap)
    for index in reversed(indices):
        is_prose = not look.figures[index, head.typed].any() and (
            index in is_apart
            or (look.counts[index] == 1 and look.words[index, head.typed].any() and width > 1)
        )
        if _is_total(grid, head, look, index, rows):
            yield index, "total"
        elif is_prose or (3 * look.counts[index] <= width and not is_sparse_table):
            yield index, "footnote"
        else:
            return


def _set_apart(head: Head, look: Look, indices: range, after_gap: list[bool]) -> range:
    """The rows below the last gap that isn't usual in this table, if they don't look like its data."""
    gaps = [index for index in indices if after_gap[index]]
    if not gaps or 2 * len(gaps) > len(indices) > 3:
        return range(0)
    below = range(gaps[-1], indices.stop)
    if head.typed.any():
        is_text = look.words[below][:, head.typed].any(axis=1) | (look.counts[below] == 1)
    else:
        is_text = (look.counts[below] == 1) & (head.usual.sum() > 1)
    return below if is_text.all() else range(0)


def _is_total(grid: Grid, head: Head, look: Look, index: int, rows: Rows) -> bool:
    """A row that has no words but a label such as Total, or has none and holds the sums of its columns."""
    words = np.flatnonzero(look.words[index])
    above = rows[: np.searchsorted(rows, look.rows[index])]
    if len(words) == 1 and TOTAL.fullmatch(label := look.texts[index, words[0]]):
        # Total may be a kind of hip replacement, and Average a rating.
        same = passing(picked(grid.columns[words[0]], above), lambda cells: pc.equal(trimmed(cells), label))
        has_gaps = bool((head.usual & ~head.typed & ~look.filled[index]).any())
        is_leading = words[0] == head.usual.argmax() and label.casefold() != "average"
        if head.typed[words[0]] or has_gaps or (is_leading and look.figures[index].any() and not same.any()):
            return True
        words = words[:0]
    figures = np.flatnonzero(look.figures[index])
    if len(words) or len(above) < 3 or not 0 < len(figures) < head.usual.sum():
        return False
    return all(_is_sum(grid, int(column), above, look.texts[index, column]) for column in figures)


def _is_sum(grid: Grid, column: int, above: Rows, text: str) -> bool:
    numbers = read_numbers(
        pa.concat_arrays([trimmed(plain(picked(grid.columns[column], above))), pa.array([text])])
    )
    values = numbers.values(numbers.settled() is not False)
    with np.errstate(all="ignore"):
        is_sum = np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-4)
    return bool(is_sum and np.count_nonzero(values[:-1] > 0) > 2)
