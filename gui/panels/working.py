"""Shows the working of the previewed split."""

from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from engine import wording
from engine.drawing.text import printable
from engine.explaining.working import PAGE, Line, working
from gui.kit import theme
from gui.kit.widgets import STRETCH, Sentence, button, column, label, row
from gui.workspace import Workspace

LONG_SUM = 90  # letters; such a sum goes beneath its label, where it has more room
LONGEST_LABEL = 145  # pixels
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
        self._before = Sentence("Before the split", "muted")
        title = label("The working", "strong", tip="How this split's score is worked out, as on paper.")
        copy = button("Copy", self._copy, "link", "Copy the working as text.")
        copy.setAccessibleName("Copy the working")
        for link in (copy, self._more):
            link.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keyboard where it was
        first = row(title, STRETCH, self._more, copy)
        self.setLayout(column(first, self._sums, self._before, self._remark, spacing=4))
        workspace.preview_changed.connect(self._refresh)
        self.hide()

    def _turn_page(self) -> None:
        self._first += PAGE
        self._refresh()

    def _copy(self) -> None:
        workspace = self._workspace
        if tried := workspace.preview:
            model, node_id = workspace.model, workspace.selected
            rule, title = wording.rule(model, node_id, wording.MANY), model.fields[tried.split.column].title
            heading = f"Node {node_id} ({rule}), split on {title}"
            QApplication.clipboard().setText(f"{heading}\n{self._sums.accessibleDescription()}\n")
            workspace.noticed.emit("Copied the working. Paste it into your document.")

    def _refresh(self) -> None:
        workspace, tried = self._workspace, self._workspace.preview
        if tried is None or self._first >= len(tried.branches):
            self._first = 0
        if tried is None:
            self.hide()
            self._sums.clear()
            return
        found = working(workspace.analysis, workspace.node.summary, tried, self._first)
        self._sums.setText(self._table(found.lines))
        self._sums.setAccessibleDescription(found.text)
        self._before.say(f"{found.before.label}: {found.before.sum}" if found.before else "")
        self._remark.setText(found.remark)
        self._more.setVisible(len(tried.branches) > PAGE)
        self.show()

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
