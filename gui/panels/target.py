"""The toolbar's choice of the column to predict."""

from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from engine import edits
from engine.analysis import Analysis
from engine.edits import Edited
from engine.progress import Progress
from gui.widgets import STRETCH, label, row
from gui.workspace import Workspace


class TargetChooser(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._titles: dict[str, str] = {}
        self._box = QComboBox(maxVisibleItems=20)
        self._box.setAccessibleName("Column to predict")
        self._box.setFixedWidth(190)
        self._box.activated.connect(self._choose)
        self._box.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]
        self.setLayout(row(STRETCH, label("Predict", "muted"), self._box))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        workspace.changed.connect(self._refresh)
        workspace.jobs.changed.connect(self._show_target)

    def _refresh(self) -> None:
        model = self._workspace.model
        titles = {
            name: field.title for name, field in (model.fields | {model.target.name: model.target}).items()
        }
        if titles != self._titles:
            self._titles = titles
            self._box.clear()
            self._box.addItems(list(titles.values()))
        self._box.setEnabled(self._workspace.has_table)
        self._show_target()

    def _show_target(self) -> None:
        """Also puts the box right after a choice that was refused or cancelled."""
        workspace = self._workspace
        if self._titles and not (workspace.jobs.is_busy("edit") or self._box.view().isVisible()):
            self._box.setCurrentIndex(self._box.findText(workspace.model.target.title))

    def _choose(self, index: int) -> None:
        name, title = list(self._titles.items())[index]

        def work(analysis: Analysis, progress: Progress) -> Edited:
            edited = edits.reanalyse(analysis, edits.with_target(analysis.settings, name), progress=progress)
            notice = f"This is a new tree, for {title}. Undo brings back the one before."
            return edited._replace(notice=notice) if len(analysis.tree) > 1 else edited

        if name != self._workspace.model.target.name:
            self._workspace.edit(f"predict {title}", work)
