"""A file's cells as text, before any meaning is given to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from numpy.typing import NDArray

from engine.data.recipe import Choices
from engine.progress import Progress, silent
from engine.threads import spread

Texts = Any
"""A pyarrow array of strings with no nulls. A grid's columns may be dictionary-encoded."""
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

SPACES = " \t\r\n\v\f\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


class Source(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a file's format says besides its cells."""

    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    separator: str | None = None  # None unless the file is text
    encoding: str | None = None
    doubtful_words: tuple[bytes, ...] = ()  # those that another encoding would spell differently
    width: int | None = None  # the number of cells in a text file's usual row
    short_first_row: bool = False  # it has one cell fewer than that
    named: bool = False  # the format itself holds the names, which are the first row
    presets: dict[int, Choices] = {}  # labels, orders and missing codes, by column position
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Grid:
    """Every row of the file, titles and header included."""

    columns: tuple[Texts, ...]
    source: Source

    def __len__(self) -> int:
        return len(self.columns[0])

    def block(self, rows: Sequence[int] | NDArray[Any]) -> Texts:
        """The trimmed cells of some rows, column after column."""
        positions = pa.array(rows, pa.int32())
        return trimmed(pa.concat_arrays([plain(column.take(positions)) for column in self.columns]))


def grid_of(columns: Sequence[Texts], source: Source, progress: Progress = silent) -> Grid:
    def compacted(index: int) -> Texts:
        progress(index / len(columns))
        return compact(columns[index])

    return Grid(tuple(spread(compacted, range(len(columns)), sum(map(len, columns)) // 10)), source)


def compact(column: Texts) -> Texts:
    """Hold each text once, except for ever-changing numbers, which are quicker to parse than to hash."""
    whole = single(column)
    some = set(sample(whole, 100).to_pylist())
    is_numbers = len(some) > 60 and sum(not text.strip("-0123456789.,e") for text in some) > 0.8 * len(some)
    return whole if is_numbers else whole.dictionary_encode()


def single(column: Texts) -> Texts:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def plain(column: Texts) -> Texts:
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def sample(texts: Texts, size: int) -> Texts:
    """Up to `size` texts from all over. The steps are uneven, so that no cycle in the data can match them."""
    if len(texts) <= size:
        return texts
    return texts.take((np.sqrt(np.arange(size) / size) * len(texts)).astype(np.int64))


def picked(column: Texts, rows: NDArray[Any]) -> Texts:
    """The cells at ascending positions, without a copy if no row between them is left out."""
    if len(rows) and rows[-1] - rows[0] + 1 == len(rows):
        return column.slice(rows[0], len(rows))
    return column.take(rows)


def trimmed(texts: Texts) -> Texts:
    return pc.utf8_trim(texts, SPACES)


def mask(flags: Any) -> Mask:
    return np.asarray(flags.to_numpy(zero_copy_only=False))


def matches(texts: Texts, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(texts, pattern))


def passing(column: Texts, test: Callable[[Texts], Any]) -> Mask:
    """Which cells of a grid's column pass an Arrow test, trying each distinct text once."""
    if not pa.types.is_dictionary(column.type):
        return mask(test(column))
    if len(column.dictionary) > len(column):
        return mask(test(plain(column)))
    return np.asarray(mask(test(column.dictionary)).take(column.indices.to_numpy()))


def matching(columns: Sequence[Texts], pattern: str) -> Mask:
    """The rows in which any of a grid's columns matches, once trimmed. Arrow compiles a pattern for each
    call, which can take longer than a column does, so one call serves them all."""
    texts = pa.concat_arrays([getattr(column, "dictionary", column) for column in columns])
    found = texts.filter(pc.match_substring_regex(trimmed(texts), pattern)).unique()
    rows = np.zeros(len(columns[0]), dtype=bool)
    for column in columns if len(found) else ():
        rows |= passing(column, lambda cells: pc.is_in(cells, found))
    return rows
