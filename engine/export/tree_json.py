"""The tree as JSON: all that is needed to draw it and to predict, and no rows of data."""

import dataclasses
from pathlib import Path
from typing import Any, Literal

import msgspec

from engine.data.field import Field
from engine.errors import UserError
from engine.export.atomic import writing
from engine.saving import strict_json
from engine.splits.settings import HoldAfter, HoldValues
from engine.tree import soundness
from engine.tree.model import Model
from engine.tree.tree import Node, Tree

FORMAT = "GiniTree tree"
MOST_MEGABYTES = 250

# Every other field of a Model is saved as it stands, so a new one needs nothing here.
_PLAIN = [field for field in dataclasses.fields(Model) if field.name not in ("tree", "fields")]

SavedTree: Any = msgspec.defstruct(
    "SavedTree",
    [
        ("format", Literal["GiniTree tree"]),
        ("version", Literal[1]),
        *(
            (field.name, field.type)
            if field.default is dataclasses.MISSING
            else (field.name, field.type, field.default)
            for field in _PLAIN
        ),
        ("fields", list[Field]),
        ("nodes", list[Node]),
    ],
    namespace={"__doc__": "A decision tree, as GiniTree exports it."},
    kw_only=True,
    forbid_unknown_fields=True,
)


def _plain(holder: object) -> dict[str, Any]:
    return {field.name: getattr(holder, field.name) for field in _PLAIN}


def _used_fields(model: Model) -> list[Field]:
    """The others would give away values, such as people's names, that the tree doesn't need."""
    settings = model.settings
    used = {*model.tree.columns, settings.target, settings.weight}
    holdouts = (settings.holdout, model.testing.recounted)
    used |= {each.column for each in holdouts if isinstance(each, HoldAfter | HoldValues)}
    return [field for name, field in model.fields.items() if name in used]


def for_export(model: Model) -> Model:
    """Without the choices that name values of a column which neither the tree nor a filter needs."""
    recipe = model.recipe
    needed = {field.name for field in _used_fields(model)} | {each.column for each in recipe.filters}
    for name in recipe.columns.keys() - needed:
        recipe = recipe.with_column(name, merges={}, order=(), value_labels={})
    return dataclasses.replace(model, recipe=recipe)


def encode(model: Model) -> bytes:
    saved = SavedTree(
        format=FORMAT,
        version=strict_json.VERSION,
        fields=_used_fields(model),
        nodes=list(model.tree),
        **_plain(model),
    )
    content = msgspec.json.format(strict_json.encode(saved))
    if len(content) > MOST_MEGABYTES * 1e6:
        raise UserError(f"This tree is too large to save: it takes over {MOST_MEGABYTES} MB. Prune it.")
    return content


def decode(content: bytes) -> Model:
    """For use within `strict_json.refusing`."""
    saved = strict_json.decode(content, SavedTree, FORMAT)
    tree, fields = Tree(saved.nodes), {field.name: field for field in saved.fields}
    soundness.require(len(tree) == len(saved.nodes), "a node is listed twice, or hangs from no branch")
    soundness.require(len(fields) == len(saved.fields), "a column is described twice")
    model = Model(tree=tree, fields=fields, **_plain(saved))
    soundness.check(model)
    return model


def write(model: Model, path: Path) -> None:
    with writing(path) as file:
        file.write(encode(for_export(model)))


def read(path: Path) -> Model:
    with strict_json.refusing(path.name):
        if path.stat().st_size > MOST_MEGABYTES * 1e6:
            raise UserError(f"It is larger than {MOST_MEGABYTES} MB, which is the limit for a tree.")
        if not path.is_file():
            raise UserError("It is not a file.")
        return decode(path.read_bytes())
