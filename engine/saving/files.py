"""Opens and saves by a file's extension, for the window and the commands alike."""

from pathlib import Path

from engine.analysis import Analysis
from engine.data.read import AUTOMATIC, read_table, retyped
from engine.data.recipe import Choices, Recipe, differences
from engine.data.table import Table, match
from engine.errors import UserError
from engine.export import atomic, tree_json
from engine.progress import Progress, part, silent
from engine.saving import project
from engine.saving.project import Project


def is_project(path: Path) -> bool:
    return path.suffix.casefold() == project.SUFFIX


def holds_tree(path: Path) -> bool:
    return is_project(path) or path.suffix.casefold() == ".json"


def source_beside(analysis: Analysis, path: Path) -> Path:
    """Where a tree's table is if it was kept, or moved, together with the tree's file."""
    return path.parent / Path(analysis.model.source.replace("\0", "")).name


def protect_sources(analysis: Analysis) -> None:
    atomic.protect(*(table.path for table in project.tables_of(analysis).values() if table.path))


def open_project(path: Path, progress: Progress = silent) -> Project:
    """A tree's JSON opens as a project without a table."""
    opened = project.read(path, progress) if is_project(path) else Project(Analysis(tree_json.read(path)))
    protect_sources(opened.analysis)
    if not holds_tree(source := source_beside(opened.analysis, path)):
        atomic.protect(source)
    return opened


def open_tree(path: Path, progress: Progress = silent) -> Analysis:
    return open_project(path, progress).analysis


def open_table(path: Path, recipe: Recipe, progress: Progress = silent) -> Table:
    """A project's table is read as it was saved, apart from the choices that `recipe` makes."""
    if not holds_tree(path):
        return read_table(path, recipe, progress)
    sample = open_tree(path, part(progress, 0, 0.6)).data
    if sample is None:
        raise UserError(f"“{path.name}” holds a tree but no rows of data. Use a spreadsheet or a project.")
    if recipe == AUTOMATIC:
        return sample.table
    return retyped(sample.table, _overlaid(sample.table.recipe, recipe), part(progress, 0.6, 1))


def _made(choices: Recipe | Choices) -> dict[str, object]:
    return differences(type(choices)(), choices)


def _overlaid(saved: Recipe, asked: Recipe) -> Recipe:
    recipe = saved.changed(
        **_made(asked) | {"columns": saved.columns, "filters": saved.filters + asked.filters}
    )
    for name, choices in asked.columns.items():
        recipe = recipe.with_column(match(name, saved.columns) or name, **_made(choices))
    return recipe


def save_tree(analysis: Analysis, path: Path, progress: Progress = silent) -> None:
    if is_project(path):
        project.write(Project(analysis), path, progress)
    elif holds_tree(path):
        tree_json.write(analysis.model, path)
    else:
        raise UserError(f"Couldn't save “{path.name}”. End its name with .json for a tree, or .ginitree.")
