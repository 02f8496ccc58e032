"""Finds what closes a table: totals, footnotes, or a second table."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.grid import Grid, passing, picked
from engine.data.rows import Head, Look
from engine.data.table import Rows
from engine.data.totals import SPREAD, is_closing_total

SEARCHED = 20  # columns in which a stray name is looked for
MOST_GAPS = 50  # with more, blank rows are just spacing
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
    spreads: list[int] = []  # rows such as SD and Max, which are totals only below one
    for index in reversed(indices):
        is_prose = not look.figures[index, head.typed].any() and (
            index in is_apart
            or (look.counts[index] == 1 and look.words[index, head.typed].any() and width > 1)
        )
        is_sparse = 3 * look.counts[index] <= width and not is_sparse_table
        if is_closing_total(grid, head, look, index, rows[: np.searchsorted(rows, look.rows[index])]):
            yield from ((each, "total") for each in (index, *spreads))
            spreads.clear()
        elif SPREAD.fullmatch(" ".join(look.texts[index, look.words[index]])) and look.figures[index].any():
            spreads.append(index)
        elif not spreads and (
            is_prose or (is_sparse and (after_gap[index] or not _is_case(head, look, index)))
        ):
            yield index, "footnote"
        else:
            return


def _is_case(head: Head, look: Look, index: int) -> bool:
    """A sparse row is data if, after its first cell, it has a value that its column also has above."""
    later = np.flatnonzero(look.filled[index])[1:]
    above = head.texts[head.rows < look.rows[index]]
    return bool((above[:, later] == look.texts[index, later]).any())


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


def second_header(grid: Grid, head: Head, names: list[str], rows: Rows, filled: Rows) -> int | None:
    """Where in `rows` a second table starts: words above figures, below a gap or among the old names."""
    gaps = np.searchsorted(rows, filled[1:][np.diff(filled) > 1])
    starts = [gaps + title for title in range(3)] if len(gaps) <= MOST_GAPS else []
    old = pa.array(filter(None, names), pa.string())
    for place in np.flatnonzero(head.typed)[:SEARCHED].tolist():
        is_name = passing(picked(grid.columns[place], rows), lambda cells: pc.is_in(cells, old))
        starts.append(np.flatnonzero(is_name)[:1])
    for start in sorted({int(start) for some in starts for start in some if 1 < start < len(rows) - 2}):
        look = Look(grid, rows[start : start + 3])
        is_names = len(set(look.texts[0, look.words[0]])) == look.counts[0] > 1
        is_case = (head.texts[head.rows < look.rows[0]][1:] == look.texts[0])[:, look.words[0] & ~head.typed]
        has_figures = look.figures[1:, look.words[0]].any(axis=1).all()
        if is_names and has_figures and look.words[0, head.typed].any() and not is_case.any():
            return start
    return None
