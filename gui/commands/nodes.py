"""Names, notes and labels; copying a branch; and the Rows and Decisions drawers."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from engine import edits, wording
from gui.actions import Command, can_edit
from gui.dialogs.node import NodeDialog
from gui.kit import prompts
from gui.panels import rows
from gui.panels.decisions import DecisionsPanel

if TYPE_CHECKING:
    from gui.workbench import Workbench


def copy_splits(bench: "Workbench") -> None:
    workspace = bench.workspace
    bench.copied_splits = workspace.model.tree, workspace.selected
    splits = sum(node.split is not None for node in workspace.model.tree.subtree(workspace.selected))
    workspace.noticed.emit(
        f"Copied {wording.counted(splits, 'split')}. Select another node and choose Edit ▸ Paste splits."
    )


def paste_splits(bench: "Workbench") -> None:
    if bench.copied_splits:
        (source, source_id), node_id = bench.copied_splits, bench.workspace.selected
        bench.workspace.edit(
            "paste splits",
            lambda analysis, progress: edits.copy_splits(analysis, source, source_id, node_id, progress),
        )


def copy_rule(bench: "Workbench") -> None:
    QApplication.clipboard().setText(wording.rule(bench.workspace.model, bench.workspace.selected))
    bench.workspace.noticed.emit("Copied the path to this node as a sentence.")


def install(bench: "Workbench") -> None:
    bench.drawers.add(rows.TITLE, lambda: rows.RowsPanel(bench), 0)
    bench.drawers.add("Decisions", lambda: DecisionsPanel(bench), 3)


COMMANDS = (
    Command(
        "node_details",
        "&Name, note or label…",
        lambda bench: prompts.show(NodeDialog(bench)),
        "Tree",
        20,
        lambda bench: bench.workspace.is_open and not bench.jobs.is_busy("edit"),
        ("F2",),
        "Name this node, attach a note, or set what a leaf predicts",
    ),
    Command(
        "copy_splits",
        "Copy &splits",
        copy_splits,
        "Edit",
        20,
        lambda bench: bench.workspace.is_open and bench.workspace.node.split is not None,
        ("Ctrl+B",),
        "Copy this node's split and those beneath it",
    ),
    Command(
        "paste_splits",
        "&Paste splits",
        paste_splits,
        "Edit",
        21,
        lambda bench: can_edit(bench) and bench.copied_splits is not None,
        ("Ctrl+Shift+B",),
    ),
    Command("copy_rule", "Copy the node's r&ule", copy_rule, "Edit", 22),
)
