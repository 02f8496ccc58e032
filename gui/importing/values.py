"""A category's values, to be named, merged and put in order."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from engine.data.table import Column
from engine.wording import listed
from gui.importing.plan import Plan
from gui.kit.controls import Entry, tick_box
from gui.kit.widgets import STRETCH, button, column, label, panel, plain_tip, row
from gui.panels.cells import RIGHT

MOST = 200
VALUE, NAME, ROWS = range(3)


class Values(QWidget):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan
        self._column: Column | None = None
        self._values: list[str] = []
        self._list = QTreeWidget()
        self._list.setRootIsDecorated(False)
        self._list.setMinimumHeight(110)
        self._list.setAccessibleName("Values")
        self._list.setHeaderLabels(["Value", "Shown as", "Rows"])
        self._list.headerItem().setTextAlignment(ROWS, RIGHT)
        self._list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self._list.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self._list.setStyleSheet("QTreeView::item { height: 24px; padding: 0 3px; }")
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._list.header().setSectionResizeMode(ROWS, QHeaderView.ResizeMode.ResizeToContents)
        self._list.itemSelectionChanged.connect(self._show_tools)
        self._list.itemDoubleClicked.connect(self._start_naming)
        self._list.installEventFilter(self)

        self._name = Entry("Name for the selected values", lambda _: None)
        self._name.returnPressed.connect(self._apply_name)
        self._apply = button("Rename", self._apply_name)
        self._tools = panel(row(self._name, self._apply))
        hint = label(
            "Select a value to rename it or move it. Select several, with Ctrl or Shift, to merge them.",
            "muted",
            wrap=True,
        )
        self._ordered = tick_box("In order", self._set_ordered, "Splits then group only neighbouring values.")
        self._up = button("Move up", lambda: self._move(-1), "link")
        self._down = button("Move down", lambda: self._move(1), "link")
        self._part = button("Unmerge", self._unmerge, "link")
        moves = row(self._ordered, STRETCH, self._part, self._up, self._down, spacing=0)
        layout = column(hint, self._list, self._tools, moves, spacing=6)
        layout.setStretch(1, 1)
        layout.addStretch(0)
        self.setLayout(layout)

    def offer(self, shown: Column) -> None:
        if shown is not self._column:
            selected = self._selected() if self._column and self._column.name == shown.name else []
            self._column = shown
            self._fill(shown, selected)
        self._show_tools()

    def _fill(self, shown: Column, selected: list[str]) -> None:
        field = shown.field
        self._list.clear()
        self._values = list(field.values[:MOST])
        for value, count in zip(self._values, shown.overview.counts[:MOST].tolist(), strict=True):
            texts = [" ".join(value.split()), field.value_labels.get(value, ""), f"{count:,}"]
            item = QTreeWidgetItem(self._list, texts)
            item.setTextAlignment(ROWS, RIGHT)
            item.setToolTip(VALUE, plain_tip("\n".join([value, *field.spellings.get(value, ())[:10]])))
            item.setSelected(value in selected)
        # No taller than its values, so that the tools stand right beneath them.
        height = self._list.header().sizeHint().height() + self._list.sizeHintForRow(0) * len(self._values)
        self._list.setMaximumHeight(max(height + 6, self._list.minimumHeight()))
        self._list.headerItem().setText(VALUE, f"First {MOST}" if len(field.values) > MOST else "Value")

    def _selected(self) -> list[str]:
        places = sorted(map(self._list.indexOfTopLevelItem, self._list.selectedItems()))
        return [self._values[place] for place in places]

    def _show_tools(self) -> None:
        if self._column is None:
            return
        selected, field = self._selected(), self._column.field
        choices = self._plan.recipe.choices(field.name)
        is_free = not choices.cuts and len(field.values) <= MOST
        self._tools.setVisible(bool(selected))
        self._apply.setText("Merge" if len(selected) > 1 else "Rename")
        self._apply.setEnabled(len(selected) == 1 or not choices.cuts)
        self._name.setPlaceholderText("Name of the merged class" if len(selected) > 1 else "Name to show")
        self._name.offer(field.value_labels.get(selected[0], "") if len(selected) == 1 else "")
        self._ordered.setChecked(field.ordered)
        self._ordered.setEnabled(is_free and (bool(choices.order) or not field.ordered))
        self._part.setVisible(any(value in choices.merges.values() for value in selected))
        for mover, end in ((self._up, self._values[:1]), (self._down, self._values[-1:])):
            mover.setVisible(is_free and len(selected) == 1)
            mover.setEnabled(selected != end)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Typing on a selected value begins its name, as it would in a spreadsheet."""
        typed = event.text() if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress else ""
        if typed.isalnum() and self._selected():
            self._start_naming()
            self._name.insert(typed)
            return True
        return False

    def _start_naming(self) -> None:
        self._name.setFocus()
        self._name.selectAll()

    def _apply_name(self) -> None:
        selected, name = self._selected(), self._name.text().strip()
        choices = self._plan.recipe.choices(self._plan.selected)
        self._name.setModified(False)
        if len(selected) == 1:
            labels = choices.value_labels | {selected[0]: name}
            shown = [labels.get(value) or value for value in self._values]
            if shown.count(name) > 1:
                self._plan.refuse(f"Another value is already shown as “{name}”. To join them, merge them.")
            else:
                self._plan.choose(value_labels={value: text for value, text in labels.items() if text})
        elif selected and not choices.cuts:
            name = name or listed(selected if len(selected) < 5 else [*selected[:2], "others"], "or")
            merges = {value: name if old in selected else old for value, old in choices.merges.items()}
            merges |= {value: name for value in selected if value not in choices.merges.values()}
            is_ordered = self._column and self._column.field.ordered
            order = [name if value in selected else value for value in self._values] if is_ordered else []
            labels = {value: text for value, text in choices.value_labels.items() if value not in selected}
            self._plan.choose(merges=merges, order=tuple(dict.fromkeys(order)), value_labels=labels)

    def _unmerge(self) -> None:
        selected, choices = self._selected(), self._plan.recipe.choices(self._plan.selected)
        parts = {name: [value for value, each in choices.merges.items() if each == name] for name in selected}
        self._plan.choose(
            merges={value: name for value, name in choices.merges.items() if name not in selected},
            order=tuple(part for value in choices.order for part in parts.get(value) or [value]),
        )

    def _set_ordered(self, is_ordered: bool) -> None:
        self._plan.choose(order=tuple(self._values) if is_ordered else ())

    def _move(self, step: int) -> None:
        (value,) = self._selected()
        order = list(self._plan.recipe.choices(self._plan.selected).order)
        order = order if sorted(order) == sorted(self._values) else list(self._values)
        place = order.index(value)
        order.insert(max(place + step, 0), order.pop(place))
        self._plan.choose(order=tuple(order))
