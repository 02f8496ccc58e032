"""The File menu."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from engine.export.formats import JSON, USUAL
from engine.saving import files
from gui.actions import Command, always, can_edit, has_table, is_open
from gui.exporting.sending import save_export
from gui.kit import prompts
from gui.saving import recovery
from gui.saving.refreshing import replay_on

if TYPE_CHECKING:
    from gui.workbench import Workbench

Keys = QKeySequence.StandardKey
ANY_FILE = "All files (*)"


def open_file(bench: "Workbench") -> None:
    if path := prompts.any_file(bench.shell, "Open a spreadsheet, a project or a tree", ANY_FILE):
        bench.document.open(path)


def export_json(bench: "Workbench") -> None:
    title = "Export the tree as JSON: it contains no rows of your data"
    name, kinds = f"{bench.document.stem.removesuffix(' tree')} tree.json", {".json": "Tree without its data"}
    if path := prompts.file_to_save(bench.shell, title, name, kinds):
        save_export(bench, JSON, path, USUAL)


def _known_source(bench: "Workbench") -> Path | None:
    analysis, opened_from = bench.workspace.analysis, bench.document.opened_from
    places = (
        analysis.data and analysis.table.path,
        opened_from and files.source_beside(analysis, opened_from),
    )
    return next((path for path in places if path and path.is_file()), None)


def _replay(bench: "Workbench", title: str) -> None:
    if path := prompts.file_to_open(bench.shell, title, ANY_FILE, _known_source(bench)):
        replay_on(bench, path)


def recover(bench: "Workbench") -> None:
    if recovery.abandoned():
        bench.document.offer_recovery()
    else:
        prompts.tell(bench.shell, "There is no unsaved work from a crash to recover.")


COMMANDS = (
    Command("open", "&Open…", open_file, "File", 0, always, (Keys.Open,)),
    Command("recover", "Reco&ver unsaved work…", recover, "File", 5, always),
    Command(
        "save",
        "&Save",
        lambda bench: bench.document.save(),
        "File",
        10,
        keys=(Keys.Save,),
        tip="Save the tree and its data as one project file",
    ),
    Command(
        "save_as", "Save &as…", lambda bench: bench.document.save_as(), "File", 11, keys=("Ctrl+Shift+S",)
    ),
    Command(
        "refresh_data",
        "Re&fresh the data…",
        lambda bench: _replay(bench, "Choose the newer file"),
        "File",
        20,
        can_edit,
        ("F5",),
        "Put this tree on a newer file, and see what changed",
    ),
    Command(
        "attach_table",
        "Open the tree's &table…",
        lambda bench: _replay(bench, f"Open the tree's table, {bench.workspace.model.source}"),
        "File",
        21,
        lambda bench: is_open(bench) and not has_table(bench) and not bench.jobs.is_busy("edit"),
        tip="Give a tree that was opened from JSON its rows, to carry on building",
    ),
    Command("export_json", "&JSON, without the data…", export_json, "Export", 40),
    Command("quit", "&Quit", lambda bench: bench.shell.close(), "File", 90, always, ("Ctrl+Q",)),
)
