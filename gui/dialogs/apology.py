"""What the user sees when the program itself goes wrong."""

import platform
import sys
from time import monotonic
from traceback import format_exception, format_tb
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit

import resources
from gui.kit.widgets import STRETCH, button, column, label, row

if TYPE_CHECKING:
    from gui.window import Window

MOST_ERRORS = 5
QUIET_SECONDS = 2.0


class Apology(QDialog):
    """There is only ever one. Errors that come while it is open join its details."""

    _reported = Signal(object)

    def __init__(self, shell: "Window") -> None:
        super().__init__(shell)
        self.setWindowTitle("GiniTree")
        self._shell = shell
        self._errors: dict[str, str] = {}  # the details of each, by where it arose
        self._quiet_until = 0.0
        self._reported.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """For sys.excepthook. It may be called while painting, or on another thread."""
        sys.__excepthook__(kind, error, trace)
        self._reported.emit(error)

    def done(self, result: int) -> None:
        self._quiet_until = monotonic() + QUIET_SECONDS
        super().done(result)

    def _show(self, error: BaseException) -> None:
        place = f"{type(error)} {format_tb(error.__traceback__)}"
        is_new = place not in self._errors
        if not self.isVisible():
            if monotonic() >= self._quiet_until:
                self._errors.clear()
            elif not is_new:  # an error in painting, or on a timer, would bring the box back for ever
                self._quiet_until = monotonic() + QUIET_SECONDS
                return
        if len(self._errors) < MOST_ERRORS:
            self._errors[place] = "".join(format_exception(error))
        if self.layout() is None:
            self._lay_out()
        if is_new or not self.isVisible():
            system = f"GiniTree {resources.VERSION}, Python {platform.python_version()}, Qt {qVersion()}"
            details = [f"{system}, {platform.platform()}\n", *self._errors.values()]
            self._details.setPlainText("\n".join(details))
        if not self.isVisible():
            self.open()
            self._shell.keep_work()

    def _lay_out(self) -> None:
        self._details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._details.setAccessibleName("Details")
        copy = button(
            "Copy the details", lambda: QApplication.clipboard().setText(self._details.toPlainText())
        )
        carry_on = button("Carry on", self.accept, "primary")
        advice = (
            "The fault is GiniTree's, not yours. Your tree is still open, and you can carry on or save it. "
            "If you report this, please include the details; they may quote names or values from your table."
        )
        self.setLayout(
            column(
                label("Sorry, something went wrong.", "heading"),
                label(advice, wrap=True),
                self._details,
                row(copy, STRETCH, carry_on),
                spacing=12,
                margin=18,
            )
        )
        carry_on.setDefault(True)
        carry_on.setFocus()
        self.resize(640, 400)
