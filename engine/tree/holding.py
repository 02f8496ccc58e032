"""Whether a node's figures hold up on the held-back rows."""

from engine.tree.model import Model
from engine.tree.tree import Node


def holds_up(model: Model, node: Node) -> bool:
    """False where the test rows fall short of the building rows by more than chance explains."""
    built, test = node.summary, node.test
    if test is None or not test.rows or not built.rows:
        return True
    if model.is_regression:
        return bool(
            abs(test.mean - built.mean)
            <= 1.96 * (built.impurity / built.rows + test.impurity / test.rows) ** 0.5
        )
    index = model.classes.index(str(model.prediction(node)))
    expected, found = built.probabilities[index], test.probabilities[index]
    pooled = (expected * built.rows + found * test.rows) / (built.rows + test.rows)
    return bool(
        expected - found <= 1.96 * abs(pooled * (1 - pooled) * (1 / built.rows + 1 / test.rows)) ** 0.5
    )
