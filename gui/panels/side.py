"""The side panel: the selected node, its candidates, and the split that Accept would make."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QScrollArea, QSplitter

from gui.panels.adviser import Adviser
from gui.panels.candidates import ROW_HEIGHT, Candidates, Extra
from gui.panels.choices import Choices
from gui.panels.heading import Heading
from gui.panels.listing import PAD
from gui.panels.placeholder import Placeholder
from gui.panels.remarks import Remarks
from gui.panels.skipped import SkippedLine
from gui.panels.working import WorkingView
from gui.widgets import STRETCH, button, column, panel

if TYPE_CHECKING:
    from gui.workbench import Workbench

MARGIN = 16
AROUND_RANKING = 190  # the heading, the list's header and the buttons
BENEATH_RANKING = 300  # the editor and the working
FEWEST_ROWS = 3


class SidePanel(QSplitter):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(Qt.Orientation.Vertical, bench, childrenCollapsible=False, handleWidth=1)
        self.setAccessibleName("Side panel")
        self.setMinimumWidth(440)
        self._workspace = workspace = bench.workspace
        self.is_editing = self._is_divided_by_hand = False
        self.adviser = Adviser(self, workspace)
        self.candidates = Candidates(workspace, self.adviser)
        self.candidates.setLayout(column(Placeholder(bench), margin=PAD))
        self.remarks, choices = Remarks(workspace, self.adviser), Choices(bench)
        self.remarks.reason_confirmed.connect(choices.accept.setFocus)
        more = button("More figures", look="link", tip="Look one level ahead, or compare the criteria.")
        more.setStyleSheet("QPushButton::menu-indicator { width: 0; }")
        more.setMenu(QMenu(more))
        more.menu().addActions([bench.action("look_ahead"), bench.action("compare_criteria")])
        heading, skipped = Heading(workspace, more), SkippedLine(workspace)
        for inset in (heading, skipped, choices):
            inset.setContentsMargins(PAD, 0, PAD, 0)
        above = column(heading, self.candidates, skipped, choices, spacing=4)
        above.setContentsMargins(MARGIN - PAD, 10, MARGIN - PAD, 12)
        above.setStretch(1, 1)
        beneath = column(self.remarks, WorkingView(workspace), STRETCH, spacing=10)
        beneath.setContentsMargins(MARGIN, 10, MARGIN, 8)
        self._beneath = QScrollArea(widgetResizable=True)
        self._beneath.setAccessibleName("The split in detail")
        self._beneath.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._beneath.setWidget(panel(beneath))
        self.addWidget(panel(above))
        self.addWidget(self._beneath)
        self.setFocusProxy(self.candidates)
        self.splitterMoved.connect(self._keep_division)
        workspace.changed.connect(self._divide)

    def toggle_extra(self, extra: Extra) -> None:
        extra = "" if self.candidates.extra == extra else extra
        self.candidates.show_extra(extra)
        self.adviser.want(every_ahead=extra == "look-ahead", others=extra == "criteria")

    def toggle_editing(self) -> None:
        self.is_editing = not self.is_editing

    def _keep_division(self) -> None:
        self._is_divided_by_hand = True

    def _divide(self) -> None:
        """The ranking's height is the same at every node, so that Accept stays under the pointer."""
        if self._is_divided_by_hand or not self._workspace.is_open:
            return
        room = 0 if self.is_editing else (self.height() - AROUND_RANKING - BENEATH_RANKING) // ROW_HEIGHT
        above = AROUND_RANKING + ROW_HEIGHT * max(
            FEWEST_ROWS, min(room, len(self._workspace.model.fields) - 1)
        )
        self.setSizes([above, max(1, self.height() - above - self.handleWidth())])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._divide()
