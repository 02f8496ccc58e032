"""Finds the leaf of each row of a table."""

from typing import NamedTuple

import numpy as np

from engine.data.table import Rows, Table
from engine.threads import spread
from engine.tree.tree import ROOT, Node, Tree
from engine.tree.walk import walk

CROWN = 3  # levels; the branches beneath them are walked side by side


class Placed(NamedTuple):
    leaves: Rows  # for each row of the table, its leaf's position in `tree.leaves`
    unseen: dict[str, Rows]  # by column, the rows with a value that a split on their way never saw


def place(tree: Tree, table: Table) -> Placed:
    positions = {leaf.id: position for position, leaf in enumerate(tree.leaves)}
    leaves = np.empty(len(table), np.int32)
    strays: list[tuple[str, Rows]] = []

    def send(nodes: Tree | dict[int, Node], rows: Rows, top: int) -> list[tuple[int, Rows]]:
        """Returns the rows that stopped short of a leaf."""
        stopped = []
        for node, own, unseen in walk(nodes, table, rows, top):
            if node.id in positions:
                leaves[own] = positions[node.id]
            elif node.split is None:
                stopped.append((node.id, own))
            elif len(unseen):
                strays.append((node.split.column, unseen.copy()))
        return stopped

    crown = {
        at: tree[at].as_leaf() if depth == CROWN else tree[at]
        for at, depth in tree.depths.items()
        if depth <= CROWN
    }
    branches = send(crown, np.arange(len(table), dtype=np.int32), ROOT)
    spread(lambda branch: send(tree, branch[1], branch[0]), branches, len(table))
    by_column = {name: [rows for column, rows in strays if column == name] for name in tree.columns}
    return Placed(leaves, {name: np.unique(np.concatenate(rows)) for name, rows in by_column.items() if rows})
