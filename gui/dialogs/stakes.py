"""Priors and costs: how common each class really is, and what each mistake costs."""

from collections.abc import Sequence
from functools import partial
from itertools import permutations
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QScrollArea, QWidget

from engine import wording
from engine.data.typed import typed_number
from engine.errors import UserError
from engine.splits.criterion import cost_matrix
from engine.splits.settings import Cost
from engine.tree.model import Model
from gui.kit.widgets import STRETCH, ElidedLabel, column, label, panel, row

Key = TypeVar("Key")
MOST_AT_ONCE = 4  # classes whose every mistake is listed together


class NumberList(QScrollArea, Generic[Key]):
    """Sentences that each end in a typed number."""

    def __init__(self, texts: dict[Key, str], sentences: dict[Key, str]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.texts, self._sentences = texts, sentences

    def offer(self, keys: Sequence[Key]) -> None:
        lines = []
        for key in keys:
            caption, field = ElidedLabel(), QLineEdit(self.texts[key])
            caption.setText(self._sentences[key])
            field.setAccessibleName(self._sentences[key])
            field.setFixedWidth(90)
            field.textChanged.connect(partial(self.texts.__setitem__, key))
            lines.append(row(caption, field))
        self.setWidget(panel(column(*lines, STRETCH, spacing=6)))

    def number(self, key: Key) -> float:
        try:
            return 1.0 if self.texts[key] == "1" else typed_number(self.texts[key])
        except UserError as error:
            raise UserError(f"{self._sentences[key]}: {error}") from error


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
            {value: f"Share of “{model.target.shown(value)}”" for value in model.classes},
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
        self._mistakes = list(permutations(range(len(classes)), 2))
        self._classes = classes
        self._list = NumberList(
            {(actual, called): wording.exact(costs[called, actual]) for actual, called in self._mistakes},
            {
                (actual, called): f"Calling a “{shown(classes[actual])}” row “{shown(classes[called])}” costs"
                for actual, called in self._mistakes
            },
        )
        truth = QComboBox()
        truth.setAccessibleName("Show the mistakes about")
        truth.addItems([f"Mistakes about rows that are really “{shown(value)}”" for value in classes])
        truth.currentIndexChanged.connect(
            lambda index: self._list.offer([each for each in self._mistakes if each[0] == index])
        )
        few = len(classes) <= MOST_AT_ONCE
        self._list.offer(self._mistakes if few else self._mistakes[: len(classes) - 1])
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

    def costs(self) -> tuple[Cost, ...]:
        typed = {mistake: self._list.number(mistake) for mistake in self._mistakes}
        return tuple(
            Cost(self._classes[actual], self._classes[called], cost)
            for (actual, called), cost in typed.items()
            if cost != 1
        )
