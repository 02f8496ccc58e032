"""The File menu."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from gui import prompts
from gui.actions import Command, always

if TYPE_CHECKING:
    from gui.workbench import Workbench


def open_file(bench: "Workbench") -> None:
    if path := prompts.file_to_open(bench.shell, "Open a spreadsheet or a tree", "All files (*)"):
        bench.document.open(path)


COMMANDS = (
    Command("open", "&Open…", open_file, "File", 0, always, (QKeySequence.StandardKey.Open,)),
    Command("quit", "&Quit", lambda bench: bench.shell.close(), "File", 90, always, ("Ctrl+Q",)),
)
