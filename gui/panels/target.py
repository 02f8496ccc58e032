"""The toolbar's choice of the column to predict."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from engine import edits
from engine.analysis import Analysis
from engine.edits import Edited
from engine.progress import Progress
from gui.kit.controls import Choice
from gui.kit.widgets import STRETCH, label, row
from gui.workspace import Workspace


class TargetChooser(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._titles: dict[str, str] = {}
        self._box = Choice("Column to predict", self._choose)
        self._box.setFixedWidth(190)
        self.setLayout(row(STRETCH, label("Predict", "muted"), self._box))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        workspace.changed.connect(self._refresh)
        workspace.jobs.changed.connect(self._show_target)

    def _refresh(self) -> None:
        model = self._workspace.model
        fields = model.fields | {model.target.name: model.target}
        self._titles = {name: field.title for name, field in fields.items()}
        self._box.offer(self._titles, model.target.name)
        self._box.setEnabled(self._workspace.has_table)

    def _show_target(self) -> None:
        """Puts the box right after a choice that was refused or cancelled."""
        workspace = self._workspace
        if self._titles and not (workspace.jobs.is_busy("edit") or self._box.view().isVisible()):
            self._box.offer(self._titles, workspace.model.target.name)

    def _choose(self, name: str) -> None:
        title = self._titles[name]

        def work(analysis: Analysis, progress: Progress) -> Edited:
            edited = edits.reanalyse(analysis, edits.with_target(analysis.settings, name), progress=progress)
            notice = f"This is a new tree, for {title}. Undo brings back the one before."
            return edited._replace(notice=notice) if len(analysis.tree) > 1 else edited

        if name != self._workspace.model.target.name:
            self._workspace.edit(f"predict {title}", work)
