"""Other tables, read as the tree knows its columns. A project serves as well as a spreadsheet."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from engine.analysis import Analysis
from engine.data.read import AUTOMATIC, SAME_NAMES, MissingColumns, read_like, read_newer
from engine.data.recipe import Recipe
from engine.data.table import Table, match
from engine.errors import UserError
from engine.judging.known import as_written, fields_to_test, typed_like, unheeded_marks
from engine.progress import Progress, silent
from engine.saving.files import holds_tree, open_table
from engine.tree.model import Model


def _require(table: Table, names: list[str], renamed: Mapping[str, str]) -> Table:
    if missing := [name for name in names if match(renamed.get(name, name), table.raw.names) is None]:
        raise MissingColumns(table.name, missing, table.raw.names)
    return table


def read_to_score(
    model: Model,
    path: Path,
    progress: Progress = silent,
    renamed: Mapping[str, str] = SAME_NAMES,
    options: Recipe = AUTOMATIC,
) -> Table:
    """Every row, with the columns that the tree uses."""
    fields = [model.fields[name] for name in model.tree.columns]
    if holds_tree(path):
        table = _require(open_table(path, options, progress), [*model.tree.columns], renamed)
        return replace(typed_like(table, model.recipe, fields, renamed), path=path)
    table = read_like(path, model.recipe, as_written(fields, options, renamed), progress, renamed, options)
    if not (marks := unheeded_marks(table.questions, options)):
        return table
    columns = typed_like(replace(table, recipe=options), table.recipe, fields, renamed).columns
    answered = {each.text for each in table.questions if each.column in marks}
    return replace(
        table,
        columns=columns,
        notes=tuple(note for note in table.notes if note not in answered),
        questions=tuple(each for each in table.questions if each.text not in answered),
    )


def read_to_test(model: Model, path: Path, progress: Progress = silent, options: Recipe = AUTOMATIC) -> Table:
    """The rows that the tree's own preparation would keep: no totals, and none that fail its filters."""
    fields = fields_to_test(model)
    if options == AUTOMATIC and not holds_tree(path):
        table = read_newer(path, model.recipe, fields, progress)
    else:
        table = open_table(path, options, progress)
        table = typed_like(
            table, model.recipe.changed(blanks=model.recipe.blanks + options.blanks), fields, {}
        )
    return _require(table, [model.target.name, *model.tree.columns], SAME_NAMES)


def read_test_file(analysis: Analysis, path: Path, progress: Progress = silent) -> Table:
    """A second file, to be held back."""
    own = analysis.table.path
    if own and own.exists() and path.exists() and path.samefile(own):
        raise UserError(f"The tree is built on “{path.name}”, so that is no test. Choose another file.")
    return read_to_test(analysis.model, path, progress)
