"""The dialog that chooses the test rows."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QGridLayout,
    QLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from engine.data.table import Table
from engine.data.typed import typed_value
from engine.edits import Edited
from engine.errors import UserError
from engine.judging.checking import hold_back, start_again
from engine.judging.other_files import read_test_file
from engine.splits.holdout import late_value
from engine.splits.settings import HoldAfter, HoldFile, Holdout, HoldShare, HoldValues
from engine.wording import value_text
from gui.commands.files import ANY_FILE
from gui.dialogs.form import FormDialog
from gui.judging.questions import read_then
from gui.kit import prompts
from gui.kit.controls import Choice
from gui.kit.widgets import STRETCH, ElidedLabel, button, column, label, panel, row

if TYPE_CHECKING:
    from gui.workbench import Workbench

MOST_VALUES = 500
WHY = (
    "A tree always looks good on the rows that it was built on. Test rows play no part in building it, "
    "so they show how it will do on new rows. Their figures stay covered until you check your tree."
)
REUSED = "Your splits were chosen with some of these rows, so a test on them would flatter the tree."
WAYS: dict[type, str] = {
    HoldShare: "A random share",
    HoldValues: "Values of a column",
    HoldAfter: "Everything after",
    HoldFile: "A second file",
    type(None): "None: build on every row",
}


class HoldDialog(FormDialog):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench.shell, "Test rows")
        self._bench, self._analysis = bench, bench.workspace.analysis
        self._path: Path | None = None
        self._before = before = self._analysis.settings.holdout
        self._ways = {kind: QRadioButton(text) for kind, text in WAYS.items()}
        grid = QGridLayout()
        grid.setSpacing(12)
        grid.setColumnStretch(1, 1)
        pages: dict[type, QWidget] = {
            HoldShare: self._share_page(),
            HoldValues: self._values_page(),
            HoldAfter: self._after_page(),
            HoldFile: self._file_page(),
        }
        for line, (kind, way) in enumerate(self._ways.items()):
            way.setMinimumHeight(30)
            way.toggled.connect(self.problem.hide)
            grid.addWidget(way, line, 0, 1, 1 if kind in pages else 2, Qt.AlignmentFlag.AlignTop)
            if page := pages.get(kind):
                grid.addWidget(page, line, 1)
                page.setEnabled(False)
                way.toggled.connect(page.setEnabled)
        self._ways[HoldValues].setEnabled(self._category.count() > 0)
        self._ways[HoldAfter].setEnabled(self._ordered.count() > 0)
        self.lay_out(column(label(WHY, "muted", wrap=True), grid, spacing=14), "OK", self._confirm)
        self._ways[type(before) if before else HoldShare].setChecked(True)
        grid.setColumnMinimumWidth(1, 380)
        cast(QLayout, self.layout()).setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.rejected.connect(lambda: bench.jobs.cancel("edit"))

    def _share_page(self) -> QWidget:
        held = self._before if isinstance(self._before, HoldShare) else HoldShare()
        self._share, self._seed = QSpinBox(suffix="%", minimum=1, maximum=90), QSpinBox(maximum=999_999)
        for box, name, value in (
            (self._share, "Share", round(100 * held.share)),
            (self._seed, "Seed", held.seed),
        ):
            box.setAccessibleName(name)
            box.setValue(value)
        seed = label("Seed", "muted", tip="The same seed always draws the same rows")
        return panel(row(self._share, seed, self._seed, STRETCH))

    def _titles(self, *kinds: str) -> dict[str, str]:
        model = self._analysis.model
        fields = (each for kind in kinds for each in model.fields.values() if each.kind == kind)
        usable = (
            each for each in fields if each.name != model.target.name and len(each.values) <= MOST_VALUES
        )
        return {each.name: each.title for each in usable}

    def _values_page(self) -> QWidget:
        self._category, self._values = Choice("Column with the values", self._list_values), QListWidget()
        self._category.offer(self._titles("category"), getattr(self._before, "column", None))
        self._values.setAccessibleName("Values to hold back")
        self._values.setFixedHeight(110)
        self._values.setSpacing(2)
        self._values.hide()
        self._ways[HoldValues].toggled.connect(self._values.setVisible)
        if self._category.count():
            self._list_values(self._category.value)
        return panel(column(self._category, self._values, spacing=4))

    def _list_values(self, name: str) -> None:
        field, before = self._analysis.model.fields[name], self._before
        ticked = before.values if isinstance(before, HoldValues) and before.column == name else ()
        self._values.clear()
        for value in field.values:
            item = QListWidgetItem(field.shown(value), self._values)
            item.setCheckState(Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked)

    def _after_page(self) -> QWidget:
        self._ordered, self._cut = Choice("Column with the dates", self._hint_cut), QLineEdit()
        self._ordered.offer(self._titles("date", "number"), getattr(self._before, "column", None))
        self._cut.setAccessibleName("Last value to build on")
        if self._ordered.count():
            self._hint_cut(self._ordered.value)
        if isinstance(self._before, HoldAfter):
            self._cut.setText(value_text(self._analysis.model.fields[self._before.column], self._before.cut))
        return panel(row(self._cut, label("in", "muted"), self._ordered))

    def _hint_cut(self, name: str) -> None:
        dated = self._analysis.table[name]
        self._cut.setText("" if (cut := late_value(dated)) is None else value_text(dated.field, cut))

    def _file_page(self) -> QWidget:
        self._file = ElidedLabel("muted")
        self._file.setText(
            self._before.name if isinstance(self._before, HoldFile) else "With the same columns"
        )
        line = row(button("Choose…", self._choose_file), self._file)
        line.setStretch(1, 1)
        return panel(line)

    def _choose_file(self) -> None:
        if path := prompts.file_to_open(self, "Choose the test file", ANY_FILE):
            self._path = path
            self._file.setText(path.name)

    def _holdout(self) -> Holdout | None:
        kind, fields = (
            next(kind for kind, way in self._ways.items() if way.isChecked()),
            self._analysis.model.fields,
        )
        if kind is HoldShare:
            return HoldShare(share=self._share.value() / 100, seed=self._seed.value())
        if kind is HoldValues:
            values = enumerate(fields[self._category.value].values)
            ticked = (
                value for at, value in values if self._values.item(at).checkState() == Qt.CheckState.Checked
            )
            return HoldValues(self._category.value, tuple(ticked))
        if kind is HoldAfter:
            return HoldAfter(self._ordered.value, typed_value(fields[self._ordered.value], self._cut.text()))
        if kind is HoldFile and not (self._path or isinstance(self._before, HoldFile)):
            raise UserError("Choose the file that holds the test rows.")
        return (HoldFile(self._path.name) if self._path else self._before) if kind is HoldFile else None

    def _confirm(self) -> None:
        analysis, holdout = self._analysis, self._holdout()
        path = self._path if isinstance(holdout, HoldFile) else None
        if path:
            read = partial(read_test_file, analysis)
            read_then(self._bench, self, path, read, partial(self._hold, holdout), self.complain)
        elif holdout == self._before:
            self.accept()
        else:
            self._hold(holdout, None)

    def _hold(self, holdout: Holdout | None, table: Table | None) -> None:
        work = partial(hold_back, self._analysis, holdout, table)
        self._bench.jobs.run("edit", work, self._finish, "Choosing the test rows", self.complain)

    def _finish(self, edited: Edited) -> None:
        if edited.analysis.model.testing.reused:
            again, keep = "Start the tree again", "Keep my splits"
            if (answer := prompts.ask(self, REUSED, [again, keep])) is None:
                return
            edited = start_again(edited) if answer == again else edited
        self._bench.workspace.commit("choose test rows", edited)
        self.accept()
