"""What a tree remembers about its test, and the tallies that every measure is worked out from."""

from typing import Annotated

from msgspec import Meta

from engine.splits.settings import Amount, Holdout
from engine.value import Value

Natural = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class LeafTally(Value, frozen=True, kw_only=True):
    """What a leaf says, and what its rows turned out to be."""

    leaf: int
    # For each class and then for any that the tree never saw; a number target has only that last entry.
    counts: tuple[Natural, ...]
    totals: tuple[Amount, ...]  # of the row weights
    # For classes:
    called: Natural = 0
    probabilities: tuple[Amount, ...] = ()
    # For a number target:
    predicted: float = 0.0
    mean: float = 0.0
    variance: Amount = 0.0
    miss: Amount | None = None  # the mean absolute error, which only the rows can give

    def __post_init__(self) -> None:
        classes = len(self.probabilities)
        if not (len(self.counts) == len(self.totals) == classes + 1 and self.called < max(classes, 1)):
            raise ValueError("a leaf's test figures don't match its classes")


Tally = tuple[LeafTally, ...]


class Testing(Value, frozen=True, kw_only=True):
    uncovered_on: str = ""  # the tree's fingerprint when the test figures were first shown
    seen_on: str = ""  # the same, while an undo has covered them again
    tally: Tally = ()  # of the test rows; it follows each edit until a recount freezes it
    notes: tuple[str, ...] = ()  # what was amiss with the test rows
    reused: bool = False  # some test rows were building rows while splits were chosen
    recounted: Holdout | None = None  # the rows that were held back until "Recount on all rows"
    tuned: bool = False  # the tree changed between the uncovering and the recount
