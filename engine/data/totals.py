"""Tells rows of totals from data, by their labels and by their sums."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from engine.data.grid import Floats, Grid, Mask, matching, passing, picked, plain, trimmed
from engine.data.numbers import read_numbers
from engine.data.rows import Head, Look
from engine.data.table import Rows

SUM = (
    "(?:(?:grand|sub|overall|sous|zwischen)[- ]?)?(?:totals?|sum|totale|totaal|totalt|totaux|summe?a?"
    "|gesamt[a-z]*|insgesamt|somme|suma|razem|celkem|yhteensä|toplam|итого|всего|合計|合计|总计|小計|小计|합계)"
)
TOTAL = re.compile(rf"(?:{SUM}|average|mean|median|count)\b(?P<tail>.{{0,30}})", re.IGNORECASE)
SPREAD = re.compile(r"(sd|se|st(an)?d.*|variance|min|max|m..imum|range|n)\W*", re.IGNORECASE)
SUMMED = 8  # columns that are added up


def is_closing_total(grid: Grid, head: Head, look: Look, index: int, above: Rows) -> bool:
    """A row that has no words but a label such as Total, or has none and holds the sums of its columns."""
    words = np.flatnonzero(look.words[index])
    if len(words) == 1 and (found := TOTAL.fullmatch(label := look.texts[index, words[0]])):
        # Total may be a kind of hip replacement, Average a rating, and Count a title.
        same = passing(picked(grid.columns[words[0]], above), lambda cells: pc.equal(trimmed(cells), label))
        has_gaps = bool((head.usual & ~head.typed & ~look.filled[index]).any())
        is_bare = label.casefold() != "average" and not found["tail"].strip()[:1].isalpha()
        is_leading = words[0] == head.usual.argmax() and look.figures[index].any() and not same.any()
        if head.typed[words[0]] or has_gaps or (is_leading and (is_bare or re.match(f"(?i){SUM}", label))):
            return True
        words = words[:0]
    figures = np.flatnonzero(look.figures[index])
    if len(words) or len(above) < 3 or not 0 < len(figures) < head.usual.sum():
        return False
    columns = (_numbers(grid, int(place), np.append(above, look.rows[index])) for place in figures)
    return all(_equal(each[:-1].sum(), each[-1]) and np.count_nonzero(each[:-1]) > 2 for each in columns)


def subtotals(grid: Grid, head: Head, rows: Rows) -> tuple[Rows, Rows]:
    """The rows that prove to be sums, wherever they stand; and a few that are only labelled so."""
    places = {*np.flatnonzero(~head.typed).tolist(), int(head.usual.argmax())}
    labels = [picked(grid.columns[place], rows) for place in places]
    labelled = matching(labels, rf"(?i)^{SUM}(?:\PL|$)|\s{SUM}\PL*$")  # Excel writes North Total
    unlabelled = np.full(len(rows), (head.usual & ~head.typed).any())
    for cells in labels:
        if unlabelled.any():
            unlabelled &= passing(cells, lambda texts: pc.equal(trimmed(texts), ""))
    if (proven := _proven(grid, head, rows, labelled, any_column=True)).any():
        return rows[proven], rows[labelled & ~proven]
    proven = _proven(grid, head, rows, unlabelled, any_column=False)
    return rows[proven], rows[labelled & (labelled.sum() <= max(1, len(rows) // 20))]


def _proven(grid: Grid, head: Head, rows: Rows, suspects: Mask, any_column: bool) -> Mask:
    """Suspects that hold the sum of the rows since the last one, or of all rows. One may do so by
    chance, so most of them must, over several rows."""
    proven, places = np.zeros(len(rows), dtype=bool), np.flatnonzero(suspects)
    if not len(places) or not head.typed.any():
        return proven

    def evidence() -> Iterator[tuple[Mask, Mask, Mask]]:
        for place in np.flatnonzero(head.typed)[:SUMMED].tolist():
            values = _numbers(grid, place, rows)
            stated, data = values[places], np.where(suspects, 0, values)
            sums, terms = (np.diff(np.cumsum(each)[places], prepend=0) for each in (data, data != 0))
            is_part, is_whole = _equal(sums, stated), _equal(data.sum(), stated)
            is_long = (is_part & (terms > 2 - any_column)) | (is_whole & (np.count_nonzero(data) > 2))
            yield (is_part | is_whole) & (stated != 0), is_long & (stated != 0), stated == 0

    adds_up, is_long, is_empty = np.array(list(evidence())).swapaxes(0, 1)
    fits = adds_up.any(axis=0) if any_column else adds_up.any(axis=0) & (adds_up | is_empty).all(axis=0)
    if 2 * (fits & is_long.any(axis=0)).sum() > len(places):
        proven[places[fits]] = True
    return proven


def _numbers(grid: Grid, place: int, rows: Rows) -> Floats:
    """A column's numbers, with 0 for anything else."""
    numbers = read_numbers(trimmed(plain(picked(grid.columns[place], rows))))
    values = numbers.values(numbers.settled() is not False)
    return np.where(np.abs(values) < 1e100, values, 0)


def _equal(sums: Floats, stated: Floats) -> Mask:
    return np.isclose(sums, stated, rtol=1e-4)
