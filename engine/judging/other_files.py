"""Other tables, read as the tree knows its columns."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from engine.data.columns import typed_columns
from engine.data.field import Field
from engine.data.read import AUTOMATIC, SAME_NAMES, MissingColumns, read_like
from engine.data.recipe import Recipe
from engine.data.table import Table, match
from engine.progress import Progress, silent
from engine.tree.model import Model


def used_fields(model: Model) -> list[Field]:
    return [model.fields[name] for name in model.tree.columns]


def typed_like(
    table: Table,
    recipe: Recipe,
    fields: Iterable[Field],
    renamed: Mapping[str, str] = SAME_NAMES,
    progress: Progress = silent,
) -> Table:
    """The columns of `fields`, typed anew from a table's cells."""
    like, names = {field.name: field for field in fields}, table.raw.names
    found = {name: match(renamed.get(name, name), names) for name in like}
    if missing := [name for name, theirs in found.items() if theirs is None]:
        raise MissingColumns(table.name, missing, names)
    wanted = {name: names.index(theirs) for name, theirs in found.items() if theirs}
    columns, _ = typed_columns(table.raw, wanted, recipe, like, progress) if wanted else (table.columns, [])
    return replace(table, columns=tuple(columns), origin=table.raw, notes=(), questions=())


def read_to_score(
    model: Model,
    path: Path,
    progress: Progress = silent,
    renamed: Mapping[str, str] = SAME_NAMES,
    options: Recipe = AUTOMATIC,
) -> Table:
    """Every row of a spreadsheet, or of a project's table."""
    from engine.files import holds_tree, open_tree

    if holds_tree(path):
        table = typed_like(open_tree(path, progress).table, model.recipe, used_fields(model), renamed)
        return replace(table, path=path)
    return read_like(path, model.recipe, used_fields(model), progress, renamed, options)
