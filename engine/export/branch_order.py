"""The tree as tests that are tried in order, which is how SQL and PMML choose a branch."""

from collections.abc import Callable, Iterator, Sequence

from engine.export.typed_columns import Input
from engine.splits.condition import Condition, condition, merged
from engine.tree.tree import Node, Tree

Case = tuple[list[Condition], Node]


def branches(tree: Tree, node: Node) -> list[Case]:
    """Each branch of a node with its condition."""
    split = node.split
    return [([condition(split, at)], tree[child]) for at, child in enumerate(node.children) if split]


def in_order(tree: Tree, node: Node, columns: dict[str, Input]) -> list[Case]:
    """The first branch that passes wins. The last has no condition, so none needs a negation."""
    cases = branches(tree, node)
    if node.split:
        _, last = cases.pop(columns[node.split.column].last_branch(node.split))
        cases.append(([], last))
    return cases


def to_leaves(top: Node, step: Callable[[Node], Sequence[Case]]) -> Iterator[Case]:
    """Each leaf beneath a node, with one condition for each column on the way to it."""
    waiting: list[Case] = [([], top)]
    while waiting:
        conditions, node = waiting.pop()
        if node.split is None:
            yield conditions, node
        waiting += reversed([(merged([*conditions, *own]), child) for own, child in step(node)])


def cases(tree: Tree, node: Node, columns: dict[str, Input], most_levels: int) -> list[Case]:
    """A node's branches or, where they would nest deeper than a program allows, all its leaves."""
    if tree.depths[node.id] + 1 < most_levels:
        return in_order(tree, node, columns)
    return list(to_leaves(node, lambda each: in_order(tree, each, columns))) if node.split else []
