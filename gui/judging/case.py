"""The "Try a case" drawer: a form for one row, which lights its path as it is filled."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QScrollArea, QWidget

from engine.data.field import Field
from engine.data.typed import EXAMPLES, typed_value
from engine.errors import UserError
from engine.judging.case import OTHER, Answer, Outcome, asking_order, named_values, try_case
from gui.drawers import Drawer
from gui.kit.controls import Choice, tick_box
from gui.kit.widgets import STRETCH, ElidedLabel, Sentence, button, column, panel, row

if TYPE_CHECKING:
    from gui.workbench import Workbench

TITLE = "Try a case"
UNANSWERED = ""
ASKED_AT_ONCE = 10  # columns; the others join the form when a case's path needs them


class Question(QWidget):
    """One column's field. Its answer is UNANSWERED, None for a blank, a category or a number."""

    def __init__(self, field: Field, values: list[str], on_change: Callable[[], object]) -> None:
        super().__init__()
        self.field, self.values = field, values
        self.caption = ElidedLabel()
        self.caption.setText(field.title)
        self.caption.setMaximumWidth(180)
        self._choice: Choice | None = None
        if field.kind == "category":
            self._choice = Choice(field.title, lambda _: on_change())
            self._choice.offer({UNANSWERED: ""}, UNANSWERED)
            self.setLayout(row(self._choice))
            self.setFocusProxy(self._choice)
        else:
            self._entry = QLineEdit(
                placeholderText=EXAMPLES[field.clock if field.kind == "date" else "number"]
            )
            self._entry.setAccessibleName(field.title)
            self._entry.textEdited.connect(lambda: on_change())
            self._missing = tick_box("Missing", lambda _: on_change())
            self._missing.setAccessibleName(f"{field.title} is missing")
            self._missing.toggled.connect(self._entry.setDisabled)
            self.setLayout(row(self._entry, self._missing))
            self.setFocusProxy(self._entry)

    def showEvent(self, event: QShowEvent) -> None:
        """The list is filled last: Qt measures all of it each time that it is given a new parent."""
        if self._choice is not None and self._choice.count() == 1:
            options = {UNANSWERED: "", **{value: self.field.shown(value) for value in self.values}}
            self._choice.offer({**options, OTHER: "(something else)", None: "(missing)"}, UNANSWERED)

    @property
    def answer(self) -> Answer:
        if self._choice is not None:
            return cast(Answer, self._choice.value)
        if self._missing.isChecked():
            return None
        return typed_value(self.field, self._entry.text()) if self._entry.text().strip() else UNANSWERED


class Case(Drawer):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._questions: dict[str, Question] = {}
        self._form = QScrollArea(widgetResizable=True)
        self._answer, self._reason = Sentence("Answer", "heading"), Sentence("Reason")
        self._problem = Sentence("Problem", "warning")
        clear = row(button("Clear the form", self._clear, "link"), STRETCH)
        result = QScrollArea(widgetResizable=True)
        result.setWidget(panel(column(self._answer, self._reason, self._problem, clear, STRETCH)))
        whole = row(self._form, result, spacing=20, margin=12)
        whole.setStretch(0, 1)
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def refresh(self) -> None:
        """What was typed stays through edits of the tree."""
        model, before = self.workspace.model, self._questions
        order = asking_order(model)
        names = [name for at, name in enumerate(order) if at < ASKED_AT_ONCE or name in before]
        wanted = {name: (model.fields[name], named_values(model, name)) for name in names}
        if wanted != {name: (each.field, each.values) for name, each in before.items()} or not wanted:
            self._questions, self._grid = {}, QGridLayout()
            self._grid.setContentsMargins(0, 0, 6, 0)
            self._grid.setColumnStretch(1, 1)
            for name, (field, values) in wanted.items():
                is_kept = name in before and (before[name].field, before[name].values) == (field, values)
                self._add(before[name] if is_kept else Question(field, values, self._try))
            self._form.setWidget(panel(column(self._grid, STRETCH)))
        self._try()

    def _add(self, question: Question) -> None:
        line = len(self._questions)
        self._questions[question.field.name] = question
        self._grid.addWidget(question.caption, line, 0)
        self._grid.addWidget(question, line, 1)

    def begin(self) -> None:
        next(iter(self._questions.values()), self).setFocus()

    def _clear(self) -> None:
        self._questions = {}
        self.refresh()
        self.begin()

    def _try(self) -> None:
        model, answers, problems = self.workspace.model, {}, []
        for name, question in self._questions.items():
            try:
                if (answer := question.answer) != UNANSWERED:
                    answers[name] = answer
            except UserError as error:
                problems.append(f"{question.field.title}: {error}")
        self.bench.jobs.run(
            "case",
            lambda _: try_case(model, answers),
            lambda found: self._present(found, problems),
            patience=0.02,
        )

    def _present(self, found: Outcome, problems: list[str]) -> None:
        model = self.workspace.model
        if found.asks and found.asks not in self._questions:
            last = [*self._questions.values()][-1]
            self._add(added := Question(model.fields[found.asks], named_values(model, found.asks), self._try))
            self.setTabOrder(last, added)
        self._answer.say(found.answer)
        self._reason.say(found.reason)
        self._problem.say("\n".join([*problems, *found.cautions]))
        for name, question in self._questions.items():
            if (style := "font-weight: 600" if name == found.asks else "") != question.caption.styleSheet():
                question.caption.setStyleSheet(style)
        self.workspace.light(frozenset(found.path))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.bench.jobs.cancel("case")
            self.workspace.light(frozenset())
