"""Sends a table's rows down a tree."""

from collections.abc import Iterator, Mapping

import numpy as np

from engine.data.table import Rows, Table
from engine.splits.routing import route
from engine.tree.tree import ROOT, Node, Tree

NO_ROWS = np.empty(0, np.int32)


def walk(
    tree: Tree | Mapping[int, Node], table: Table, rows: Rows, top: int = ROOT
) -> Iterator[tuple[Node, Rows, Rows]]:
    """Each node from `top` down, with the rows that reach it and those that its split never saw."""
    waiting = [(tree[top], rows)]
    while waiting:
        node, rows = waiting.pop()
        if node.split is None:
            yield node, rows, NO_ROWS
        else:
            branches, unseen = route(node.split, table[node.split.column], rows)
            yield node, rows, unseen
            waiting += reversed(
                [(tree[child], own) for child, own in zip(node.children, branches, strict=True)]
            )
