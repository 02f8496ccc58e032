"""Beneath the table: the questions, the warnings, and the notes on what was decided."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from engine.data.remarks import Question
from engine.wording import counted
from gui.importing.fields import empty
from gui.importing.plan import Plan
from gui.kit.controls import Choice
from gui.kit.widgets import STRETCH, button, column, label, panel, row

TALLEST = 210
MOST_CARDS, MOST_NOTES, MOST_BUTTONS = 6, 100, 3


class Notices(QScrollArea):
    def __init__(self, plan: Plan) -> None:
        super().__init__(widgetResizable=True)
        self._plan = plan
        self._items = column(spacing=6)
        self._content = panel(column(self._items, STRETCH, spacing=0))
        self._content.setContentsMargins(16, 10, 16, 10)
        self.setWidget(self._content)
        self.setAccessibleName("Notes on the file")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        plan.changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def _fit(self) -> None:
        self.setFixedHeight(min(max(self._content.heightForWidth(self.width() - 12), 0), TALLEST))

    def _refresh(self) -> None:
        empty(self._items)
        for widget in self._widgets():
            self._items.addWidget(widget)
            widget.show()
        self.setHidden(not self._items.count())
        self._fit()

    def _widgets(self) -> Iterator[QWidget]:
        plan, questions = self._plan, self._plan.questions
        if len(questions) > 1:
            all_as_shown = partial(plan.answer, [each.answers[0] for each in questions])
            title = label(counted(len(questions), "question"), "strong")
            yield panel(row(title, button("Keep them all as shown", all_as_shown, "link"), STRETCH))
        yield from map(self._asked, questions[:MOST_CARDS])
        suspects = [name for name in plan.giveaways if plan.is_used(name) and name not in plan.trusted]
        for name in suspects[:MOST_CARDS]:
            yield _card(
                f"“{plan.table[name].field.title}” predicts “{plan.table[plan.target].field.title}” almost "
                "perfectly on its own. If it is only known afterwards, it gives the answer away.",
                button("Leave it out", partial(plan.use, name, False)),
                button("Keep it", partial(plan.trust, name)),
            )
        asked = {each.text for each in plan.table.questions}
        notes = [f"•  {note}" for note in plan.table.notes if note not in asked]
        if blanks := plan.table[plan.target].overview.blanks:
            target = plan.table[plan.target].field.title
            notes.append(f"•  {counted(blanks, 'row')} with no “{target}” won't be used to build the tree.")
        if notes:
            more = [f"… and {len(notes) - MOST_NOTES:,} more."] if len(notes) > MOST_NOTES else []
            yield label("\n".join([*notes[:MOST_NOTES], *more]), "muted", wrap=True)

    def _asked(self, question: Question) -> QWidget:
        answers = question.answers
        shown = answers if len(answers) <= MOST_BUTTONS else answers[:1]
        controls: list[QWidget] = [button(each.label, partial(self._plan.answer, [each])) for each in shown]
        if others := answers[len(shown) :]:
            choice = Choice(
                "Other readings", lambda index: self._plan.answer(list(others[index : index + 1]))
            )
            labels = dict(enumerate(each.label for each in others))
            choice.offer({len(others): "Something else…"} | labels, len(others))
            choice.setMinimumWidth(170)
            choice.view().setMinimumWidth(280)
            controls.append(choice)
        return _card(question.text, *controls)


def _card(text: str, *controls: QWidget) -> QWidget:
    words = label(text, wrap=True)
    words.setMinimumWidth(120)
    for control in controls:
        control.setAccessibleDescription(text)
    layout = row(words, *controls, margin=8)
    layout.setStretch(0, 1)
    card = panel(layout)
    card.setProperty("look", "notice")
    card.setStyleSheet('QFrame[look="notice"] { border-radius: 8px; }')
    return card
