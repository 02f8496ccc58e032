"""The choices for the selected column."""

from itertools import islice

from PySide6.QtWidgets import QWidget

from engine.data.field import Kind
from engine.data.typed import typed_value
from engine.errors import UserError
from engine.wording import exact
from gui.dialogs.form import form
from gui.importing.fields import AUTOMATIC, DATE_ORDERS, DECIMALS, items_in, items_text
from gui.importing.heading import KINDS
from gui.importing.plan import Plan
from gui.importing.values import Values
from gui.kit.controls import Choice, Entry, tick_box
from gui.kit.widgets import STRETCH, ElidedLabel, button, column, label, row


class ColumnPage(QWidget):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan, self._name = plan, plan.selected
        self._title = ElidedLabel("strong")
        self._used = tick_box("Use this column", lambda is_used: plan.use(plan.selected, is_used))
        self._predict = button("Predict it", lambda: plan.predict(plan.selected), "link")
        self._is_target = label("The column to predict", "muted")
        self._kind = Choice("Kind", self._set_kind)
        self._decimal = Choice("Decimal mark", lambda mark: plan.choose(decimal=mark))
        self._order = Choice("Date order", lambda day_first: plan.choose(day_first=day_first))
        self._blanks = Entry(
            "Missing codes", lambda text: self._enter(blanks=items_in(text)), "such as 999; -1"
        )
        self._label = Entry("Display name", self._set_label)
        self._cuts = Entry("Cut into classes at", self._set_cuts, "such as 10; 20")
        self._form = form(self._kind, self._decimal, self._order, self._blanks, self._label, self._cuts)
        self._keep_case = tick_box(
            "Keep different spellings apart",
            lambda keep: plan.choose(keep_case=keep),
            "Otherwise Yes, yes and YES are one value.",
        )
        self._values = Values(plan)
        self._title.setMinimumHeight(22)
        role = row(self._used, self._is_target, STRETCH, self._predict)
        layout = column(self._title, role, self._form, self._keep_case, margin=14)
        layout.addWidget(self._values, 1)
        layout.addStretch(0)
        self.setLayout(layout)
        plan.changed.connect(self._refresh)
        plan.selected_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        plan = self._plan
        if self._name != plan.selected and self._name in plan.table:
            for entry in (self._blanks, self._label, self._cuts):  # what was typed belongs to the last column
                entry.commit()
        self._name = name = plan.selected
        shown, choices, is_target = plan.column(name), plan.recipe.choices(name), name == plan.target
        kind = "number" if choices.cuts else plan.table[name].field.kind
        self._title.setText(name)
        self._used.setChecked(plan.is_used(name))
        self._used.setHidden(is_target)
        self._predict.setHidden(is_target)
        self._is_target.setVisible(is_target)
        found = "Automatic" if choices.kind else f"Automatic: {kind if choices.cuts else shown.field.kind}"
        self._kind.offer({None: found} | KINDS, choices.kind)
        self._decimal.offer(AUTOMATIC | DECIMALS, choices.decimal)
        self._order.offer(AUTOMATIC | DATE_ORDERS, choices.day_first)
        self._blanks.offer(items_text(choices.blanks))
        self._label.offer(choices.label)
        self._label.setPlaceholderText(shown.field.title)
        self._cuts.offer(items_text(map(exact, choices.cuts)))
        self._form.setRowVisible(
            self._decimal, kind == "number" and (bool(choices.decimal) or not shown.is_category)
        )
        self._form.setRowVisible(self._order, kind == "date" and shown.field.clock != "time")
        self._form.setRowVisible(self._cuts, kind == "number" and (is_target or bool(choices.cuts)))
        self._keep_case.setChecked(choices.keep_case)
        has_spellings = any(
            text.strip() != value and text.strip() not in choices.merges and not text.strip()[:1].isdigit()
            for value, texts in islice(shown.field.spellings.items(), 1000)
            for text in texts
        )
        self._keep_case.setVisible(kind == "category" and (choices.keep_case or has_spellings))
        self._values.setVisible(shown.is_category)
        if shown.is_category:
            self._values.offer(shown)

    def _enter(self, **changes: object) -> None:
        self._plan.read(self._plan.recipe.with_column(self._name, **changes))

    def _set_kind(self, kind: Kind | None) -> None:
        classes: dict[str, object] = {} if kind == "category" else {"merges": {}, "order": ()}
        self._plan.choose(kind=kind, cuts=(), **classes)

    def _set_label(self, text: str) -> None:
        if any(each.field.title == text and each.name != self._name for each in self._plan.table.columns):
            self._plan.refuse(f"Another column is already called “{text}”.")
        else:
            self._enter(label=text)

    def _set_cuts(self, text: str) -> None:
        field = self._plan.table[self._name].field
        # One comma between digits is a decimal or a thousands mark, not a list.
        items = items_in(text.replace(", ", ";") + ";")
        try:
            self._enter(cuts=tuple(sorted({typed_value(field, item) for item in items})))
        except UserError as error:
            self._plan.refuse(str(error))
