"""The Find bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from gui.canvas.describing import Index
from gui.jobs import PATIENCE
from gui.kit.keys import ENTER, SHIFT_ENTER, Keys
from gui.kit.widgets import button, label, row
from gui.workspace import Workspace

LANE = "find"


class Finder(QFrame):
    found = Signal()  # `matches` changed, or the bar came or went

    def __init__(self, canvas: QWidget, workspace: Workspace) -> None:
        super().__init__(canvas)
        self._canvas, self._workspace = canvas, workspace
        self._index: Index | None = None
        self.matches: list[int] = []
        self._field = QLineEdit(placeholderText="Attribute, value, name or #number")
        self._field.setAccessibleName("Find in the tree")
        self._field.setFixedWidth(240)
        self._field.textChanged.connect(lambda: self._search(goes_there=True))
        self._count = label(look="muted")
        self._count.setMinimumWidth(84)
        steps = [
            button("Previous", lambda: self._step(-1), "link"),
            button("Next", lambda: self._step(1), "link"),
        ]
        buttons = [*steps, button("Close", self.dismiss, "link")]
        self.setLayout(row(self._field, self._count, *buttons, spacing=4, margin=6))
        self.setProperty("look", "notice")
        meanings: dict[int, Callable[[], object]] = {Qt.Key.Key_Escape: self.dismiss}
        meanings |= dict.fromkeys(ENTER, partial(self._step, 1))
        meanings |= dict.fromkeys(SHIFT_ENTER, partial(self._step, -1))
        for widget in (self._field, *buttons):
            Keys(widget, meanings)
        self.hide()
        workspace.opened.connect(self.dismiss)
        workspace.changed.connect(self._search)
        workspace.selection_changed.connect(self._show_count)

    def start(self) -> None:
        self.show()
        self.found.emit()
        self._search()
        self._field.setFocus()
        self._field.selectAll()

    def dismiss(self) -> None:
        if not self.isHidden():
            self._canvas.setFocus()
            self.hide()
            self._workspace.jobs.cancel(LANE)
            self._index = None
            self._show_matches([])

    def _search(self, goes_there: bool = False) -> None:
        if self.isHidden():
            return
        if self._index is None or self._index.model is not self._workspace.model:
            self._index, self.matches = Index(self._workspace.model), []
        index, text = self._index, self._field.text()
        show = partial(self._show_matches, goes_there=goes_there)
        self._workspace.jobs.run(LANE, lambda _: index.find(text), show, patience=PATIENCE)

    def _show_matches(self, matches: list[int], goes_there: bool = False) -> None:
        self.matches = matches
        self._show_count()
        self.found.emit()
        if goes_there and self._workspace.selected not in matches:
            self._step(1)

    def _step(self, by: int) -> None:
        matches, selected = self.matches, self._workspace.selected
        if matches:
            self._workspace.select(
                matches[(matches.index(selected) + by) % len(matches) if selected in matches else 0]
            )

    def _show_count(self) -> None:
        matches, selected = self.matches, self._workspace.selected
        if selected in matches:
            self._count.setText(f"{matches.index(selected) + 1:,} of {len(matches):,}")
        else:
            self._count.setText(f"{len(matches):,} found" if self._field.text().strip() else "")
