"""Whether a node's figures hold up on the held-back rows."""

from engine.splits.summary import Summary
from engine.tree.model import Model
from engine.tree.tree import Node

Z = 1.959963984540054  # 95% of a normal curve lies within this many standard errors


def holds_up(model: Model, node: Node) -> bool:
    """False where the test rows fall short of the building rows by more than chance explains."""
    built, test = node.summary, node.test
    if test is None or not test.weight or not built.weight:
        return True

    def is_beyond_chance(gap: float, variance: float) -> bool:
        return bool(gap > Z * abs(variance * (1 / built.rows + 1 / test.rows)) ** 0.5 + 1e-12)

    def fell(index: int, sign: int) -> bool:
        expected, found = _rate(built, index), _rate(test, index)
        pooled = (expected * built.rows + found * test.rows) / (built.rows + test.rows)
        return is_beyond_chance(sign * (expected - found), pooled * (1 - pooled))

    if model.is_regression:
        pooled = (built.impurity * built.rows + test.impurity * test.rows) / (built.rows + test.rows)
        return not is_beyond_chance(abs(test.mean - built.mean), pooled)
    if model.positive in model.classes:
        # A leaf can pick out a rare class without predicting it. It fails by sliding towards the average.
        index = model.classes.index(model.positive)
        if fell(index, 1 if _rate(built, index) >= _rate(model.tree.root.summary, index) else -1):
            return False
    return not fell(model.classes.index(str(model.prediction(node))), 1)


def _rate(summary: Summary, index: int) -> float:
    return summary.totals[index] / summary.weight
