"""Keys that mean one thing in an editor and another in the window."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class Keys(QObject):
    """While the widget has the keyboard, these keys come before the window's shortcuts."""

    def __init__(self, widget: QWidget, meanings: Mapping[Qt.Key, Callable[[], object]]) -> None:
        super().__init__(widget)
        self._meanings = {key.value: meaning for key, meaning in meanings.items()}
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            not (isinstance(event, QKeyEvent) and event.key() in self._meanings)
            or event.modifiers() & COMMAND_KEYS
        ):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self._meanings[event.key()]()
        return True
