"""The Export menu's report, workbook and rules."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale

from engine.drawing.options import PictureOptions
from engine.export.formats import REPORTS, RULES, SQL, USUAL, Format, Options
from gui.actions import Command
from gui.exporting.sending import choose_file, save_export
from gui.exporting.sql_dialog import SqlDialog
from gui.kit import prompts

if TYPE_CHECKING:
    from gui.workbench import Workbench

LETTERS = {".pdf": "R", ".html": "a", ".xlsx": "x", ".txt": "u", ".sql": "Q", ".pmml": "M", ".dot": "h"}
CHECK, LEAVE_COVERED = "Check my tree first", "Leave them covered"
COVERED = (
    "The test rows are still covered, so the report can't say how the tree does on rows that it never saw. "
    "If the tree is finished, check it first."
)


def export_rules(bench: "Workbench", kind: Format, options: Options = USUAL) -> None:
    if path := choose_file(bench, kind):
        save_export(bench, kind, path, options)


def export_sql(bench: "Workbench") -> None:
    prompts.show(SqlDialog(bench.shell, partial(export_rules, bench, SQL)))


def export_report(bench: "Workbench", kind: Format) -> None:
    answer: str | None = LEAVE_COVERED
    if bench.workspace.model.is_covered and bench.action("check_tree").isEnabled():
        answer = prompts.ask(bench.shell, COVERED, [CHECK, LEAVE_COVERED])
    if not answer or not (path := choose_file(bench, kind)):
        return
    is_letter = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    options = Options(pictures=PictureOptions(page="letter" if is_letter else "a4"))
    if answer == CHECK:
        bench.action("check_tree").trigger()

    def write_once_settled() -> None:
        if not bench.jobs.is_busy("edit"):
            bench.jobs.changed.disconnect(write_once_settled)
            save_export(bench, kind, path, options)

    bench.jobs.changed.connect(write_once_settled)
    write_once_settled()


def install(bench: "Workbench") -> None:
    bench.action("report_pdf").setIconText("Report")


def _command(name: str, kind: Format, run: Callable[["Workbench"], None], place: int) -> Command:
    letter = LETTERS[kind.suffix]
    return Command(name, f"{kind.title.replace(letter, f'&{letter}', 1)}…", run, "Export", place)


COMMANDS = (
    *(
        _command(f"report_{kind.name}", kind, partial(export_report, kind=kind), place)
        for place, kind in enumerate(REPORTS, 20)
    ),
    *(
        _command(
            f"export_{kind.name}",
            kind,
            export_sql if kind is SQL else partial(export_rules, kind=kind),
            place,
        )
        for place, kind in enumerate(RULES, 30)
    ),
)
