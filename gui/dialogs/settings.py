"""The method's settings, in one dialog that a beginner never needs."""

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QTabWidget, QWidget

from engine import edits, wording
from engine.data.typed import typed_number
from engine.edits import Edited
from engine.errors import UserError
from engine.splits.settings import Limits, Settings
from engine.tree.model import Model
from gui.dialogs.form import FormDialog, form
from gui.dialogs.stakes import CostsPage, PriorsPage
from gui.kit.controls import choice, whole_number
from gui.kit.widgets import STRETCH, column, label

if TYPE_CHECKING:
    from gui.workbench import Workbench

CRITERIA = {
    "gini": (
        "Gini impurity",
        "How often two rows drawn from a branch would differ in class. The usual choice.",
    ),
    "entropy": (
        "Entropy (information gain)",
        "The uncertainty left in each branch. With a branch for each value, this is ID3.",
    ),
    "chaid": ("CHAID (chi-square)", "Merges values that don't differ, and ranks attributes by significance."),
}
VARIANCE = "Variance", "The target is a number, so the best split leaves the least spread in its branches."
DEEPEST = 50


class SplitsPage(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        settings = model.settings
        self._criteria = {settings.criterion: VARIANCE} if model.is_regression else CRITERIA
        self._criterion = choice(
            {name: texts[0] for name, texts in self._criteria.items()}, settings.criterion
        )
        self._meaning = label(look="muted", wrap=True)
        self._branches = choice(
            {"two": "The best two groups", "each": "A branch for each value"}, settings.branches
        )
        self._min_leaf = whole_number(1, 10**8, settings.min_leaf)
        weights: dict[str | None, str] = {
            name: field.title
            for name, field in model.fields.items()
            if (field.kind == "number" and name != settings.target) or name == settings.weight
        }
        self._weights: dict[str | None, str] = {None: "None: every row counts once", **weights}
        self._weight = choice({settings.weight: self._weights[settings.weight]}, settings.weight)
        lines = form(
            ("Score splits by", self._criterion),
            ("", self._meaning),
            ("Split categories into", self._branches),
            ("Fewest rows in a branch", self._min_leaf),
            ("Row weights", self._weight),
            ("", label("A row of weight 2 counts as two rows, as in a survey.", "muted", wrap=True)),
        )
        self.setLayout(column(lines, STRETCH, margin=12))
        self._is_regression = model.is_regression
        self._criterion.setEnabled(not model.is_regression)
        self._criterion.currentIndexChanged.connect(self._explain)
        self._explain()

    def showEvent(self, event: QShowEvent) -> None:
        """The list is filled last: Qt measures all of it each time that it is given a new parent."""
        self._weight.offer(self._weights, self._weight.value)

    def _explain(self) -> None:
        self._meaning.setText(self._criteria[self._criterion.value][1])
        self._branches.setEnabled(self._is_regression or self._criterion.value != "chaid")

    def choices(self) -> dict[str, Any]:
        return {
            "criterion": self._criterion.value,
            "branches": self._branches.value,
            "min_leaf": self._min_leaf.value(),
            "weight": self._weight.value,
        }


class LimitsPage(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        limits = model.settings.limits
        self._prune = QCheckBox("Pick the size by cross-validation")
        self._prune.setChecked(limits.prune)
        risks = {
            "squared error": "Squared error (protects rare classes)",
            "misclassification": "The cost of wrong predictions",
        }
        self._risk = choice({limits.risk: "Squared error"} if model.is_regression else risks, limits.risk)
        self._depth = whole_number(1, max(DEEPEST, limits.max_depth), limits.max_depth)
        self._share = QLineEdit(f"{100 * limits.min_leaf_share:.12g}")
        self._leaves = whole_number(1, 10**6, limits.max_leaves or 1)
        self._leaves.setSpecialValueText("No limit")
        self._improvement = QLineEdit(wording.exact(limits.min_improvement))
        lines = form(
            ("Judge sizes by", self._risk),
            ("Most levels", self._depth),
            ("Smallest leaf, in % of all rows", self._share),
            ("Most leaves", self._leaves),
            ("Least improvement", self._improvement),
            ("", label("A node's share of the rows × the fall in its impurity.", "muted", wrap=True)),
        )
        note = label("Auto-grow works well without any of these.", "muted")
        self.setLayout(column(note, self._prune, lines, STRETCH, spacing=12, margin=12))

    def limits(self) -> Limits:
        share, improvement = (
            typed_number(self._share.text().replace("%", "")),
            typed_number(self._improvement.text()),
        )
        if not 0 <= share <= 50:
            raise UserError("The smallest leaf must be from 0% to 50% of the rows.")
        if improvement < 0:
            raise UserError("The least improvement can't be negative.")
        return Limits(
            max_depth=self._depth.value(),
            min_leaf_share=share / 100,
            max_leaves=self._leaves.value() if self._leaves.value() > 1 else None,
            min_improvement=improvement,
            prune=self._prune.isChecked(),
            risk=self._risk.value,
        )


class SettingsDialog(FormDialog):
    def __init__(self, bench: "Workbench", at_costs: bool = False) -> None:
        super().__init__(bench.shell, "Settings")
        self._workspace, model = bench.workspace, bench.workspace.model
        self._splits, self._limits = SplitsPage(model), LimitsPage(model)
        self._stakes = None if model.is_regression else (PriorsPage(model), CostsPage(model))
        tabs = QTabWidget()
        tabs.setAccessibleName("Kinds of settings")
        tabs.addTab(self._splits, "Splits")
        for page, title in zip(self._stakes or (), ("Priors", "Costs"), strict=False):
            tabs.addTab(page, title)
        tabs.addTab(self._limits, "Auto-grow")
        if at_costs and self._stakes:
            tabs.setCurrentWidget(self._stakes[1])
        self.lay_out(tabs, "Apply", self._apply)
        self.resize(580, 470)
        self.rejected.connect(lambda: bench.jobs.cancel("settings"))

    def _settings(self) -> Settings:
        choices = self._splits.choices() | {"limits": self._limits.limits()}
        if self._stakes:
            priors, costs = self._stakes
            choices |= {
                "priors": priors.priors(),
                "costs": costs.costs(),
                "altered_priors": costs.altered.isChecked(),
            }
        return replace(self._workspace.model.settings, **choices)

    def _apply(self) -> None:
        """The dialog stays until the tree is rescored, so a refusal loses nothing that was typed."""
        analysis, settings = self._workspace.analysis, self._settings()

        def finish(edited: Edited) -> None:
            self._workspace.commit("change of settings", edited)
            self.accept()

        if settings == analysis.settings:
            self.accept()
        else:
            self._workspace.jobs.run(
                "settings",
                lambda progress: edits.reanalyse(analysis, settings, progress=progress),
                finish,
                "Rescoring the tree",
                self.complain,
            )
