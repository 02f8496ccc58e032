"""Texts as numbers or dates, under both of the conventions that a file may follow."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from engine.data.field import Clock
from engine.data.grid import Floats, Mask


@dataclass(frozen=True, eq=False)
class Parsed:
    """The first convention is the decimal point, or the day first; the second is the decimal comma,
    or the month first. A text that can't be read under one is NaN there."""

    kind: Literal["number", "date"]
    first: Floats
    second: Floats
    clock: Clock = "date"
    bounds: Mask | bool = False  # numbers in doubt that may be common, such as <0.5 or 90+
    odd: Mask | bool = False  # numbers in doubt that should be rare, such as "about 5"
    remark: str = ""  # what was converted, as the end of a sentence

    @cached_property
    def readable(self) -> Mask:
        return np.asarray(~np.isnan(self.first) | ~np.isnan(self.second))

    @cached_property
    def doubtful(self) -> Mask:
        return self.readable & (self.bounds | self.odd)

    @cached_property
    def ambiguous(self) -> Mask:
        return np.asarray((self.first < self.second) | (self.first > self.second))

    @cached_property
    def votes(self) -> tuple[int, int]:
        """How many texts can be read only the first way, and only the second."""
        first, second = np.isnan(self.first), np.isnan(self.second)
        return int(np.count_nonzero(second & ~first)), int(np.count_nonzero(first & ~second))

    def settled(self) -> bool | None:
        """Whether most of the texts that show a convention show the first; None if none does."""
        return self.votes[0] >= self.votes[1] if any(self.votes) else None

    def values(self, first: bool) -> Floats:
        """A text that can be read in only one way is read in that way."""
        chosen, other = (self.first, self.second) if first else (self.second, self.first)
        return np.where(np.isnan(chosen), other, chosen) if self.votes[first] else chosen
