"""Shows the working of the previewed split."""

from html import escape

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from engine.drawing.text import printable
from engine.working import Line, working
from gui import theme
from gui.widgets import STRETCH, button, column, label, row
from gui.workspace import Workspace

FIRST_BRANCHES = 6
LONGEST_LABEL = 135  # pixels


class WorkingView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._most = workspace, FIRST_BRANCHES
        self._sums = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._sums.setAccessibleName("The working")
        self._sums.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._sums.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._sums.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._more = button("Show more branches", self._show_more, "link")
        self._remark = label(look="muted", wrap=True)
        title = label("The working", "strong", tip="How this split's score is worked out, as on paper.")
        self.setLayout(column(row(title, STRETCH, self._more), self._sums, self._remark, spacing=4))
        workspace.selection_changed.connect(self._show_fewer)
        workspace.preview_changed.connect(self._refresh)
        self.hide()

    def _show_more(self) -> None:
        self._most += 50
        self._refresh()

    def _show_fewer(self) -> None:
        self._most = FIRST_BRANCHES

    def _refresh(self) -> None:
        workspace, tried = self._workspace, self._workspace.preview
        self.setVisible(tried is not None)
        if tried is None:
            self._sums.clear()
            return
        lines, remark = working(workspace.analysis, workspace.node.summary, tried, self._most)
        self._sums.setText(f"<table width='100%' cellspacing='0'>{''.join(map(self._row, lines))}</table>")
        self._sums.setAccessibleDescription(
            "\n".join(f"{line.label}: {line.words} {line.arithmetic} = {line.result}" for line in lines)
        )
        self._remark.setText(remark)
        self._more.setVisible(len(tried.branches) > self._most)

    def _row(self, line: Line) -> str:
        muted, pad = f"color: {theme.palette().muted}", "padding: 2px 10px 2px 0"
        words = f"<span style='{muted}'>{escape(line.words)}</span>"
        name = self.fontMetrics().elidedText(line.label[:200], Qt.TextElideMode.ElideRight, LONGEST_LABEL)
        return (
            f"<tr><td style='white-space: pre; {muted}; {pad}'>{escape(printable(name))}</td>"
            f"<td width='100%' style='{pad}'>{words} {line.arithmetic}</td>"
            f"<td align='right' valign='bottom' style='white-space: pre; padding: 2px 0; "
            f"font-weight: {600 if line.is_score else 400}'>= {line.result}</td></tr>"
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._workspace.preview:
            self._refresh()
