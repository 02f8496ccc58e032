"""Auto-grow, Prune and the settings."""

from typing import TYPE_CHECKING

from engine import automatic
from engine.splits.settings import Limits
from gui.actions import Command, can_edit
from gui.dialogs.form import FormDialog, form
from gui.dialogs.pruning import PruningDialog
from gui.dialogs.settings import DEEPEST, SettingsDialog
from gui.kit import prompts
from gui.kit.controls import whole_number
from gui.kit.widgets import column, label

if TYPE_CHECKING:
    from gui.workbench import Workbench


def auto_grow(bench: "Workbench", limits: Limits | None = None) -> None:
    node_id, chosen = bench.workspace.selected, limits or bench.workspace.model.settings.limits
    bench.workspace.edit(
        "Auto-grow",
        lambda analysis, progress: automatic.auto_grow(analysis, node_id, chosen, progress),
        "Growing the tree",
    )


def grow_to_depth(bench: "Workbench") -> None:
    dialog, levels = FormDialog(bench.shell, "Grow to a depth"), whole_number(1, DEEPEST, 3)

    def grow() -> None:
        dialog.accept()
        auto_grow(bench, Limits(max_depth=levels.value(), min_leaf_share=0, prune=False))

    note = label("Takes the suggested split at every step, and prunes nothing.", "muted")
    dialog.lay_out(
        column(form((f"Levels below node {bench.workspace.selected}", levels)), note), "Grow", grow
    )
    prompts.show(dialog)


def prune(bench: "Workbench") -> None:
    analysis = bench.workspace.analysis
    bench.jobs.run(
        "edit",
        lambda progress: automatic.pruning(analysis, progress),
        lambda pruning: prompts.show(PruningDialog(bench, pruning)),
        "Cross-validating each size",
    )


COMMANDS = (
    Command(
        "auto_grow",
        "Auto-&grow",
        auto_grow,
        "Tree",
        10,
        can_edit,
        ("Ctrl+G",),
        "Grow the tree from the selected node, to the size that cross-validation finds best",
    ),
    Command("grow_to_depth", "Grow to a &depth…", grow_to_depth, "Tree", 11, can_edit, ("Ctrl+Shift+G",)),
    Command(
        "prune",
        "&Prune…",
        prune,
        "Tree",
        12,
        lambda bench: can_edit(bench) and len(bench.workspace.model.tree) > 1,
        tip="See error against size, and cut automatic splits back",
    ),
    Command(
        "settings",
        "&Settings…",
        lambda bench: prompts.show(SettingsDialog(bench)),
        "Tree",
        13,
        can_edit,
        ("Ctrl+,",),
        "Criterion, weights, priors, costs and Auto-grow's limits",
    ),
    Command(
        "costs",
        "Costs o&f mistakes…",
        lambda bench: prompts.show(SettingsDialog(bench, at_costs=True)),
        "Tree",
        14,
        lambda bench: can_edit(bench) and not bench.workspace.model.is_regression,
        tip="Say that one mistake is worse than another",
    ),
)
