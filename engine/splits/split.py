"""A split is a validated value that doesn't know who chose it."""

from itertools import pairwise
from math import isfinite

from msgspec import Struct


class _Split(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The column's values fill the first `parts` branches. Blanks join one, or make one more."""

    column: str
    blanks: int | None = None  # the branch for blanks; None if the split never saw one
    unseen: int = 0  # the branch for whatever the split never saw
    names: tuple[str, ...] = ()  # the user's names for the branches; "" where there is none

    @property
    def parts(self) -> int:
        raise NotImplementedError

    @property
    def branches(self) -> int:
        return self.parts + (self.blanks == self.parts)

    def __post_init__(self) -> None:
        if self.branches < 2:
            raise ValueError("a split needs two branches or more")
        if not (0 <= self.unseen < self.branches and 0 <= (self.blanks or 0) < self.branches):
            raise ValueError("a split sends rows to a branch that it doesn't have")
        if len(self.names) not in (0, self.branches):
            raise ValueError("a split needs as many names as branches")


class RangeSplit(_Split, frozen=True, kw_only=True, tag="ranges"):
    """Numbers or dates: a value that equals a cut takes the branch below it."""

    cuts: tuple[float, ...]

    @property
    def parts(self) -> int:
        return len(self.cuts) + 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(map(isfinite, self.cuts)) or any(low >= high for low, high in pairwise(self.cuts)):
            raise ValueError("a split's cuts must rise")


class GroupSplit(_Split, frozen=True, kw_only=True, tag="groups"):
    groups: tuple[tuple[str, ...], ...]

    @property
    def parts(self) -> int:
        return len(self.groups)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(self.groups) or len(set().union(*self.groups)) != sum(map(len, self.groups)):
            raise ValueError("each group needs values of its own")


Split = RangeSplit | GroupSplit
