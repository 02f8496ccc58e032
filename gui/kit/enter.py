"""Enter accepts the split from anywhere in the window, except where it has a nearer meaning."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QLineEdit, QWidget

from gui.kit.keys import ENTER


class EnterGuard(QObject):
    """A text field keeps Enter for itself, and so does a button that was reached by Tab."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._within = parent
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._watch)

    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        window = self._within.window()
        if new is None or new.window() is not window:
            return
        by_keys = (
            window.testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            and not QApplication.mouseButtons()
        )
        if isinstance(new, QLineEdit | QAbstractSpinBox) or (isinstance(new, QAbstractButton) and by_keys):
            new.installEventFilter(self)
        else:
            new.removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.key() in ENTER):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        if event.type() == QEvent.Type.KeyPress and isinstance(watched, QAbstractButton):
            watched.click()
            return True
        return False
