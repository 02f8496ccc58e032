"""The one description of what a branch takes. Labels, rules and code exports all build on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import inf

from engine.splits.split import GroupSplit, Split


@dataclass(frozen=True, kw_only=True)
class Condition:
    """A cell passes if it is blank and `blanks`; or a number with `low` < it ≤ `high`; or a category
    in `values`; or, where `all_but` is set, any category that isn't in it."""

    column: str
    low: float = inf  # the default range is empty
    high: float = -inf
    values: tuple[str, ...] = ()
    all_but: tuple[str, ...] | None = None
    blanks: bool = False
    saw_blanks: bool = False  # labels mention blanks only where the split met some

    @property
    def has_range(self) -> bool:
        return self.low < self.high

    @cached_property
    def _sets(self) -> tuple[frozenset[str], frozenset[str]]:
        return frozenset(self.values), frozenset(self.all_but or ())

    def takes(self, value: str) -> bool:
        named, barred = self._sets
        return value in named or (self.all_but is not None and value not in barred)

    def __and__(self, other: "Condition") -> "Condition":
        both_open = self.all_but is not None and other.all_but is not None
        return Condition(
            column=self.column,
            low=max(self.low, other.low),
            high=min(self.high, other.high),
            values=tuple(
                value
                for value in dict.fromkeys(other.values + self.values)
                if self.takes(value) and other.takes(value)
            ),
            all_but=tuple(dict.fromkeys((self.all_but or ()) + (other.all_but or ()))) if both_open else None,
            blanks=self.blanks and other.blanks,
            saw_blanks=self.saw_blanks and other.saw_blanks,
        )


def condition(split: Split, branch: int) -> Condition:
    saw_blanks = split.blanks is not None
    blanks = branch == (split.blanks if saw_blanks else split.unseen)
    if isinstance(split, GroupSplit):
        others = (value for index, group in enumerate(split.groups) if index != branch for value in group)
        return Condition(
            column=split.column,
            values=split.groups[branch] if branch < split.parts else (),
            all_but=tuple(others) if branch == split.unseen else None,
            blanks=blanks,
            saw_blanks=saw_blanks,
        )
    low, high = (-inf, *split.cuts, inf, -inf)[branch : branch + 2]
    return Condition(column=split.column, low=low, high=high, blanks=blanks, saw_blanks=saw_blanks)


def merged(conditions: Iterable[Condition]) -> list[Condition]:
    """One condition for each column, in the order in which the columns first appear."""
    by_column: dict[str, Condition] = {}
    for step in conditions:
        by_column[step.column] = by_column[step.column] & step if step.column in by_column else step
    return list(by_column.values())
