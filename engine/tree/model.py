"""A tree with all that is needed to draw it and to predict with it, and no rows of data."""

from dataclasses import dataclass
from typing import Literal

from engine.data.field import Field
from engine.data.recipe import Recipe
from engine.splits.settings import Settings
from engine.tree.tree import Node, Tree


@dataclass(frozen=True, kw_only=True)
class Model:
    tree: Tree
    target: Field  # a category whose values are the classes, or a number
    fields: dict[str, Field]  # of the columns, by name; a saved tree keeps only those that it uses
    settings: Settings
    recipe: Recipe
    source: str  # the name of the file that the tree was built on
    counted_on: Literal["all rows", "building rows"] = "all rows"
    positive: str | None = None  # the class of interest

    @property
    def is_regression(self) -> bool:
        return self.target.kind != "category"

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.values

    def prediction(self, node: Node) -> str | float:
        if self.is_regression:
            return node.summary.mean
        return self.classes[node.summary.best] if node.label is None else node.label
