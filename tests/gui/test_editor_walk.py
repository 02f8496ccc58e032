"""Random clicks and keys in the side panel, on columns with awkward values."""

import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QTableView

from engine.analysis import start
from engine.data.table import Table
from engine.splits.settings import Cost, Settings
from gui.manners import PATIENT_LANES
from tests.tables import column_of

Key = Qt.Key
KEYS = [
    Key.Key_Left,
    Key.Key_Right,
    Key.Key_Up,
    Key.Key_Down,
    Key.Key_Plus,
    Key.Key_Delete,
    Key.Key_N,
    Key.Key_2,
]
TYPED = ["0", "1; 2; 3", "-1e300", "", "1970-02-01", "9999-12-31", "0001-01-01", "a", "1e400", "0.5;0.5"]
METHODS = [
    {},
    {"criterion": "chaid", "weight": "w"},
    {"criterion": "entropy", "branches": "each", "min_leaf": 3},
    {
        "costs": (Cost(actual="a", predicted="b", cost=0), Cost(actual="a", predicted="c", cost=0)),
        "altered_priors": True,
    },
    {"target": "tiny"},
]


def awkward_table(rows=90):
    draw = np.random.default_rng(0)

    def some(values):
        return [values[at] for at in draw.integers(len(values), size=rows)]

    columns = (
        column_of("y", some("abc")),
        column_of("w", some([0.5, 1, 4])),
        column_of("constant", some([7.5, None])),
        column_of("huge", some([-1e300, 0, 1, 1e300, None])),
        column_of("tiny", (draw.normal(size=rows) * 1e-9).tolist()),
        column_of("when", some([*range(0, 86400 * 99, 86400), None]), kind="date"),
        column_of("grade", some([*"pqrst", None]), ordered=True),
        column_of("kind", some(["<b>", "R&D", "שלום", "x" * 300, None])),
        column_of("lone", some(["only", None])),
    )
    return Table(columns, "test.csv")


@pytest.mark.parametrize("seed", range(len(METHODS)))
def test_the_preview_always_counts_the_selected_nodes_rows(user, seed):
    pick, side, workspace = random.Random(seed), user.bench.side, user.workspace
    user.show(start(awkward_table(), Settings(**{"target": "y", **METHODS[seed]})))

    def usable(kind):
        return [each for each in side.findChildren(kind) if each.isVisible() and each.isEnabled()]

    for _ in range(80):
        if workspace.proposal and not side.draft.is_editing:
            user.bench.action("edit_split").trigger()
        buttons = [each for each in usable(QPushButton) if not each.menu() and "Review" not in each.text()]
        charts = [chart for chart in [side.editor.ranges.chart] if chart.isVisible()]
        widget = pick.choice(
            [
                *buttons,
                *usable(QLineEdit),
                *usable(QComboBox),
                *3 * [*usable(QTableView), *charts],
                None,
            ]
        )
        if widget is None:
            workspace.select(pick.choice([*workspace.model.tree]).id)
        elif isinstance(widget, QPushButton):
            widget.click()
        elif isinstance(widget, QLineEdit):
            widget.setFocus()
            widget.selectAll()
            user.qtbot.keyClicks(widget, pick.choice(TYPED))
        elif isinstance(widget, QComboBox):
            user.qtbot.keyClick(widget, pick.choice(KEYS[2:4]))
        else:
            surface = widget.viewport() if isinstance(widget, QTableView) else widget
            at = QPoint(pick.randrange(surface.width()), pick.randrange(surface.height()))
            user.qtbot.mouseClick(surface, Qt.MouseButton.LeftButton, pos=at)
            user.qtbot.keyClick(widget, pick.choice(KEYS))
        user.qtbot.wait(1)
        user.qtbot.waitUntil(lambda: user.window.jobs.lanes <= PATIENT_LANES, timeout=60_000)
        if tried := workspace.preview:
            assert sum(branch.rows for branch in tried.branches) == workspace.node.summary.rows
            assert workspace.is_withheld or tried.split == workspace.proposal
