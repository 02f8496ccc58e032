"""Asks which database and table a SQL export is for, and remembers the answers."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from engine.export.dialects import DIALECTS, table_parts
from engine.export.formats import USUAL, Options
from gui.dialogs.form import FormDialog, form
from gui.kit import preferences
from gui.kit.widgets import column, label

ABOUT = "The query returns every row of your table, with its leaf and its prediction added."
HINT = "Spell it as the database does. A schema goes first: sales.customers"


class SqlDialog(FormDialog):
    def __init__(self, parent: QWidget, export: Callable[[Options], None]) -> None:
        super().__init__(parent, "SQL query")
        self._export = export
        self._database = QComboBox()
        for name, dialect in DIALECTS.items():
            self._database.addItem(dialect.title, name)
        self._database.setCurrentIndex(max(0, self._database.findData(preferences.recall("sql/dialect"))))
        self._table = QLineEdit(str(preferences.recall("sql/table") or USUAL.table))
        fields = form(("Database", self._database), ("Table", self._table), ("", label(HINT, "muted")))
        self.lay_out(column(label(ABOUT), fields, spacing=14), "Save…", self._save)

    def _save(self) -> None:
        options = Options(
            table=".".join(table_parts(self._table.text())), dialect=self._database.currentData()
        )
        preferences.store("sql/table", options.table)
        preferences.store("sql/dialect", options.dialect)
        self.accept()
        self._export(options)
