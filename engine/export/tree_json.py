"""The tree as JSON: all that is needed to draw it and to predict, and no rows of data."""

from pathlib import Path
from typing import Literal

import msgspec

from engine.data.field import Field
from engine.data.recipe import Recipe
from engine.errors import UserError
from engine.export.atomic import writing
from engine.splits.settings import HoldAfter, HoldValues, Settings
from engine.tree.model import Model
from engine.tree.tree import Node, Tree


class SavedTree(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    format: Literal["GiniTree tree"]
    version: Literal[1]
    source: str
    counted_on: Literal["all rows", "building rows"]
    target: Field
    positive: str | None
    fields: list[Field]
    settings: Settings
    recipe: Recipe
    nodes: list[Node]


def encode(model: Model) -> bytes:
    holdout = model.settings.holdout
    used = {*model.tree.columns, *([holdout.column] if isinstance(holdout, HoldAfter | HoldValues) else [])}
    saved = SavedTree(
        format="GiniTree tree",
        version=1,
        source=model.source,
        counted_on=model.counted_on,
        target=model.target,
        positive=model.positive,
        fields=[field for name, field in model.fields.items() if name in used],
        settings=model.settings,
        recipe=model.recipe,
        nodes=list(model.tree),
    )
    return msgspec.json.format(msgspec.json.encode(saved))


def write(model: Model, path: Path) -> None:
    with writing(path) as file:
        file.write(encode(model))


def read(path: Path) -> Model:
    try:
        saved = msgspec.json.decode(path.read_bytes(), type=SavedTree)
        tree = Tree(saved.nodes)
    except (OSError, ValueError) as error:
        raise UserError(f"“{path.name}” can't be opened as a tree: {error}.") from error
    return Model(
        tree=tree,
        target=saved.target,
        fields={field.name: field for field in saved.fields},
        settings=saved.settings,
        recipe=saved.recipe,
        source=saved.source,
        counted_on=saved.counted_on,
        positive=saved.positive,
    )
