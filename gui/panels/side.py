"""The side panel: the selected node, its candidates, and the split that Accept would make."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu, QScrollArea, QSplitter, QWidget

from gui.editor.draft import Draft
from gui.editor.editor import Editor
from gui.kit.widgets import STRETCH, button, column, panel
from gui.panels.adviser import Adviser
from gui.panels.candidates import ROW_HEIGHT, Candidates, Extra
from gui.panels.choices import Choices
from gui.panels.heading import Heading
from gui.panels.listing import PAD
from gui.panels.placeholder import Placeholder
from gui.panels.remarks import Remarks
from gui.panels.skipped import SkippedLine
from gui.panels.working import WorkingView

if TYPE_CHECKING:
    from gui.workbench import Workbench

MARGIN = 16
AROUND_RANKING = 197  # the heading with room for a longer path, the list's header and the buttons
BENEATH_RANKING = 298  # the editor and the working
FEWEST_ROWS = 3


def _scrolling(content: QWidget) -> QScrollArea:
    """The scroll bar keeps its room even when idle, or a chart would change width in mid-drag."""
    area = QScrollArea(widgetResizable=True)
    area.setAccessibleName("The split in detail")
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    area.setWidget(content)
    bar = area.verticalScrollBar()
    bar.setStyleSheet("QScrollBar::handle:disabled { background: transparent; }")
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
    return area


class SidePanel(QSplitter):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(Qt.Orientation.Vertical, bench, childrenCollapsible=False, handleWidth=1)
        self.setAccessibleName("Side panel")
        self.setMinimumWidth(440)
        self._workspace = workspace = bench.workspace
        self._is_divided_by_hand = False
        self.draft = Draft(self, workspace)
        self.editor = Editor(self.draft)
        self.editor.groups.opening_asked.connect(bench.action("edit_split").trigger)
        self.adviser = Adviser(self, workspace, bench.manners)
        self.candidates = Candidates(workspace, self.adviser)
        self.candidates.setLayout(column(Placeholder(bench), margin=PAD))
        self.remarks, choices = Remarks(workspace, self.adviser), Choices(bench)
        self.remarks.reason_confirmed.connect(choices.accept.setFocus)
        more = button("More figures", look="link", tip="Look one level ahead, or compare the criteria.")
        more.setStyleSheet("QPushButton::menu-indicator { width: 0; }")
        more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        more.setMenu(QMenu(more))
        more.menu().addActions([bench.action("look_ahead"), bench.action("compare_criteria")])
        heading, skipped = Heading(workspace, more), SkippedLine(workspace)
        for inset in (heading, skipped, choices):
            inset.setContentsMargins(PAD, 0, PAD, 0)
        above = column(heading, self.candidates, skipped, choices, spacing=4)
        above.setContentsMargins(MARGIN - PAD, 10, MARGIN - PAD, 12)
        above.setStretch(1, 1)
        beneath = column(self.editor, self.remarks, WorkingView(workspace), STRETCH, spacing=10)
        beneath.setContentsMargins(MARGIN, 10, 5, 8)
        self._beneath = _scrolling(panel(beneath))
        self.addWidget(panel(above))
        self.addWidget(self._beneath)
        self.setFocusProxy(self.candidates)
        self.splitterMoved.connect(self._keep_division)
        workspace.selection_changed.connect(self._start_afresh)

    def toggle_extra(self, extra: Extra) -> None:
        extra = "" if self.candidates.extra == extra else extra
        self.candidates.show_extra(extra)
        self.adviser.want(every_ahead=extra == "look-ahead", others=extra == "criteria")

    def toggle_editing(self) -> None:
        self.draft.set_editing(not self.draft.is_editing)
        self._is_divided_by_hand = False
        self._divide()
        if self.draft.is_editing:
            self.editor.take_keyboard()
        else:
            self.setFocus()
        self.candidates.scrollTo(self.candidates.currentIndex())

    def _start_afresh(self) -> None:
        """Each node begins with its ranking, and the keyboard mustn't be lost as the editor goes."""
        if (focused := QApplication.focusWidget()) and self.isAncestorOf(focused):
            self.setFocus()
        self.draft.is_editing = False
        self._beneath.verticalScrollBar().setValue(0)
        self._divide()

    def _keep_division(self) -> None:
        self._is_divided_by_hand = True

    def _divide(self) -> None:
        """The ranking's height is the same at every node, so that Accept stays under the pointer."""
        if self._is_divided_by_hand or not self._workspace.is_open:
            return
        room = (
            0 if self.draft.is_editing else (self.height() - AROUND_RANKING - BENEATH_RANKING) // ROW_HEIGHT
        )
        above = AROUND_RANKING + ROW_HEIGHT * max(
            FEWEST_ROWS, min(room, len(self._workspace.model.fields) - 1)
        )
        self.setSizes([above, max(1, self.height() - above - self.handleWidth())])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._divide()
