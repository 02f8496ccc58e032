"""The commands that turn the tree into a picture."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from engine.drawing.options import PictureKind
from engine.tree.tree import ROOT
from gui.actions import Command, is_open
from gui.exporting.dialog import ExportDialog
from gui.exporting.sending import copy_picture, print_picture
from gui.kit import prompts

if TYPE_CHECKING:
    from gui.workbench import Workbench

FORMAT_ITEMS: dict[PictureKind, str] = {
    "png": "P&NG picture…",
    "svg": "S&VG drawing…",
    "pdf": "P&DF picture…",
    "pptx": "Po&werPoint slides…",
}


def export(bench: "Workbench", kind: PictureKind | None = None, branch: int | None = None) -> None:
    prompts.show(ExportDialog(bench, kind, branch))


def install(bench: "Workbench") -> None:
    bench.action("export_picture").setIconText("Export")


COMMANDS = (
    Command(
        "export_picture",
        "Export &picture…",
        export,
        "Export",
        0,
        is_open,
        ("Ctrl+E",),
        "Save the tree as a picture, a PDF or slides",
    ),
    Command(
        "export_branch",
        "Export this &branch…",
        lambda bench: export(bench, branch=bench.workspace.selected),
        "Export",
        1,
        lambda bench: is_open(bench) and bench.workspace.selected != ROOT,
    ),
    *(
        Command(f"export_{kind}", text, partial(export, kind=kind), "Export", place)
        for place, (kind, text) in enumerate(FORMAT_ITEMS.items(), 10)
    ),
    Command("print", "&Print…", print_picture, "File", 41, is_open, (QKeySequence.StandardKey.Print,)),
    Command(
        "copy_picture",
        "Copy &picture",
        copy_picture,
        "Edit",
        10,
        is_open,
        ("Ctrl+Shift+C",),
        "Copy the whole tree, to paste into a document",
    ),
)
