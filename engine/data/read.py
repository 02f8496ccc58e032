"""From a file to a Table: raw cells, then the layout, then kinds, then preparation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pyarrow as pa
from msgspec import structs

from engine.data.columns import typed_columns
from engine.data.encodings import encoding_question
from engine.data.field import Field
from engine.data.formats.files import read_grid
from engine.data.grid import Grid
from engine.data.layout import lay_out
from engine.data.origin import Origin
from engine.data.preparation import filter_text, kept, passes
from engine.data.recipe import Recipe
from engine.data.remarks import Question, Remark, quoted
from engine.data.table import Table, column_named, match
from engine.errors import UserError
from engine.progress import Progress, part, silent
from engine.wording import counted

AUTOMATIC = Recipe()
SAME_NAMES: Mapping[str, str] = MappingProxyType({})
PASTED = "Pasted cells"
CELLS_SHARE = 0.65  # of the work, done when the raw cells are in
FILE_CHOICES = ("sheet", "separator", "encoding")


class MissingColumns(UserError):
    """A file lacks columns that a tree needs."""

    def __init__(self, file: str, missing: Sequence[str], available: Sequence[str]) -> None:
        self.missing, self.available = tuple(missing), tuple(available)
        noun = "column" if len(missing) == 1 else "columns"
        super().__init__(
            f"“{file}” lacks the {noun} {quoted(missing, 30)}, which the tree needs. "
            f"It has {quoted(available, 30)}."
        )


def read_table(path: Path, recipe: Recipe = AUTOMATIC, progress: Progress = silent) -> Table:
    with _opening(path.name):
        grid = read_grid(path, recipe, part(progress, 0, CELLS_SHARE), AUTOMATIC)
        origin, remarks = lay_out(grid, recipe)
    return _table(origin, remarks, path.name, path, recipe, {}, part(progress, CELLS_SHARE, 1))


def read_pasted(text: str, recipe: Recipe = AUTOMATIC, progress: Progress = silent) -> Table:
    """Cells from the clipboard. A spreadsheet puts tabs between them."""
    from engine.data.formats.delimited import read_delimited

    choices = recipe.changed(separator=recipe.separator or ("\t" if "\t" in text else None))
    with _opening(PASTED):
        grid = read_delimited(text, choices, part(progress, 0, CELLS_SHARE), Recipe(separator="\t"))
        origin, remarks = lay_out(grid, recipe)
    return _table(origin, remarks, PASTED, None, recipe, {}, part(progress, CELLS_SHARE, 1))


def retyped(table: Table, recipe: Recipe, progress: Progress = silent) -> Table:
    """The same cells under other choices. Only another sheet, separator or encoding needs the file.
    Choices about columns that no longer exist are dropped."""
    old = table.raw
    grid = old.grid
    with _opening(table.name):
        for choice in FILE_CHOICES:
            if getattr(recipe, choice) not in (getattr(table.recipe, choice), getattr(grid.source, choice)):
                if table.path is None:
                    raise UserError(f"Its {choice} can't be changed without a file.")
                grid = read_grid(table.path, recipe, part(progress, 0, CELLS_SHARE), AUTOMATIC)
                progress = part(progress, CELLS_SHARE, 1)
                break
        origin, remarks = lay_out(grid, recipe)
    like = {}
    if old.inherits and (grid, origin.header, origin.places) == (old.grid, old.header, old.places):
        origin = replace(origin, names=old.names, inherits=True)
        like = {
            column.name: structs.replace(column.field, label="", value_labels={})
            for column in table.columns
            if _reading(recipe, column.name) == _reading(table.recipe, column.name)
        }
    return _table(origin, remarks, table.name, table.path, _about(recipe, origin.names), like, progress)


def read_like(
    path: Path,
    recipe: Recipe,
    fields: Iterable[Field],
    progress: Progress = silent,
    renamed: Mapping[str, str] = SAME_NAMES,
    options: Recipe = AUTOMATIC,
) -> Table:
    """A file to be scored: every row under its header, and the columns of `fields`, typed as they are.
    `recipe` is the tree's. `renamed` gives the file's name for a field. `options` are the file's own."""
    like = {field.name: field for field in fields}
    sought = [renamed.get(name, name) for name in like]
    with _opening(path.name):
        grid = read_grid(path, options, part(progress, 0, CELLS_SHARE), recipe)
        origin, remarks, _ = _laid_out_like(grid, recipe, options, sought, every_row=True)
    wanted = origin.positions(like, renamed)
    if missing := [name for name in like if name not in wanted]:
        raise MissingColumns(path.name, missing, origin.names)
    recipe = _for_new_file(recipe, options).changed(filters=())
    # A tree with no splits uses no column, but a table needs one to have rows.
    wanted = wanted or {origin.names[0]: 0}
    return _table(origin, remarks, path.name, path, recipe, like, part(progress, CELLS_SHARE, 1), wanted)


def read_newer(path: Path, recipe: Recipe, fields: Iterable[Field], progress: Progress = silent) -> Table:
    """A newer file for a tree: all its columns, with the old preparation. The columns of `fields` keep
    their names, kinds and spellings; any that have vanished are simply absent."""
    like = {field.name: field for field in fields}
    with _opening(path.name):
        grid = read_grid(path, AUTOMATIC, part(progress, 0, CELLS_SHARE), recipe)
        options = Recipe(keep_all_rows=recipe.keep_all_rows)
        origin, remarks, options = _laid_out_like(grid, recipe, options, list(like), every_row=False)
    old_names = {match(name, origin.names): name for name in like if name not in origin.names}
    names = [name if name in like else old_names.get(name, name) for name in origin.names]
    if missing := [each.column for each in recipe.filters if each.column not in names]:
        raise MissingColumns(path.name, missing, names)
    # A choice that held for this file too is kept for the next one.
    still = [choice for choice in FILE_CHOICES if getattr(recipe, choice) == getattr(grid.source, choice)]
    options = options.changed(**{choice: getattr(recipe, choice) for choice in still})
    recipe = _about(_for_new_file(recipe, options), names)
    origin = replace(origin, names=tuple(names), inherits=True)
    return _table(origin, remarks, path.name, path, recipe, like, part(progress, CELLS_SHARE, 1))


@contextmanager
def _opening(name: str) -> Iterator[None]:
    """Say which file a message is about."""
    try:
        yield
    except UserError as error:
        raise UserError(f"“{name}” can't be opened. {error}") from None
    except (MemoryError, pa.ArrowCapacityError):
        raise UserError(f"“{name}” is too large for this computer's memory. Open a part of it.") from None
    except OSError as error:
        advice = (
            "If it is open in another program, close it there." if isinstance(error, PermissionError) else ""
        )
        raise UserError(f"“{name}” can't be opened: {error.strerror or error}. {advice}".strip()) from None


def _about(recipe: Recipe, names: Sequence[str]) -> Recipe:
    return recipe.changed(
        columns={name: each for name, each in recipe.columns.items() if match(name, names)},
        filters=tuple(each for each in recipe.filters if match(each.column, names)),
    )


def _spelled_as(recipe: Recipe, names: Sequence[str]) -> Recipe:
    return recipe.changed(
        columns={column_named(name, names): each for name, each in recipe.columns.items()},
        filters=tuple(
            structs.replace(each, column=column_named(each.column, names)) for each in recipe.filters
        ),
    )


def _reading(recipe: Recipe, column: str) -> tuple[object, ...]:
    """The choices that bear on a column's values."""
    choices = structs.replace(recipe.choices(column), label="", value_labels={})
    return choices, recipe.decimal, recipe.day_first, recipe.blanks


def _for_new_file(recipe: Recipe, options: Recipe) -> Recipe:
    """Where the table stood in the old file says nothing about the new one."""
    own = {choice: getattr(options, choice) for choice in (*FILE_CHOICES, "header_row")}
    return recipe.changed(**own, blanks=tuple(dict.fromkeys(recipe.blanks + options.blanks)))


def _laid_out_like(
    grid: Grid, recipe: Recipe, options: Recipe, names: list[str], every_row: bool
) -> tuple[Origin, list[Remark], Recipe]:
    """The new file's own layout, unless the header that was chosen for the old one finds more of `names`."""
    tries = [options]
    if recipe.header_row is not None and options.header_row is None:
        tries.append(options.changed(header_row=recipe.header_row))
    if options.header_row is None:
        tries += [options.changed(header_row=row) for row in (1, 0)]
    results, trouble = [], None
    for choices in tries:
        try:
            origin, remarks = lay_out(grid, choices, every_row)
        except UserError as error:
            trouble = trouble or error
            continue
        found = sum(match(name, origin.names) is not None for name in names)
        if found or not trouble:
            results.append((found, origin, remarks, choices))
        if found == len(names):
            break
    if trouble and not results:
        raise trouble
    return max(results, key=lambda result: result[0])[1:]


def _table(
    origin: Origin,
    remarks: list[Remark],
    name: str,
    path: Path | None,
    recipe: Recipe,
    like: Mapping[str, Field],
    progress: Progress,
    wanted: Mapping[str, int] | None = None,
) -> Table:
    """The `wanted` columns of the origin, or else all of them."""
    if wanted is None:
        wanted = {column: index for index, column in enumerate(origin.names)}
        recipe = _spelled_as(recipe, origin.names)
    with _opening(name):
        columns, about_columns = typed_columns(origin, wanted, recipe, like, progress)
    source = origin.grid.source
    remarks = [*source.notes, *encoding_question(source, recipe), *remarks, *about_columns]
    if recipe.filters:
        by_name = {column.name: column for column in columns}
        keep = np.logical_and.reduce([passes(by_name[each.column], each) for each in recipe.filters])
        conditions = " and ".join(map(filter_text, recipe.filters))
        if not keep.any():
            raise UserError(f"There are no rows where {conditions}. Change that condition.")
        remarks.append(f"Kept the {counted(int(keep.sum()), 'row')} of {len(keep):,} where {conditions}.")
        columns, origin = kept(columns, keep), replace(origin, rows=origin.rows[keep])
    notes = tuple(remark if isinstance(remark, str) else remark.text for remark in remarks)
    questions = tuple(remark for remark in remarks if isinstance(remark, Question))
    progress(1)
    return Table(tuple(columns), name, path, recipe, notes, questions, origin)
