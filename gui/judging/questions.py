"""What a later file leaves open, such as day or month first. The tree isn't used on a guess."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QScrollArea, QWidget

from engine.data.read import retyped
from engine.data.recipe import Recipe
from engine.data.remarks import Question
from engine.data.table import Table
from engine.progress import Progress
from engine.saving.files import holds_tree
from gui.dialogs.form import FormDialog
from gui.kit import prompts
from gui.kit.controls import Choice
from gui.kit.widgets import STRETCH, column, label, panel, row

if TYPE_CHECKING:
    from gui.workbench import Workbench

Subject = tuple[str | None, frozenset[str]]


def _subject(question: Question) -> Subject:
    """The same for a question however it has been answered."""
    return question.column, frozenset(answer.label for answer in question.answers)


class Card(QWidget):
    def __init__(self, question: Question, on_answer: Callable[[], object]) -> None:
        super().__init__()
        self.question, self._on_answer = question, on_answer
        self._words = label(question.text, wrap=True)
        self._choice = Choice(f"How to read {question.column or 'the file'}", self._note_answer)
        self._choice.setAccessibleDescription(question.text)
        self._choice.setMinimumWidth(210)
        self._choice.view().setMinimumWidth(300)
        self.setFocusProxy(self._choice)
        labels = {answer.label: answer.label for answer in question.answers}
        self._choice.offer({"": "Choose the right one"} | labels, "")
        line = row(self._words, self._choice, margin=8)
        line.setStretch(0, 1)
        frame = panel(line)
        frame.setProperty("look", "notice")
        self.setLayout(column(frame))

    @property
    def answer(self) -> str:
        return str(self._choice.value)

    def _note_answer(self, answer: str) -> None:
        """The question's own words name the guess, which no longer holds."""
        name = f"“{self.question.column}”" if self.question.column else "the file"
        self._words.setText(f"Your answer about {name}:" if answer else self.question.text)
        self._on_answer()


class Questions(QWidget):
    """An answered question stays in sight, so that the user can change their mind."""

    def __init__(self, on_answer: Callable[[], object]) -> None:
        super().__init__()
        self._on_answer = on_answer
        self._cards: dict[Subject, Card] = {}
        self._lines = column(spacing=6)
        self.setLayout(self._lines)

    @property
    def are_answered(self) -> bool:
        return all(card.answer for card in self._cards.values())

    def ask(self, questions: Sequence[Question]) -> None:
        asked = {_subject(each): each for each in questions}
        for subject in [each for each, card in self._cards.items() if not (card.answer or each in asked)]:
            self._cards.pop(subject).deleteLater()
        for subject, question in asked.items():
            if subject not in self._cards:
                self._cards[subject] = card = Card(question, self._on_answer)
                self._lines.addWidget(card)
        self.setVisible(bool(self._cards))
        cards = [*self._cards.values()]
        for card, following in pairwise(cards):
            self.setTabOrder(card, following)
        if cards and not any(card.answer for card in cards):
            cards[0].setFocus()

    def forget(self) -> None:
        while self._cards:
            self._cards.popitem()[1].deleteLater()

    def settle(self, recipe: Recipe) -> Recipe:
        """The recipe with what sets each chosen answer apart from the others."""
        for card in self._cards.values():
            answers = {each.label: each.recipe for each in card.question.answers}
            for other in answers.values() if card.answer else ():
                recipe = recipe.following(other, answers[card.answer])
        return recipe


class QuestionsDialog(FormDialog):
    def __init__(
        self, parent: QWidget, table: Table, asked: Sequence[Question], go_on: Callable[[Recipe], object]
    ) -> None:
        super().__init__(parent, "How to read the file")
        questions = Questions(lambda: self.confirm_button.setEnabled(questions.are_answered))
        body = QScrollArea(widgetResizable=True)
        body.setWidget(panel(column(questions, STRETCH)))
        questions.ask(asked)
        heading = label(f"“{table.name}” can be read in more than one way.", "strong", wrap=True)
        self.lay_out(column(heading, body), "Continue", self.accept)
        self.confirm_button.setEnabled(False)
        self.accepted.connect(lambda: go_on(questions.settle(table.recipe)))
        self.resize(640, 280)


def read_then(
    bench: "Workbench",
    parent: QWidget,
    path: Path,
    read: Callable[[Path, Progress], Table],
    go_on: Callable[[Table], object],
    on_failure: Callable[[str], object] | None = None,
) -> None:
    """Read a file for an edit, and put its questions. A project's were put when it was made."""
    run = partial(bench.jobs.run, "edit", title=f"Reading {path.name}", on_failure=on_failure)

    def ask(table: Table) -> None:
        ignored = bench.workspace.model.settings.ignored
        if holds_tree(path) or not (
            asked := [each for each in table.questions if each.column not in ignored]
        ):
            go_on(table)
        else:
            dialog = QuestionsDialog(
                parent, table, asked, lambda recipe: run(partial(retyped, table, recipe), go_on)
            )
            prompts.show(dialog)

    run(partial(read, path), ask)
