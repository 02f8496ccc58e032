"""Controls that show a choice, and report only what the user does to them."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
)

from gui.kit.keys import ENTER
from gui.kit.widgets import plain_tip

WIDEST_LIST = 480


class Choice(QComboBox):
    def __init__(self, name: str, on_choice: Callable[[Any], object]) -> None:
        super().__init__(maxVisibleItems=20)
        self._options: dict[Any, str] = {}
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(lambda: on_choice(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()]

    def offer(self, options: dict[Any, str], value: Any) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = options
            self.clear()
            self.addItems([" ".join(text.split()) for text in options.values()])
        self.setCurrentIndex(list(options).index(value) if value in options else 0)

    def showPopup(self) -> None:
        """The list is as wide as its longest line, within reason."""
        longest = max(self._options.values(), key=len, default="")
        self.view().setMinimumWidth(min(self.fontMetrics().horizontalAdvance(longest) + 40, WIDEST_LIST))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long choice off in mid-letter."""
        option, box = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def choice(options: dict[Any, str], current: Any, name: str = "") -> Choice:
    """For a dialog, which reads the value when it is confirmed."""
    box = Choice(name, lambda _: None)
    box.offer(options, current)
    return box


def whole_number(least: int, most: int, value: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most)
    box.setValue(value)
    return box


class Entry(QLineEdit):
    def __init__(self, name: str, on_entry: Callable[[str], object], hint: str = "") -> None:
        super().__init__(placeholderText=hint)
        self._on_entry = on_entry
        self.setAccessibleName(name)
        self.editingFinished.connect(self.commit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in ENTER:
            event.accept()  # it finishes this field, not the dialog

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._on_entry(self.text().strip())

    def offer(self, text: str) -> None:
        """Whatever the user is still typing stays."""
        if not self.isModified():
            self.setText(text)


def tick_box(text: str, on_click: Callable[[bool], object], tip: str = "") -> QCheckBox:
    box = QCheckBox(text)
    box.setToolTip(plain_tip(tip))
    box.clicked.connect(lambda: on_click(box.isChecked()))
    return box
