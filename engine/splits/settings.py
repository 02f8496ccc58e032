"""The user's choices of method. They are saved with the tree."""

from typing import Annotated, Literal

from msgspec import Meta

from engine.value import Value

Count = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Amount = Annotated[float, Meta(ge=0)]
CriterionName = Literal["gini", "entropy", "chaid"]
Measure = Literal["gini", "entropy", "chaid", "variance"]  # a CHAID score is the log of a p-value


class Cost(Value, frozen=True):
    actual: str
    predicted: str
    cost: Amount


class HoldShare(Value, frozen=True, tag="share"):
    """A seeded share of each class."""

    share: Annotated[float, Meta(gt=0, lt=1)] = 0.25
    seed: Annotated[int, Meta(ge=0)] = 0


class HoldValues(Value, frozen=True, tag="values"):
    column: str
    values: tuple[str, ...]


class HoldAfter(Value, frozen=True, tag="after"):
    column: str
    cut: float


class HoldFile(Value, frozen=True, tag="file"):
    name: str


Holdout = HoldShare | HoldValues | HoldAfter | HoldFile


class Limits(Value, frozen=True, kw_only=True):
    """How far Auto-grow goes. By default cross-validation picks the size."""

    max_depth: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 8  # levels below the node that is grown
    min_leaf_share: Amount = 0.005  # of all the building rows
    max_leaves: Count | None = None
    min_improvement: Amount = 0.0  # of p(t) · decrease
    prune: bool = True
    risk: Literal["squared error", "misclassification"] = "squared error"


class Settings(Value, frozen=True, kw_only=True):
    target: str
    ignored: tuple[str, ...] = ()
    admitted: tuple[str, ...] = ()  # brought in although they look like identifiers
    branches: Literal["two", "each"] = "two"
    min_leaf: Count = 1
    criterion: CriterionName = "gini"  # a number target is always split by variance
    weight: str | None = None
    priors: Literal["data", "equal"] | dict[str, Amount] = "data"
    costs: tuple[Cost, ...] = ()
    altered_priors: bool = False
    holdout: Holdout | None = None
    limits: Limits = Limits()
