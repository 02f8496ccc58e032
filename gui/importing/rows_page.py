"""The conditions that rows must meet to be kept."""

from functools import partial
from typing import get_args

from PySide6.QtWidgets import QComboBox, QWidget

from engine.data.preparation import filter_text
from engine.data.recipe import RowFilter, Test
from gui.importing.fields import empty
from gui.importing.plan import Plan
from gui.kit.controls import Choice
from gui.kit.widgets import STRETCH, button, column, label, panel, row

COMPARISONS = {"<": "is less than", "≤": "is at most", ">": "is more than", "≥": "is at least"}
MOMENTS = {"<": "is before", "≤": "is no later than", ">": "is after", "≥": "is no earlier than"}
MOST_VALUES = 500


class RowsPage(QWidget):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan
        self._seen: dict[str, dict[str, None]] = {}  # values stay on offer once a condition has removed them
        self._conditions = column(spacing=4)
        self._column = Choice("Column of the condition", lambda _: self._offer_tests())
        self._test = Choice("Test", lambda _: self._offer_values())
        self._value = QComboBox(
            editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=20
        )
        self._value.setAccessibleName("Value")
        self._value.setSizeAdjustPolicy(self._column.sizeAdjustPolicy())
        if entry := self._value.lineEdit():
            entry.returnPressed.connect(self._add)
        self.setLayout(
            column(
                label("Keep only the rows where", "strong"),
                self._conditions,
                self._column,
                self._test,
                self._value,
                row(STRETCH, button("Add condition", self._add)),
                STRETCH,
                margin=14,
            )
        )
        plan.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        plan = self._plan
        empty(self._conditions)
        for condition in plan.recipe.filters:
            remove = button("Remove", partial(self._remove, condition), "link")
            remove.setAccessibleName(f"Remove {filter_text(condition)}")
            line = row(label(filter_text(condition), wrap=True), remove, margin=6)
            line.setStretch(0, 1)
            self._conditions.addWidget(card := panel(line))
            card.setProperty("look", "notice")
        before = self._column.value if self._column.count() else None
        self._column.offer({each.name: each.field.title for each in plan.table.columns}, before)
        self._offer_tests()

    def _offer_tests(self) -> None:
        field = self._plan.table[self._column.value].field
        words = MOMENTS if field.kind == "date" else COMPARISONS
        has_order = field.kind != "category" or field.ordered
        tests = {test: words.get(test, test) for test in get_args(Test) if has_order or test not in words}
        self._test.offer(tests, self._test.value if self._test.count() else None)
        self._offer_values()

    def _offer_values(self) -> None:
        field = self._plan.table[self._column.value].field
        if not any(each.column == field.name for each in self._plan.recipe.filters):
            self._seen.pop(field.name, None)
        seen = self._seen.setdefault(field.name, {})
        seen |= dict.fromkeys(map(field.shown, field.values[:MOST_VALUES]))
        if list(seen) != [self._value.itemText(index) for index in range(self._value.count())]:
            self._value.clear()
            self._value.addItems(list(seen))
        self._value.setVisible("missing" not in self._test.value)

    def _add(self) -> None:
        name, test, recipe = self._column.value, self._test.value, self._plan.recipe
        text = self._value.currentText().strip()
        named = {shown: value for value, shown in self._plan.table[name].field.value_labels.items()}
        values: tuple[str, ...] = () if "missing" in test or not text else (named.get(text, text),)
        # A second value for the same column is an alternative: no row could have both.
        same = [each for each in recipe.filters if (each.column, each.test) == (name, test)]
        if same and test in ("is", "is not"):
            values = tuple(dict.fromkeys(same[0].values + values))
        others = [each for each in recipe.filters if each not in same]
        self._plan.read(recipe.changed(filters=(*others, RowFilter(name, test, values))))

    def _remove(self, condition: RowFilter) -> None:
        recipe = self._plan.recipe
        self._plan.read(recipe.changed(filters=tuple(each for each in recipe.filters if each != condition)))
