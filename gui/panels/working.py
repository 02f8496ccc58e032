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
GAP = 14
SPACING = "<style>td { padding: 2px 0 }</style>"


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
        self._sums.setText(self._table(lines))
        self._sums.setAccessibleDescription(
            "\n".join(f"{line.label}: {line.words} {line.arithmetic} = {line.result}" for line in lines)
        )
        self._remark.setText(remark)
        self._more.setVisible(len(tried.branches) > self._most)

    def _table(self, lines: list[Line]) -> str:
        metrics, muted = self.fontMetrics(), f"style='color: {theme.palette().muted}'"
        names = [
            metrics.elidedText(printable(line.label[:200]), Qt.TextElideMode.ElideRight, LONGEST_LABEL)
            for line in lines
        ]
        first = max(map(metrics.horizontalAdvance, names)) + GAP
        last = max(metrics.horizontalAdvance(f"= {line.result}") for line in lines) + GAP
        rows = (
            f"<tr><td width='{first}' {muted}>{escape(name)}</td>"
            f"<td><span {muted}>{escape(line.words)}</span> {line.arithmetic}</td>"
            f"<td width='{last}' align='right' valign='bottom'>"
            f"<span style='font-weight: {600 if line.is_score else 400}'>=&nbsp;{line.result}</span></td></tr>"
            for name, line in zip(names, lines, strict=True)
        )
        return f"{SPACING}<table width='100%' cellspacing='0'>{''.join(rows)}</table>"

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._workspace.preview:
            self._refresh()
