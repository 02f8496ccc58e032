"""A dialog with a body, a line for what is wrong, and Cancel beside one confirming button."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QWidget

from engine.errors import UserError
from gui.kit.widgets import STRETCH, button, column, label, row


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.problem = label(look="warning", wrap=True)
        self.problem.hide()

    def lay_out(self, body: QWidget | QLayout, verb: str, confirm: Callable[[], object]) -> None:
        """`confirm` closes the dialog, unless it raises a UserError."""

        def try_to_confirm() -> None:
            try:
                confirm()
            except UserError as error:
                self.complain(str(error))

        self.confirm_button = button(verb, try_to_confirm, "primary")
        buttons = row(STRETCH, button("Cancel", self.reject), self.confirm_button)
        self.setLayout(column(body, self.problem, buttons, spacing=14, margin=18))
        self.confirm_button.setDefault(True)

    def complain(self, message: str) -> None:
        self.problem.setText(message)
        self.problem.show()


def form(*lines: tuple[str, QWidget] | QWidget) -> QFormLayout:
    """Fields beside their captions. A field's caption and its accessible name stand in for each other."""
    layout = QFormLayout()
    layout.setSpacing(10)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for line in lines:
        caption, field = line if isinstance(line, tuple) else (line.accessibleName(), line)
        field.setAccessibleName(field.accessibleName() or caption)
        layout.addRow(label(caption), field)
    return layout
