"""The commands that build a tree by hand."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from engine import edits
from gui.actions import Command, can_edit, has_table
from gui.kit.enter import EnterGuard
from gui.kit.widgets import plain_caption

if TYPE_CHECKING:
    from gui.workbench import Workbench


def install(bench: "Workbench") -> None:
    EnterGuard(bench)
    history = bench.workspace.history
    for name, signal in (("Undo", history.undoTextChanged), ("Redo", history.redoTextChanged)):
        action = bench.action(name.lower())
        action.setIconText(name)
        signal.connect(
            lambda text, action=action: action.setText(f"&{action.iconText()} {plain_caption(text)}".strip())
        )


COMMANDS = (
    Command(
        "undo",
        "&Undo",
        lambda bench: bench.workspace.history.undo(),
        "Edit",
        0,
        lambda bench: bench.workspace.history.canUndo(),
        (QKeySequence.StandardKey.Undo,),
    ),
    Command(
        "redo",
        "&Redo",
        lambda bench: bench.workspace.history.redo(),
        "Edit",
        1,
        lambda bench: bench.workspace.history.canRedo(),
        (QKeySequence.StandardKey.Redo, "Ctrl+Y"),
    ),
    Command(
        "accept_split",
        "&Accept split",
        lambda bench: bench.workspace.accept(bench.side.remarks.reason),
        "Tree",
        0,
        lambda bench: bench.workspace.can_accept,
        ("Return", "Enter"),
        "Make this split, and go on to the next node",
    ),
    Command(
        "edit_split",
        "&Edit split",
        lambda bench: bench.side.toggle_editing(),
        "Tree",
        1,
        lambda bench: bench.workspace.proposal is not None or bench.side.draft.is_editing,
        ("F4",),
        "Choose the cuts or the groups yourself",
        lambda bench: bench.side.draft.is_editing,
    ),
    Command(
        "keep_as_leaf",
        "&Keep as leaf",
        lambda bench: bench.workspace.edit_node("keep as leaf", edits.keep_as_leaf),
        "Tree",
        2,
        lambda bench: can_edit(bench) and not bench.workspace.node.kept,
        ("Ctrl+L",),
        "Ask no more questions here, and go on to the next node",
    ),
    Command(
        "remove_split",
        "&Remove split",
        lambda bench: bench.workspace.edit_node("remove split", edits.remove_split),
        "Tree",
        3,
        lambda bench: can_edit(bench) and bench.workspace.node.split is not None,
        ("Del",),
        "Remove this node's split and all beneath it",
    ),
    Command(
        "reopen_leaf",
        "Re&open leaf",
        lambda bench: bench.workspace.edit_node("reopen leaf", partial(edits.annotate, kept=False)),
        "Tree",
        4,
        lambda bench: can_edit(bench) and bench.workspace.node.kept,
        tip="Let this leaf be split again",
    ),
    Command(
        "look_ahead",
        "Show &look-ahead",
        lambda bench: bench.side.toggle_extra("look-ahead"),
        "Tree",
        5,
        has_table,
        tip="Show each attribute's score after one more level",
        checked=lambda bench: bench.side.candidates.extra == "look-ahead",
    ),
    Command(
        "compare_criteria",
        "&Compare criteria",
        lambda bench: bench.side.toggle_extra("criteria"),
        "Tree",
        6,
        lambda bench: has_table(bench) and not bench.workspace.model.is_regression,
        tip="Show the scores by Gini, entropy and CHAID side by side",
        checked=lambda bench: bench.side.candidates.extra == "criteria",
    ),
)
