"""Finds the leaf of each row of a table."""

from typing import NamedTuple

import numpy as np

from engine.data.table import Rows, Table
from engine.threads import CORES, WORTH_THREADS, spread
from engine.tree.tree import Tree
from engine.tree.walk import walk


class Placed(NamedTuple):
    leaves: Rows  # for each row of the table, its leaf's position in `tree.leaves`
    unseen: dict[str, Rows]  # by column, the rows with a value that a split on their way never saw


def place(tree: Tree, table: Table) -> Placed:
    positions = {leaf.id: position for position, leaf in enumerate(tree.leaves)}
    leaves = np.empty(len(table), np.int32)

    def send(rows: Rows) -> list[tuple[str, Rows]]:
        strays = []
        for node, own, unseen in walk(tree, table, rows):
            if node.split is None:
                leaves[own] = positions[node.id]
            elif len(unseen):
                strays.append((node.split.column, unseen.copy()))
        return strays

    runs = np.array_split(np.arange(len(table), dtype=np.int32), CORES if len(table) > WORTH_THREADS else 1)
    strays = [each for found in spread(send, runs, len(table)) for each in found]
    by_column = {name: [rows for column, rows in strays if column == name] for name in tree.columns}
    return Placed(leaves, {name: np.unique(np.concatenate(rows)) for name, rows in by_column.items() if rows})
