"""Opens and saves by a file's extension, for the window and the commands alike."""

from pathlib import Path

from engine.analysis import Analysis
from engine.data.read import read_table
from engine.data.recipe import Recipe
from engine.data.table import Table
from engine.export import tree_json
from engine.progress import Progress, silent


def holds_tree(path: Path) -> bool:
    return path.suffix.casefold() == ".json"


def open_tree(path: Path, progress: Progress = silent) -> Analysis:
    return Analysis(tree_json.read(path))


def open_table(path: Path, recipe: Recipe, progress: Progress = silent) -> Table:
    return read_table(path, recipe, progress)


def save_tree(analysis: Analysis, path: Path, progress: Progress = silent) -> None:
    tree_json.write(analysis.model, path)
