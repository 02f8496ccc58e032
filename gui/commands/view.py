"""The View menu."""

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtGui import QKeySequence

from engine.judging.measures import class_of_interest
from gui.actions import Command, is_open
from gui.canvas import folding
from gui.canvas.viewport import ZOOM_STEP
from gui.judging.interest import choose_positive

if TYPE_CHECKING:
    from gui.workbench import Workbench

Keys = QKeySequence.StandardKey


def _change(bench: "Workbench", **changes: Any) -> None:
    bench.canvas.change_view(replace(bench.workspace.view, **changes))


def _show_levels(bench: "Workbench", more: int) -> None:
    bench.canvas.change_view(folding.with_levels(bench.workspace.model.tree, bench.workspace.view, more))


def _is_sideways(bench: "Workbench") -> bool:
    return bench.workspace.view.direction == "right"


def _is_shaded(bench: "Workbench") -> bool:
    return is_open(bench) and bench.workspace.view.shade and bench.workspace.model.positive is not None


def _toggle_shade(bench: "Workbench") -> None:
    """If no class was chosen, it takes the one that the measures are about."""
    model, shade = bench.workspace.model, not _is_shaded(bench)
    choose_positive(bench.workspace, model.classes[class_of_interest(model)])
    _change(bench, shade=shade)


COMMANDS = (
    Command(
        "fit",
        "&Fit",
        lambda bench: bench.canvas.fit(),
        "View",
        0,
        is_open,
        ("Ctrl+0",),
        "Show the whole tree",
    ),
    Command(
        "zoom_in",
        "Zoom &in",
        lambda bench: bench.canvas.zoom_by(ZOOM_STEP),
        "View",
        1,
        is_open,
        (Keys.ZoomIn, "Ctrl+="),
    ),
    Command(
        "zoom_out",
        "Zoom &out",
        lambda bench: bench.canvas.zoom_by(1 / ZOOM_STEP),
        "View",
        2,
        is_open,
        (Keys.ZoomOut,),
    ),
    Command(
        "actual_size", "&Actual size", lambda bench: bench.canvas.zoom_by(1 / bench.canvas.zoom), "View", 3
    ),
    Command(
        "find",
        "Fi&nd in the tree…",
        lambda bench: bench.canvas.finder.start(),
        "View",
        4,
        is_open,
        (Keys.Find,),
    ),
    Command(
        "fold",
        "Fol&d or unfold this branch",
        lambda bench: bench.canvas.toggle_fold(bench.workspace.selected),
        "View",
        10,
        lambda bench: is_open(bench) and bench.workspace.node.split is not None,
        ("Ctrl+.",),
    ),
    Command(
        "fewer_levels",
        "Show f&ewer levels",
        lambda bench: _show_levels(bench, -1),
        "View",
        11,
        lambda bench: (
            is_open(bench) and bench.workspace.view.depth != 0 and len(bench.workspace.model.tree) > 1
        ),
        ("Ctrl+[",),
    ),
    Command(
        "more_levels",
        "Show &more levels",
        lambda bench: _show_levels(bench, 1),
        "View",
        12,
        lambda bench: is_open(bench) and bench.workspace.view.depth is not None,
        ("Ctrl+]",),
    ),
    Command(
        "unfold_all",
        "&Unfold everything",
        lambda bench: _change(bench, folded=frozenset(), depth=None),
        "View",
        13,
        lambda bench: (
            is_open(bench) and (bool(bench.workspace.view.folded) or bench.workspace.view.depth is not None)
        ),
    ),
    Command(
        "sideways",
        "&Left to right",
        lambda bench: _change(bench, direction="down" if _is_sideways(bench) else "right"),
        "View",
        20,
        checked=_is_sideways,
    ),
    Command(
        "shade",
        "&Shade by the class of interest",
        _toggle_shade,
        "View",
        21,
        lambda bench: is_open(bench) and not bench.workspace.model.is_regression,
        checked=_is_shaded,
    ),
    Command(
        "overview",
        "Overview ma&p",
        lambda bench: bench.canvas.show_overview(not bench.canvas.wants_overview),
        "View",
        22,
        tip="Show a map when the tree is larger than the window",
        checked=lambda bench: bench.canvas.wants_overview,
    ),
)
