"""A column's cells as its distinct texts, so that each is looked at once."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.data.grid import Mask, Texts, mask, trimmed


class Distinct:
    """A column that the grid holds cell by cell is taken as it is, so a text may come twice."""

    def __init__(self, column: Texts) -> None:
        self.raw, self._codes = column, None
        self.counts: NDArray[Any] = np.broadcast_to(np.int64(1), len(column))
        if pa.types.is_dictionary(column.type):
            self._codes = column.indices.to_numpy()
            counts = np.bincount(self._codes, minlength=len(column.dictionary))
            self._used = counts > 0
            self.raw, self.counts = column.dictionary.filter(self._used), counts[self._used]

    def __len__(self) -> int:
        return len(self.raw)

    @cached_property
    def texts(self) -> Texts:
        texts = trimmed(self.raw)
        return self.raw if texts.equals(self.raw) else texts

    def among(self, words: Iterable[str]) -> Mask:
        wanted = pa.array(list(words), pa.string())
        return mask(pc.is_in(self.texts, wanted)) if len(wanted) else np.zeros(len(self), dtype=bool)

    def count(self, chosen: Mask) -> int:
        """The number of cells that hold the chosen texts."""
        return int(np.count_nonzero(chosen) if self._codes is None else self.counts[chosen].sum())

    def listed(self, chosen: Mask, most: int = 4) -> list[str]:
        return list(self.texts.filter(chosen).unique()[:most].to_pylist()) if chosen.any() else []

    def by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each text to a value for each row."""
        if self._codes is None:
            return values
        known = np.zeros(len(self._used), dtype=values.dtype)
        known[self._used] = values
        return np.asarray(known.take(self._codes))
