"""Small widgets in the window's style. They take users' text, and keep it plain text."""

from collections.abc import Callable
from html import escape
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

LabelLook = Literal["", "title", "heading", "strong", "muted", "warning"]
ButtonLook = Literal["", "primary", "link", "tab"]
STRETCH = None


def plain_tip(text: str) -> str:
    """Tooltips guess at rich text; this one shows as typed, and wraps."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def plain_caption(text: str) -> str:
    """On a button, a tab or a menu, a lone & would make a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", look: LabelLook = "", wrap: bool = False, tip: str = "") -> QLabel:
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    widget.setProperty("look", look)
    widget.setToolTip(plain_tip(tip))
    return widget


class ElidedLabel(QLabel):
    """One line that shortens itself with … and never widens its panel."""

    def __init__(self, look: LabelLook = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("look", look)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, self.alignment(), text)


class Sentence(QLabel):
    """A wrapping line of plain text that takes no room while it has nothing to say."""

    def __init__(self, name: str, look: LabelLook = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setWordWrap(True)
        self.setProperty("look", look)
        self.setAccessibleName(name)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setAccessibleDescription(text)
        self.setVisible(bool(text))


def button(
    text: str, on_click: Callable[[], object] | None = None, look: ButtonLook = "", tip: str = ""
) -> QPushButton:
    widget = QPushButton(plain_caption(text), autoDefault=False)
    widget.setProperty("look", look)
    widget.setToolTip(plain_tip(tip))
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def action_button(action: QAction, text: str = "", look: ButtonLook = "") -> QPushButton:
    """A button that is enabled when its action is."""
    widget = button(text or action.iconText(), action.trigger, look)
    widget.setToolTip(action.toolTip())
    widget.setEnabled(action.isEnabled())
    action.enabledChanged.connect(widget.setEnabled)
    return widget


def rule() -> QFrame:
    """A thin line across a panel."""
    line = QFrame()
    line.setProperty("look", "rule")
    line.setFixedHeight(1)
    return line


def _filled(
    layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], spacing: int, margin: int
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def row(*items: QWidget | QLayout | None, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: QWidget | QLayout | None, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def panel(layout: QLayout) -> QFrame:
    widget = QFrame()
    widget.setLayout(layout)
    return widget
