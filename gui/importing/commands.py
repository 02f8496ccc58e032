"""Pasting a table, and going back to the preview from a tree."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from engine import edits
from engine.data.read import read_pasted
from engine.data.recipe import Recipe
from engine.data.table import Table
from engine.edits import Edited
from engine.errors import UserError
from engine.progress import Progress
from engine.splits.settings import Settings
from gui.actions import Command, always, can_edit
from gui.importing.dialog import Preview
from gui.importing.plan import Reading, reading
from gui.importing.preview import import_from
from gui.kit import prompts

if TYPE_CHECKING:
    from gui.workbench import Workbench


def paste_table(bench: "Workbench") -> None:
    content = QApplication.clipboard().mimeData()
    if content and (files := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]):
        bench.document.open(Path(files[0]))
    elif content and re.search(r"\S\s*[\r\n]\s*\S", text := content.text()):  # two lines at least
        read = partial(read_pasted, text, Recipe())
        import_from(bench, read, "Reading the pasted cells", None, bench.document.adopt)
    else:
        raise UserError(
            "The clipboard holds no table. In your spreadsheet, copy the cells with their header."
        )


def prepare_table(bench: "Workbench") -> None:
    analysis = bench.workspace.analysis

    def finish(table: Table, settings: Settings, progress: Progress) -> Edited:
        if table is analysis.table and settings == analysis.settings:
            return Edited(analysis)
        return edits.reanalyse(analysis, settings, table, progress=progress)

    def show(first: Reading) -> None:
        commit = partial(bench.workspace.commit, "prepare the table")
        prompts.show(Preview(bench, first, finish, commit, analysis.settings))

    # Any change to the tree cancels this lane, so the dialog never opens on a tree that is out of date.
    bench.jobs.run("edit", lambda _: reading(analysis.table, analysis.settings.target), show, "Reading")


COMMANDS = (
    Command(
        "paste_table",
        "New from cop&ied cells",
        paste_table,
        "File",
        2,
        always,
        ("Ctrl+Shift+V",),
        "Start a tree on cells that you copied from a spreadsheet",
    ),
    Command(
        "prepare_table",
        "Prepare the ta&ble…",
        prepare_table,
        "Edit",
        60,
        can_edit,
        tip="Leave out columns or rows, merge or rename classes, or change how the file is read",
    ),
)
