"""An Analysis is one immutable value, so every change to it undoes in the same way."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.data.table import Rows, Table
from engine.errors import UserError
from engine.judging.tallies import retested
from engine.splits.sample import Sample
from engine.splits.settings import Settings
from engine.tree.model import Model
from engine.tree.tree import ROOT, Node, Tree


@dataclass(frozen=True, eq=False)
class Analysis:
    model: Model
    data: Sample | None = None  # None for a tree that was opened without its table

    @property
    def sample(self) -> Sample:
        if self.data is None:
            raise UserError(f"This needs the tree's table, “{self.model.source}”. Open that first.")
        return self.data

    @property
    def table(self) -> Table:
        return self.sample.table

    @property
    def tree(self) -> Tree:
        return self.model.tree

    @property
    def settings(self) -> Settings:
        return self.model.settings

    def rows(self, node_id: int) -> Rows:
        """The building rows in a node."""
        return self.sample.rows_along(self.tree.path(node_id))

    def with_tree(self, tree: Tree) -> "Analysis":
        """Every edit ends here, so this is where the test figures are kept in step with the tree."""
        model = replace(self.model, tree=tree)
        is_same = model.is_uncovered and model.fingerprint == self.model.fingerprint
        if self.data and not (is_same and all(node.test for node in tree)):
            model = retested(model, self.data)
        return replace(self, model=model)

    def with_nodes(self, nodes: Iterable[Node]) -> "Analysis":
        return self.with_tree(self.tree.with_nodes(nodes))


def start(
    table: Table, settings: Settings, test_table: Table | None = None, drawn: Rows | None = None
) -> Analysis:
    """A tree that is only its root."""
    sample = Sample(table, settings, test_table, drawn)
    model = Model(
        tree=Tree([Node(id=ROOT, summary=sample.summaries([sample.rows])[0])]),
        target=sample.target,
        fields={column.name: column.field for column in table.columns},
        settings=sample.settings,
        recipe=table.recipe,
        source=table.name,
        counted_on="building rows" if settings.holdout else "all rows",
    )
    return Analysis(model, sample)
