"""The figures of a set of rows: what a node or a previewed branch shows."""

from msgspec import Struct

from engine.splits.settings import Amount


class Summary(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Without rows, the prediction is that of the node above."""

    rows: int
    weight: Amount  # the total of the row weights
    share: Amount  # p(t), as the splits are chosen
    impurity: Amount
    # For classes, in the order of the target's values:
    counts: tuple[int, ...] = ()
    totals: tuple[Amount, ...] = ()  # of the row weights
    probabilities: tuple[Amount, ...] = ()  # p(j|t), under the unaltered priors
    best: int = 0  # the class with the least expected cost
    # For a number target:
    mean: float = 0.0

    @property
    def spread(self) -> float:
        """The standard deviation of a number target."""
        return float(self.impurity**0.5)
