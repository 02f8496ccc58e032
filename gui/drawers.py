"""The row of tabs under the canvas. A tab's panel is made when it is first opened."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from gui.kit.widgets import STRETCH, button, row

if TYPE_CHECKING:
    from gui.workbench import Workbench


class Drawer(QWidget):
    """Follows the tree, but only while it is in sight."""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self.bench, self.workspace = bench, bench.workspace
        self.workspace.changed.connect(self._follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.refresh()


class Drawers(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self._tab_row = row(STRETCH, spacing=2, margin=4)
        self.tabs = QWidget()
        self.tabs.setLayout(self._tab_row)
        self._buttons: dict[str, QPushButton] = {}
        self._makers: dict[str, Callable[[], QWidget]] = {}
        self._panels: dict[str, QWidget] = {}
        self._places: list[int] = []
        self.hide()

    def add(self, title: str, make: Callable[[], QWidget], place: int) -> None:
        tab = self._buttons[title] = button(title, lambda: self.toggle(title), "tab")
        tab.setCheckable(True)
        tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keyboard where it was
        self._makers[title] = make
        self._tab_row.insertWidget(sum(other < place for other in self._places), tab)
        self._places.append(place)

    def is_showing(self, title: str) -> bool:
        return not self.isHidden() and self.currentWidget() is self._panels.get(title)

    def open(self, title: str) -> QWidget:
        if title not in self._panels:
            self._panels[title] = self._makers[title]()
            self.addWidget(self._panels[title])
        self.setCurrentWidget(self._panels[title])
        self.show()
        self._mark_tabs()
        return self._panels[title]

    def toggle(self, title: str) -> None:
        if self.is_showing(title):
            self.hide()
            self._mark_tabs()
        else:
            self.open(title)

    def _mark_tabs(self) -> None:
        for title, tab in self._buttons.items():
            tab.setChecked(self.is_showing(title))
