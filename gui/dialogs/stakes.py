"""Priors and costs: how common each class really is, and what each mistake costs."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import permutations
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QScrollArea, QWidget

from engine import wording
from engine.data.typed import typed_number
from engine.errors import UserError
from engine.splits.criterion import cost_matrix
from engine.splits.settings import Cost
from engine.tree.model import Model
from gui.kit.controls import choice
from gui.kit.widgets import STRETCH, ElidedLabel, column, label, panel, row

Key = TypeVar("Key")
MOST_AT_ONCE = 4  # classes whose every mistake is listed together
LINES_AT_ONCE = 20


class NumberList(QScrollArea, Generic[Key]):
    """Sentences that each end in a typed number. Their fields are made a few at a time, once in sight."""

    def __init__(self, texts: dict[Key, str], sentence: Callable[[Key], str]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.texts, self._sentence = texts, sentence  # a key without a text stands at 1
        self._waiting: list[Key] = []
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._add_lines)

    def offer(self, keys: Iterable[Key]) -> None:
        self._waiting, self._lines = list(keys), column(spacing=6)
        self._last: QWidget = self  # in the order of Tab
        self._lines.setContentsMargins(0, 0, 4, 0)
        self.setWidget(panel(column(self._lines, STRETCH)))
        self._add_lines()

    def _add_lines(self) -> None:
        if not self.isVisible():
            return
        for key in self._waiting[:LINES_AT_ONCE]:
            caption, field = ElidedLabel(), QLineEdit(self.texts.get(key, "1"))
            caption.setText(self._sentence(key))
            field.setAccessibleName(self._sentence(key))
            field.setFixedWidth(90)
            field.textChanged.connect(partial(self.texts.__setitem__, key))
            self._lines.addLayout(row(caption, field))
            caption.show()
            field.show()
            QWidget.setTabOrder(self._last, field)
            self._last = field
        del self._waiting[:LINES_AT_ONCE]
        if self._waiting:
            self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._add_lines()

    def number(self, key: Key) -> float:
        try:
            return typed_number(self.texts[key])
        except UserError as error:
            raise UserError(f"{self._sentence(key)}: {error}") from error


class PriorsPage(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._classes, priors = model.classes, model.settings.priors
        self._way = QComboBox()
        self._way.addItems(["As in the data", "All equally common", "As I type them"])
        self._way.setAccessibleName("How common each class is")
        shares = zip(model.classes, model.tree.root.summary.probabilities, strict=True)
        self._list = NumberList(
            {value: f"{wording.amount(100 * share)}%" for value, share in shares},
            lambda value: f"Share of “{model.target.shown(value)}”",
        )
        if isinstance(priors, dict):
            self._list.texts |= {name: f"{100 * prior:.12g}%" for name, prior in priors.items()}
        self._list.offer(model.classes)
        self._way.currentIndexChanged.connect(lambda index: self._list.setEnabled(index == 2))
        self._list.setEnabled(False)
        self._way.setCurrentIndex(("data", "equal").index(priors) if isinstance(priors, str) else 2)
        explanation = (
            "Priors say how common each class is where the tree will be used. Change them if your table "
            "holds more of a rare class than real life does, or to give a rare class an equal say."
        )
        self.setLayout(
            column(label(explanation, "muted", wrap=True), self._way, self._list, spacing=12, margin=12)
        )

    def priors(self) -> str | dict[str, float]:
        if self._way.currentIndex() < 2:
            return ("data", "equal")[self._way.currentIndex()]
        priors = {value: self._list.number(value) for value in self._classes}
        if abs((total := sum(priors.values())) - 100) <= 1:  # percentages without their signs
            return {value: prior / 100 for value, prior in priors.items()}
        if abs(total - 1) > 0.01:
            raise UserError(f"The priors add up to {wording.amount(100 * total)}%. Make them add up to 100%.")
        return priors


class CostsPage(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        classes, shown = model.classes, model.target.shown
        costs = cost_matrix(model.target, model.settings)
        self._classes, names = classes, [f"“{shown(value)}”" for value in classes]
        self._list = NumberList[tuple[int, int]](
            {
                (actual, called): wording.exact(costs[called, actual])
                for called, actual in np.argwhere(costs != 1).tolist()
                if called != actual
            },
            lambda mistake: f"Calling a {names[mistake[0]]} row {names[mistake[1]]} costs",
        )
        abouts = {index: f"Mistakes about rows that are really {name}" for index, name in enumerate(names)}
        truth = choice(abouts, 0, "Show the mistakes about")
        truth.currentIndexChanged.connect(self._offer_mistakes)
        if few := len(classes) <= MOST_AT_ONCE:
            self._list.offer(permutations(range(len(classes)), 2))
        else:
            self._offer_mistakes(0)
        self.altered = QCheckBox("Let the costs steer the splits too (altered priors)")
        self.altered.setChecked(model.settings.altered_priors)
        limit = "With two classes, costs alone" if len(classes) == 2 else "With entropy or CHAID, costs alone"
        self.setLayout(
            column(
                label(
                    "Each leaf predicts the class whose mistakes cost least. Only the ratios matter.",
                    "muted",
                    wrap=True,
                ),
                truth,
                self._list,
                self.altered,
                label(f"{limit} change what leaves predict, but never which split wins.", "muted", wrap=True),
                spacing=12,
                margin=12,
            )
        )
        truth.setHidden(few)

    def _offer_mistakes(self, actual: int) -> None:
        self._list.offer((actual, called) for called in range(len(self._classes)) if called != actual)

    def costs(self) -> tuple[Cost, ...]:
        typed = {mistake: self._list.number(mistake) for mistake in sorted(self._list.texts)}
        return tuple(
            Cost(self._classes[actual], self._classes[called], cost)
            for (actual, called), cost in typed.items()
            if cost != 1
        )
