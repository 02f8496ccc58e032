"""Puts the open tree on another file, and shows what that changed."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QTabWidget

from engine.data.table import Table
from engine.edits import Edited
from engine.explaining import refresh_report
from engine.progress import Progress
from engine.refresh import Refreshed, read_for_refresh, refresh
from gui.judging.questions import read_then
from gui.kit import prompts
from gui.kit.widgets import STRETCH, button, column, label, row
from gui.panels.cells import TOP, Cells, Head, Index, Lines

if TYPE_CHECKING:
    from gui.workbench import Workbench

WIDEST_COLUMN = 280


class Report(NamedTuple):
    headline: str
    findings: list[str]
    tables: dict[str, refresh_report.Cells]  # by title
    notes: list[str]

    def text(self) -> str:
        tables = ("\n".join([title, *map("\t".join, cells)]) for title, cells in self.tables.items())
        return "\n\n".join(["\n".join([self.headline, *self.findings, *self.notes]), *tables])


def _report(refreshed: Refreshed) -> Report:
    tables = {"Leaves": refresh_report.leaves(refreshed)}
    if refreshed.beaten:
        tables["No longer the best"] = refresh_report.beaten_splits(refreshed)
    return Report(
        refresh_report.headline(refreshed),
        refresh_report.findings(refreshed),
        tables,
        refresh_report.reading_notes(refreshed),
    )


def replay_on(bench: "Workbench", path: Path) -> None:
    read = partial(read_for_refresh, bench.workspace.model)
    read_then(bench, bench.shell, path, read, partial(_replay, bench))


def _replay(bench: "Workbench", table: Table) -> None:
    workspace, analysis = bench.workspace, bench.workspace.analysis

    def work(progress: Progress) -> tuple[Refreshed, Report]:
        refreshed = refresh(analysis, table, progress)
        return refreshed, _report(refreshed)

    def show(result: tuple[Refreshed, Report]) -> None:
        refreshed, report = result
        if analysis.data or not refreshed.is_same:
            workspace.commit("refresh the data", Edited(refreshed.after))
            prompts.show(Changes(bench, report))
        else:
            notice = f"“{table.name}” gives the same figures as the tree has. You can carry on building."
            bench.document.commit_as_saved("open the table", Edited(refreshed.after, notice=notice))

    bench.jobs.run("edit", work, show, f"Counting the tree on {table.name}")


class Texts(Cells):
    def __init__(self, lines: refresh_report.Cells) -> None:
        super().__init__()
        self.heads, self._lines = [Head(title) for title in lines[0]], lines[1:]

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self._lines)

    def text(self, row: int, column: int) -> str:
        return self._lines[row][column]


class Changes(QDialog):
    def __init__(self, bench: "Workbench", report: Report) -> None:
        super().__init__(bench.shell)
        self.setWindowTitle("What changed")
        self._workspace = bench.workspace
        tabs = QTabWidget(documentMode=True)
        tabs.tabBar().setDrawBase(False)
        for title, cells in report.tables.items():
            tabs.addTab(self._table(title, cells), title)
        if report.notes:
            notes = QPlainTextEdit("\n".join(report.notes), readOnly=True)
            notes.setAccessibleName("How the file was read")
            tabs.addTab(notes, f"How the file was read ({len(report.notes)})")
        keep = button("Carry on with the new data", self.accept, "primary")
        buttons = row(
            button("Copy this report", lambda: QApplication.clipboard().setText(report.text())),
            STRETCH,
            button("Go back to the old data", self._undo),
            keep,
        )
        layout = column(
            label(report.headline, "heading", wrap=True),
            label("\n".join(report.findings), wrap=True),
            tabs,
            label("Double-click a row to go to its node.", "muted"),
            buttons,
            spacing=12,
            margin=18,
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)
        keep.setDefault(True)
        keep.setFocus()
        self.resize(900, 560)

    def _table(self, title: str, cells: refresh_report.Cells) -> Lines:
        view = Lines(Texts(cells), title)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # rules differ most at their ends
        header = view.horizontalHeader()
        header.setResizeContentsPrecision(20)
        for index in range(header.count() - 1):
            view.resizeColumnToContents(index)
            header.resizeSection(index, min(header.sectionSize(index) + 16, WIDEST_COLUMN))
        header.setStretchLastSection(True)
        view.doubleClicked.connect(self._go_to)
        return view

    def _go_to(self, index: QModelIndex) -> None:
        self.accept()
        self._workspace.select(int(index.siblingAtColumn(0).data()))

    def _undo(self) -> None:
        self.reject()
        self._workspace.history.undo()
