"""The Help menu."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from gui.actions import Command, always
from gui.dialogs.about import AboutDialog, notices
from gui.dialogs.manual import ManualDialog
from gui.kit import prompts
from gui.panels import tour

if TYPE_CHECKING:
    from gui.workbench import Workbench


def about(bench: "Workbench") -> None:
    bench.jobs.run("about", lambda _: notices(), lambda text: prompts.show(AboutDialog(bench.shell, text)))


def manual(bench: "Workbench") -> None:
    """It stays open beside the window, so that its steps can be followed."""
    dialog = bench.shell.findChild(ManualDialog) or ManualDialog(bench.shell)
    dialog.show()
    dialog.raise_()


COMMANDS = (
    Command("manual", "&Manual", manual, "Help", 0, always, (QKeySequence.StandardKey.HelpContents, "F1")),
    Command("tour", "&Tour: how a split is chosen", tour.begin, "Help", 1, always),
    Command("about", "&About GiniTree", about, "Help", 10, always),
)
