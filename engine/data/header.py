"""Finds the header beneath titles and notes, and names the columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, count

import numpy as np

from engine.data.rows import Head

YEAR = re.compile(r"(19|20)\d\d")
MOST_TITLE_ROWS = 30


@dataclass(frozen=True)
class Header:
    """Rows are positions in the Head."""

    rows: tuple[int, ...]  # none, one or two
    texts: list[str]
    start: int  # the first row below it


def find_header(head: Head) -> tuple[int | None, int, bool]:
    """The header's row, or None; the first row that could be it; and whether that is in doubt."""
    solid = 2 * head.counts > head.counts.max()
    full = np.flatnonzero(solid & head.filled[:, head.usual].all(axis=1))
    first = int(full[0] if len(full) else solid.argmax())
    if (later := _after_preamble(head, first, full.tolist())) is not None:
        return later, later, False
    is_data = _is_data(head, first)
    if is_data or _repeats_below(head, first):
        # A header with a gap in it is not full.
        above = [row for row in range(first) if _could_name(head, row)]
        if above:
            best = max(above, key=lambda row: (head.counts[row], (head.words[row] & head.typed).sum(), row))
            return best, best, False
    if not is_data and _is_title(head, first) and could_be_either(head, first + 1):
        return first + 1, first + 1, False
    if not is_data:
        return first, first, _repeats_below(head, first)
    if _labels_figures(head, first):
        return first, first, not _has_years(head, first)
    start = next(row for row in range(first + 1) if (solid[row] and _is_data(head, row)) or row == first)
    return None, start, bool((head.words[first] & ~head.recurring(first)).any())


def _is_data(head: Head, row: int) -> bool:
    return bool(head.figures[row, head.typed].any() and not head.words[row, head.typed].any())


def _is_title(head: Head, row: int) -> bool:
    """Whether a full row reads like `# comment, more` or `Exported:, 2024-01-01`."""
    start = head.texts[row, head.filled[row].argmax()]
    return bool(start.startswith("#") or start.endswith(":") or head.figures[row].any())


def could_be_either(head: Head, row: int) -> bool:
    """Whether the row under the first full one could as well be the header, or even data."""
    if not describes_columns(head, row) or not head.words[row, head.usual].all():
        return False
    return not any(text[0] in "([-=" for text in head.texts[row, head.words[row]])


def _could_name(head: Head, row: int) -> bool:
    is_names = not _is_data(head, row) or _has_years(head, row) or _counts_up(head, row)
    is_title = head.counts[row] == 1 and head.filled[row, head.usual.argmax()]
    return bool(is_names and not is_title and 2 * head.counts[row] >= head.usual.sum())


def _repeats_below(head: Head, row: int) -> bool:
    """In a table of words only, a row of data gives itself away by values that come again."""
    return not head.typed.any() and 2 * head.recurring(row).sum() > head.counts[row]


def _has_years(head: Head, row: int) -> bool:
    def years(index: int) -> int:
        return sum(bool(YEAR.fullmatch(text)) for text in head.texts[index, head.typed])

    return bool(years(row) == head.figures[row, head.typed].sum() > max(1, years(head.body[-1])))


def _counts_up(head: Head, row: int) -> bool:
    texts = head.texts[row, head.filled[row]].tolist()
    return len(texts) > 2 and texts == [str(number) for number in range(len(texts))]


def _labels_figures(head: Head, row: int) -> bool:
    """Columns may be named by years, by a count from 0, or by numbers beside a word that is no value."""
    figures = head.texts[row, head.typed]
    is_new = _has_new_word(head, row, 5) and len(set(figures)) == len(figures)
    return _has_years(head, row) or _counts_up(head, row) or is_new


def _has_new_word(head: Head, row: int, repeats: int) -> bool:
    """Whether a row's words are none of their columns' values, although some column repeats its own."""
    below = head.texts[row + 1 :, head.words[row] & ~head.typed]
    return any(repeats * len(set(cells)) <= len(cells) for cells in below.T) and not head.recurring(row).any()


def _after_preamble(head: Head, first: int, full: list[int]) -> int | None:
    """In a narrow table, lines such as `Author, Ann` are full too. A gap parts them from the header."""
    for row in full:
        if first < row < min(MOST_TITLE_ROWS, len(head.rows) - 1) and head.rows[row] > head.rows[row - 1] + 1:
            names_figures = head.typed.any() and head.words[row, head.typed].all() and _is_data(head, row + 1)
            is_repeat = (head.texts[row] == head.texts[first]).all()
            data_above = sum(_is_data(head, above) for above in range(row))
            if names_figures and not is_repeat and not head.recurring(row).any() and data_above <= 2:
                return row
    return None


def describes_columns(head: Head, row: int) -> bool:
    """Whether a row just under the header has words, such as units, where the data has figures."""
    if row >= len(head.rows) - 1 or not head.typed.any():
        return False
    if not "".join(head.texts[row]).strip("-–=:"):
        return True
    words = head.words[row, head.typed].sum()
    if not words or head.figures[row, head.typed].any() or head.recurring(row)[~head.typed].any():
        return False
    is_bracketed = any(text[0] in "([" for text in head.texts[row, head.words[row]])
    return bool(
        words > 1 or is_bracketed or not head.words[row, ~head.typed].any() or _has_new_word(head, row, 2)
    )


def header_at(head: Head, row: int, with_above: bool, with_below: bool) -> Header:
    """A neighbouring row is part of the header if it fills gaps in the names or tells repeats apart."""
    texts = head.texts[row].tolist()
    pairs = []
    if with_below and describes_columns(head, row + 1):
        pairs.append((row, row + 1))
    if with_above and row and head.rows[row - 1] == head.rows[row] - 1 and head.counts[row - 1] > 1:
        pairs.append((row - 1, row))
    for upper, lower in pairs:
        joined = _joined(head.texts[upper].tolist(), head.texts[lower].tolist(), head.usual.tolist())
        if len({*joined} - {""}) > len({*texts} - {""}):
            return Header((upper, lower), joined, lower + 1)
    return Header((row,), texts, row + 1)


def _joined(upper: list[str], lower: list[str], used: list[bool]) -> list[str]:
    # A merged cell is held by its first column.
    groups: Iterator[str] = accumulate(upper, lambda group, text: text or group)
    repeats = Counter(lower)
    has_gaps = any(is_used and not text for text, is_used in zip(lower, used, strict=True))
    return [
        f"{group} {text}".strip() if text and (has_gaps or repeats[text] > 1) else text or above
        for group, above, text in zip(groups, upper, lower, strict=True)
    ]


def distinct_names(texts: list[str]) -> list[str]:
    """Names as typed. Blanks and repeats get ones that collide with no other."""
    texts = [re.sub(r"\s*[\r\n]\s*", " ", text) for text in texts]
    taken = {text.casefold() for text in texts}
    seen: set[str] = set()
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    names = []
    for position, text in enumerate(texts, 1):
        name = stem = text or f"Column {position}"
        if not text or text in seen:
            while name.casefold() in taken:
                name = f"{stem} ({next(numbers[stem])})"
            taken.add(name.casefold())
        seen.add(text)
        names.append(name)
    return names
