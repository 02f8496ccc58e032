"""Shows the working of the previewed split."""

from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QLabel, QWidget

from engine.drawing.text import printable
from engine.explaining.working import PAGE, Line, working
from gui.kit import theme
from gui.kit.widgets import STRETCH, button, column, label, row
from gui.workspace import Workspace

LONG_SUM = 90  # letters; such a sum goes beneath its label, where it has more room
LONGEST_LABEL = 135  # pixels
GAP = 14
SPACING = "<style>td { padding: 2px 0 }</style>"


class Sums(QLabel):
    """A plain label would set its text at several widths to find a pleasing one, at each move of a cut."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setAccessibleName("The working")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)


class WorkingView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._first = workspace, 0
        self._sums = Sums()
        self._more = button("Next branches", self._turn_page, "link")
        self._remark = label(look="muted", wrap=True)
        title = label("The working", "strong", tip="How this split's score is worked out, as on paper.")
        self.setLayout(column(row(title, STRETCH, self._more), self._sums, self._remark, spacing=4))
        workspace.preview_changed.connect(self._refresh)
        self.hide()

    def _turn_page(self) -> None:
        self._first += PAGE
        self._refresh()

    def _refresh(self) -> None:
        workspace, tried = self._workspace, self._workspace.preview
        self.setVisible(tried is not None)
        if tried is None or self._first >= len(tried.branches):
            self._first = 0
        if tried is None:
            self._sums.clear()
            return
        lines, remark = working(workspace.analysis, workspace.node.summary, tried, self._first)
        self._sums.setText(self._table(lines))
        self._sums.setAccessibleDescription(
            "\n".join(f"{line.label}: {line.words} {line.arithmetic} = {line.result}" for line in lines)
        )
        self._remark.setText(remark)
        self._more.setVisible(len(tried.branches) > PAGE)

    def _table(self, lines: list[Line]) -> str:
        metrics, muted = self.fontMetrics(), f"style='color: {theme.palette().muted}'"
        widths = (metrics.horizontalAdvance(line.label) for line in lines if len(line.arithmetic) <= LONG_SUM)
        first = min(LONGEST_LABEL, max(widths, default=0) + 2)
        last = max((metrics.horizontalAdvance(f"= {line.result}") for line in lines), default=0) + GAP
        rows = []
        for line in lines:
            is_long = len(line.arithmetic) > LONG_SUM
            room = self.width() - GAP if is_long else first
            name = escape(metrics.elidedText(printable(line.label[:200]), Qt.TextElideMode.ElideRight, room))
            if not is_long:
                start = f"<td width='{first + GAP}' {muted}>{name}</td><td>"
            else:
                start = f"<td colspan='3' {muted}>{name}</td></tr><tr>" * bool(name) + "<td colspan='2'>"
            result = f"<b>=&nbsp;{line.result}</b>" if line.is_score else f"=&nbsp;{line.result}"
            rows.append(
                f"<tr>{start}<span {muted}>{escape(line.words)}</span> {line.arithmetic}</td>"
                f"<td width='{last}' align='right' valign='bottom'>{result}</td></tr>"
            )
        return f"{SPACING}<table width='100%' cellspacing='0'>{''.join(rows)}</table>"

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._workspace.preview:
            self._refresh()
