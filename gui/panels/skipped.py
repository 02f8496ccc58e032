"""The columns that the ranking leaves out, and the way to bring one in."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from engine import edits
from engine.splits.ranking import Skipped
from gui.kit import prompts
from gui.kit.widgets import STRETCH, ElidedLabel, button, column, label, row
from gui.workspace import Workspace

MOST_NAMED = 12
WHY = (
    "A column with a different value in nearly every row can sort these rows perfectly, and still say "
    "nothing about new ones. Bring one in only if you know that its values recur."
)


def left_out(workspace: Workspace) -> list[Skipped]:
    """Those that the user can do something about come first."""
    skipped = workspace.ranking.skipped if workspace.ranking else ()
    return sorted(skipped, key=lambda each: not each.memorises)


class SkippedLine(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._text = ElidedLabel("muted")
        self._review = button("Review…", lambda: prompts.show(SkippedDialog(self, workspace)), "link")
        self._review.setAccessibleName("Review the columns left out")
        layout = row(self._text, self._review, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFixedHeight(22)
        workspace.ranking_changed.connect(self._refresh)

    def _refresh(self) -> None:
        skipped, fields = left_out(self._workspace), self._workspace.model.fields
        reasons = "; ".join(f"{fields[each.column].title} {each.reason}" for each in skipped[:MOST_NAMED])
        count = f"{len(skipped):,} left out" if len(skipped) > 1 else "Left out"
        self._text.setText(f"{count}: {reasons}" if skipped else "")
        self._review.setVisible(len(skipped) > 1 or any(each.memorises for each in skipped))


class SkippedDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Columns left out")
        self._workspace, self._skipped = workspace, left_out(workspace)
        self._list = QListWidget()
        self._list.setUniformItemSizes(True)
        self._list.setAccessibleName("Columns left out")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setStyleSheet("QListView::item { padding: 4px; }")
        self._list.addItems(
            [f"{workspace.model.fields[each.column].title} {each.reason}" for each in self._skipped]
        )
        self._admit = button("Bring it in", self._bring_in)
        self._list.currentRowChanged.connect(self._offer)
        self._list.setCurrentRow(0)
        buttons = row(self._admit, STRETCH, button("Close", self.reject))
        why = label(WHY, "muted", wrap=True)
        self.setLayout(column(self._list, why, buttons, spacing=12, margin=16))
        for each in (why, self._admit):
            each.setVisible(self._skipped[0].memorises)
        self.resize(480, 320)

    def _offer(self, at: int) -> None:
        self._admit.setEnabled(self._skipped[at].memorises)

    def _bring_in(self) -> None:
        workspace, name = self._workspace, self._skipped[self._list.currentRow()].column
        settings = replace(workspace.model.settings, admitted=(*workspace.model.settings.admitted, name))
        self.accept()
        workspace.edit(
            f"bring in {workspace.model.fields[name].title}",
            lambda analysis, progress: edits.reanalyse(analysis, settings, progress=progress),
        )
