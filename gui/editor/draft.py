"""The proposed split together with its column's profile: what the parts of the editor share."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from engine.data.field import Field
from engine.errors import UserError
from engine.splits.profile import Profile, profile
from engine.splits.split import Split
from gui.workspace import Workspace

ROWS_PER_MILLISECOND = 5000  # of delay, so that a large node's profile never holds up its ranking
LONGEST_DELAY = 100


class Draft(QObject):
    changed = Signal()
    said = Signal(object)  # why a change was refused, or a word about its result

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.profile: Profile | None = None  # None until it arrives
        self.is_editing = False  # the tools are out
        self._column: str | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._load)
        workspace.proposal_changed.connect(self._follow)
        workspace.preview_changed.connect(self._follow)

    @property
    def split(self) -> Split | None:
        return self.workspace.proposal

    @property
    def field(self) -> Field:
        assert self.split
        return self.workspace.model.fields[self.split.column]

    def change(self, reshape: Callable[[], Split]) -> bool:
        """Propose what `reshape` makes, or say why it can't."""
        try:
            split = reshape()
        except UserError as error:
            self.said.emit(str(error))
            return False
        self.workspace.propose(split)
        return True

    def set_editing(self, is_editing: bool) -> None:
        self.is_editing = is_editing
        self.changed.emit()

    def _follow(self) -> None:
        self.workspace.jobs.cancel("ranges")
        column = self.split.column if self.split else None
        is_coming = self._timer.isActive() or self.workspace.jobs.is_busy("profile")
        if column != self._column or not (self.profile or is_coming):  # the user may have cancelled it
            self._column, self.profile = column, None
            self.workspace.jobs.cancel("profile")
            self._timer.start(min(LONGEST_DELAY, self.workspace.node.summary.rows // ROWS_PER_MILLISECOND))
        self.said.emit("")
        self.changed.emit()

    def _load(self) -> None:
        analysis, node, column = self.workspace.analysis, self.workspace.node, self._column
        if column is not None and node.summary.rows:
            self.workspace.jobs.run(
                "profile",
                lambda _: profile(analysis.sample, analysis.rows(node.id), analysis.table[column]),
                self._take,
                f"Charting {analysis.model.fields[column].title}",
            )

    def _take(self, loaded: Profile) -> None:
        self.profile = loaded
        self.changed.emit()
