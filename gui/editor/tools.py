"""The editor's small buttons."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from gui.kit.widgets import button


def tool(text: str, on_click: Callable[[], object] | None, tip: str) -> QPushButton:
    """A click leaves the keyboard where it was."""
    widget = button(text, on_click, tip=tip)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setStyleSheet("QPushButton { padding: 5px 10px; } QPushButton::menu-indicator { width: 0; }")
    return widget
