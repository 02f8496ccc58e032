"""From a file to an Analysis, by way of the preview."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.analysis import Analysis, start
from engine.data.read import read_table
from engine.data.recipe import Recipe
from engine.data.table import Table
from engine.progress import Progress
from engine.splits.settings import Settings
from gui.importing.dialog import Preview
from gui.importing.plan import Reading, reading
from gui.kit import prompts

if TYPE_CHECKING:
    from gui.workbench import Workbench


def import_table(
    bench: "Workbench", path: Path, target: str | None, adopt: Callable[[Analysis], None]
) -> None:
    """With a target and nothing ambiguous in the file, there is no preview and every row is used."""
    import_from(bench, partial(read_table, path, Recipe()), f"Reading {path.name}", target, adopt)


def import_from(
    bench: "Workbench",
    read: Callable[[Progress], Table],
    title: str,
    target: str | None,
    adopt: Callable[[Analysis], None],
) -> None:
    def work(progress: Progress) -> Analysis | Reading:
        table = read(progress)
        if target is not None and not table.questions:
            return start(table, Settings(target=target))
        return reading(table, None if target is None else table[target].name)

    def go_on(result: Analysis | Reading) -> None:
        if isinstance(result, Analysis):
            adopt(result)
            return
        for earlier in bench.shell.findChildren(Preview):
            earlier.reject()
        preview = Preview(
            bench,
            result,
            lambda table, settings, _: start(table, settings),
            adopt,
            offers_test=target is None,
        )
        prompts.show(preview)

    bench.jobs.run("open", work, go_on, title)
