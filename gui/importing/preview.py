"""From a file to an Analysis, by way of the preview."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from engine.analysis import Analysis, start
from engine.data.read import read_table
from engine.data.recipe import Recipe
from engine.progress import Progress
from engine.splits.settings import Settings

if TYPE_CHECKING:
    from gui.workbench import Workbench


def import_table(
    bench: "Workbench", path: Path, target: str | None, adopt: Callable[[Analysis], None]
) -> None:
    """With a target and nothing ambiguous in the file, there is no preview and every row is used."""

    def work(progress: Progress) -> Analysis:
        table = read_table(path, Recipe(), progress)
        return start(table, Settings(target=target or table.columns[-1].name))

    bench.jobs.run("open", work, adopt, f"Reading {path.name}")
