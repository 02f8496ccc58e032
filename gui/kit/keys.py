"""Keys that mean one thing in a widget and another in the window."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

COPY = QKeyCombination(Qt.Modifier.CTRL, Qt.Key.Key_C).toCombined()
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
SHIFT_ENTER = [QKeyCombination(Qt.Modifier.SHIFT, key).toCombined() for key in ENTER]
COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class Keys(QObject):
    """While the widget has the keyboard, these keys come before the window's shortcuts."""

    def __init__(self, widget: QWidget, meanings: Mapping[int, Callable[[], object]]) -> None:
        super().__init__(widget)
        self._meanings = meanings
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        meaning = self._meanings.get(event.keyCombination().toCombined())
        if meaning is None and not event.modifiers() & COMMAND_KEYS:
            meaning = self._meanings.get(event.key())
        if meaning is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            meaning()
        return True
