"""Asks which database and table a SQL export is for, and remembers the answers."""

from collections.abc import Callable

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from engine.export.dialects import DIALECTS, table_parts
from engine.export.formats import USUAL, Options
from gui.widgets import STRETCH, button, column, label, row

ABOUT = "The query returns every row of your table, with its leaf and its prediction added."
HINT = "Spell it as the database does. A schema goes first: sales.customers"


class SqlDialog(QDialog):
    def __init__(self, parent: QWidget, export: Callable[[Options], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("SQL query")
        self._export, settings = export, QSettings()
        self._database = QComboBox()
        self._database.setAccessibleName("Database")
        for name, dialect in DIALECTS.items():
            self._database.addItem(dialect.title, name)
        self._database.setCurrentIndex(max(0, self._database.findData(settings.value("sql/dialect"))))
        self._table = QLineEdit(str(settings.value("sql/table", USUAL.table)))
        self._table.setAccessibleName("Table")
        save = button("Save…", self._save, "primary")
        save.setDefault(True)
        self._table.textChanged.connect(lambda text: save.setEnabled(bool(table_parts(text))))
        form = QFormLayout()
        form.addRow("&Database", self._database)
        form.addRow("&Table", self._table)
        form.addRow("", label(HINT, "muted"))
        buttons = row(STRETCH, button("Cancel", self.reject), save)
        self.setLayout(column(label(ABOUT, wrap=True), form, buttons, spacing=14, margin=18))

    def _save(self) -> None:
        options = Options(table=self._table.text(), dialect=self._database.currentData())
        QSettings().setValue("sql/table", options.table)
        QSettings().setValue("sql/dialect", options.dialect)
        self.accept()
        self._export(options)
