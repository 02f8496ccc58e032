"""What the preview has settled so far. Its parts read this and ask it for changes."""

from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from engine.data.read import retyped
from engine.data.recipe import Recipe
from engine.data.remarks import Answer, Question
from engine.data.table import Column, Table
from engine.errors import UserError
from engine.explaining.first_look import giveaways, likely_target
from engine.progress import Progress
from engine.splits.target import as_target
from engine.threads import spread
from gui.jobs import PATIENCE, Jobs

READING, ADVICE = "preview reading", "preview advice"


class Reading(NamedTuple):
    table: Table
    target: str
    outcome: Column | str  # the target as it will be predicted, or why it can't be


def reading(table: Table, target: str | None) -> Reading:
    """All that the preview needs a pass over the rows for, so that it makes none on the GUI thread."""
    if target is None or target not in table:
        target = likely_target(table)
    spread(attrgetter("overview"), table.columns, len(table))
    try:
        outcome = as_target(table[target])
    except UserError as error:
        return Reading(table, target, str(error))
    _ = outcome.overview
    return Reading(table, target, outcome)


class Plan(QObject):
    changed = Signal()
    selected_changed = Signal()

    def __init__(self, parent: QObject, jobs: Jobs, first: Reading, ignored: tuple[str, ...]) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.table, self.target, self.outcome = first
        # While the table is being read again, these two are ahead of it.
        self.recipe, self.wanted_target = self.table.recipe, self.target
        self.ignored = set(ignored)
        self.selected = self.target
        self.giveaways: list[str] = []
        self.trusted: set[str] = set()  # the giveaways that the user keeps
        self.trouble = ""  # why the last change was refused
        self._advise()

    @property
    def questions(self) -> list[Question]:
        return [each for each in self.table.questions if each.column is None or self.is_used(each.column)]

    @property
    def left_out(self) -> set[str]:
        return {name for name in self.ignored if name in self.table and not self.is_used(name)}

    def is_used(self, name: str) -> bool:
        return name not in self.ignored or name == self.target

    def column(self, name: str) -> Column:
        """A column as the tree will see it: a target's few whole numbers are classes."""
        return self.outcome if name == self.target and isinstance(self.outcome, Column) else self.table[name]

    def select(self, name: str) -> None:
        if name != self.selected:
            self.selected = name
            self.selected_changed.emit()

    def use(self, name: str, is_used: bool) -> None:
        (self.ignored.discard if is_used else self.ignored.add)(name)
        self.changed.emit()

    def trust(self, name: str) -> None:
        self.trusted.add(name)
        self.changed.emit()

    def predict(self, name: str) -> None:
        self.wanted_target = name
        self.select(name)
        self.read(self.recipe)

    def choose(self, **changes: Any) -> None:
        """Change how the selected column is read."""
        self.read(self.recipe.with_column(self.selected, **changes))

    def answer(self, answers: list[Answer]) -> None:
        recipe = self.recipe
        for answer in answers:
            recipe = recipe.following(self.table.recipe, answer.recipe)
        self.read(recipe)

    def read(self, recipe: Recipe) -> None:
        self.recipe = recipe
        table, target = self.table, self.wanted_target

        def work(progress: Progress) -> Reading:
            return reading(table if recipe == table.recipe else retyped(table, recipe, progress), target)

        self._jobs.run(READING, work, self._show, "Reading", self.refuse, PATIENCE)

    def refuse(self, message: str) -> None:
        """Go back to the last table that could be read."""
        self._jobs.cancel(READING)
        self.recipe, self.wanted_target, self.trouble = self.table.recipe, self.target, message
        self.changed.emit()

    def close(self) -> None:
        self._jobs.cancel(READING, ADVICE)

    def _show(self, result: Reading) -> None:
        if result.target != self.target:
            self.giveaways, self.trusted = [], set()
        self.table, self.target, self.outcome = result
        self.recipe, self.wanted_target, self.trouble = self.table.recipe, self.target, ""
        self.selected = self.selected if self.selected in self.table else self.target
        self.giveaways = [name for name in self.giveaways if name in self.table]
        self.changed.emit()
        self._advise()

    def _advise(self) -> None:
        self._jobs.run(
            ADVICE, partial(giveaways, self.table, self.target), self._warn, "Checking the columns"
        )

    def _warn(self, names: list[str]) -> None:
        if names != self.giveaways:
            self.giveaways = names
            self.changed.emit()
