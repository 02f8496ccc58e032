"""A tree with all that is needed to draw it and to predict with it, and no rows of data."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Literal

from msgspec import json
from msgspec.structs import replace

from engine.data.field import Field
from engine.data.recipe import Recipe
from engine.splits.settings import Settings
from engine.tree.testing import Testing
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
    testing: Testing = Testing()  # noqa: RUF009 (frozen)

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

    @cached_property
    def fingerprint(self) -> str:
        """The same for trees with the same splits and leaf classes, whatever their names and notes."""
        rules = [
            replace(node.split, names=()) if node.split else self.is_regression or self.prediction(node)
            for node in self.tree
        ]
        return sha256(json.encode(rules)).hexdigest()[:16]

    @property
    def is_covered(self) -> bool:
        """Whether rows are held back whose figures nobody may see yet."""
        return self.settings.holdout is not None and not self.testing.uncovered_on

    @property
    def is_uncovered(self) -> bool:
        return self.settings.holdout is not None and bool(self.testing.uncovered_on)

    @property
    def changed_since_test(self) -> bool:
        """Since the test rows were uncovered, or since the recount if there was one."""
        return bool(self.testing.uncovered_on) and self.testing.uncovered_on != self.fingerprint
