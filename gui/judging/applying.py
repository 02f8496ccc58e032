"""The dialog that applies the tree to another file."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QCheckBox, QScrollArea

from engine.data.formats.files import read_grid
from engine.data.grid import Source
from engine.data.read import MissingColumns
from engine.data.recipe import Recipe
from engine.data.remarks import quoted
from engine.export import sheet
from engine.export.scored import Scored, score
from engine.judging.other_files import read_to_score
from engine.progress import Progress
from engine.saving.files import holds_tree
from engine.wording import counted
from gui.commands.files import ANY_FILE
from gui.dialogs.form import FormDialog, form
from gui.judging.questions import Questions
from gui.kit import prompts
from gui.kit.controls import Choice
from gui.kit.widgets import STRETCH, Sentence, column, label, panel

if TYPE_CHECKING:
    from gui.workbench import Workbench

LANE = "apply"
QUICK_SHEET_ROWS = 100_000  # past this, a workbook is slow to write and to open
OPEN = "This file can be read in more than one way. Answer below, so that every row is scored rightly."
ADDED = "Every row and column is kept. Added are the leaf, the prediction{}, and a flag for unseen values."


class Reading(NamedTuple):
    source: Source
    result: Scored | MissingColumns
    summary: str = ""
    unseen: tuple[str, ...] = ()


def apply_tree(bench: "Workbench") -> None:
    if path := prompts.file_to_open(bench.shell, "Apply the tree to", ANY_FILE):
        prompts.show(ApplyDialog(bench, path))


class ApplyDialog(FormDialog):
    def __init__(self, bench: "Workbench", path: Path) -> None:
        super().__init__(bench.shell, "Apply the tree")
        self._bench, self._model, self._path = bench, bench.workspace.model, path
        self._scored: Scored | None = None
        self._stand_ins: dict[str, Choice] = {}
        self._heading, self._summary = Sentence("File", "heading"), Sentence("Predictions")
        self._unseen, self._notes = Sentence("Unseen values", "warning"), Sentence("Notes", "muted")
        self._sheet = Choice("Sheet", self._change_sheet)
        self._choices = form(("Sheet", self._sheet))
        self._choices.setRowVisible(self._sheet, False)
        self._with_rule = QCheckBox("Add each row's rule in words")
        self._questions = Questions(self._read)
        parts = (self._summary, self._choices, self._questions, self._unseen, self._notes)
        body = QScrollArea(widgetResizable=True)
        body.setWidget(panel(column(*parts, STRETCH, spacing=10)))
        self.lay_out(column(self._heading, body, self._with_rule, spacing=10), "Save the result…", self._save)
        self.resize(640, 400)
        self.finished.connect(lambda: bench.jobs.cancel(LANE))
        self._read()

    def _change_sheet(self, _: str) -> None:
        for choice in self._stand_ins.values():
            self._choices.removeRow(choice)
        self._stand_ins.clear()
        self._questions.forget()
        self._read()

    def _read(self) -> None:
        model, path = self._model, self._path
        renamed = {name: choice.value for name, choice in self._stand_ins.items() if choice.value}
        options = self._questions.settle(Recipe(sheet=self._sheet.value if self._sheet.count() else None))

        def work(progress: Progress) -> Reading:
            try:
                table = read_to_score(model, path, progress, renamed, options)
            except MissingColumns as lack:  # they may be on another sheet
                source = (
                    Source() if holds_tree(path) else read_grid(path, options, progress, model.recipe).source
                )
                return Reading(source, lack)
            scored = score(model, table)
            return Reading(table.raw.grid.source, scored, scored.summary, tuple(scored.notes))

        self._scored = None
        self.confirm_button.setEnabled(False)
        self.problem.hide()
        self._heading.say(path.name)
        self._summary.say("Reading…")
        self._bench.jobs.run(LANE, work, self._present, f"Reading {path.name}", self._fail)

    def _fail(self, message: str) -> None:
        self._summary.say("")
        self.complain(message)

    def _present(self, reading: Reading) -> None:
        source, result, summary, unseen = reading
        if len(source.sheets) > 1 and not self._sheet.count() and not holds_tree(self._path):
            self._sheet.offer({name: name for name in source.sheets}, source.sheet)
            self._choices.setRowVisible(self._sheet, True)
        if isinstance(result, MissingColumns):
            self._ask_for(result)
            return
        self._scored, table = result, result.table
        self._questions.ask(table.questions)
        is_settled = self._questions.are_answered
        self._summary.say(summary if is_settled else OPEN)
        self._unseen.say("\n".join(unseen) if is_settled else "")
        asked = {each.text for each in table.questions}
        added = ADDED.format("" if self._model.is_regression else ", each class's probability")
        self._notes.say("\n".join([added, *(note for note in table.notes if note not in asked)]))
        self.confirm_button.setEnabled(is_settled)

    def _ask_for(self, lack: MissingColumns) -> None:
        self._summary.say(f"The tree needs {quoted(lack.missing, 30)}. Which column of this file holds that?")
        self._unseen.say("")
        self._notes.say("")
        for name in lack.missing:
            if name not in self._stand_ins:
                choice = self._stand_ins[name] = Choice(name, lambda _: self._read())
                choice.offer({None: "Choose a column", **{each: each for each in lack.available}}, None)
                self._choices.addRow(label(name), choice)

    def _save(self) -> None:
        scored, with_rule, jobs = self._scored, self._with_rule.isChecked(), self._bench.jobs
        if scored is None:
            return
        suffix = ".xlsx" if len(scored.table) <= QUICK_SHEET_ROWS else ".csv"
        kinds = {suffix: sheet.KINDS[suffix]} | sheet.KINDS
        if not (
            path := prompts.file_to_save(self, "Save the result", f"{self._path.stem} scored{suffix}", kinds)
        ):
            return
        sheet.check_fits(path, len(scored.table), len(scored.table.raw.names))
        done, noticed = (
            f"Saved {counted(len(scored.table), 'scored row')} in {path.name}.",
            self._bench.workspace.noticed,
        )
        jobs.run(
            f"export {path}",
            lambda progress: scored.write(path, with_rule, progress),
            lambda _: noticed.emit(done),
            f"Saving {path.name}",
        )
        self.accept()
