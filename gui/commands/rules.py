"""The Export menu's report, workbook and rules."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale

from engine.drawing.options import PictureOptions
from engine.export.formats import REPORTS, RULES, SQL, USUAL, Draft, Format, Options
from gui import prompts
from gui.actions import Command
from gui.exporting.sending import report_done
from gui.sql_dialog import SqlDialog

if TYPE_CHECKING:
    from gui.workbench import Workbench

CHECK, LEAVE_COVERED = "Check my tree first", "Leave them covered"
COVERED = (
    "The test rows are still covered, so the report can't say how the tree does on rows that it never saw. "
    "If the tree is finished, check it first."
)


def _choose_file(bench: "Workbench", kind: Format) -> Path | None:
    name = f"{bench.document.stem} {'report' if kind in REPORTS else 'rules'}{kind.suffix}"
    return prompts.file_to_save(bench.shell, kind.title, name, {kind.suffix: kind.title})


def _write(bench: "Workbench", kind: Format, path: Path, options: Options) -> None:
    """Each file has a lane of its own, so that one export never cancels another."""
    analysis, lane, title = bench.workspace.analysis, f"export {path}", f"Writing {path.name}"

    def save(draft: Draft) -> None:
        if not draft.cautions or prompts.ask(bench.shell, " ".join(draft.cautions), ["Save anyway"]):
            done = f"Saved {path.name}"
            bench.jobs.run(lane, partial(draft.save, path), lambda _: report_done(bench, done), title)

    bench.jobs.run(lane, partial(kind.draft, analysis, options), save, title)


def export_rules(bench: "Workbench", kind: Format, options: Options = USUAL) -> None:
    if path := _choose_file(bench, kind):
        _write(bench, kind, path, options)


def export_sql(bench: "Workbench") -> None:
    prompts.show(SqlDialog(bench.shell, partial(export_rules, bench, SQL)))


def export_report(bench: "Workbench", kind: Format) -> None:
    answer: str | None = LEAVE_COVERED
    if bench.workspace.model.is_covered and bench.action("check_tree").isEnabled():
        answer = prompts.ask(bench.shell, COVERED, [CHECK, LEAVE_COVERED])
    if not answer or not (path := _choose_file(bench, kind)):
        return
    is_letter = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    options = Options(pictures=PictureOptions(page="letter" if is_letter else "a4"))
    if answer == CHECK:
        bench.action("check_tree").trigger()

    def write_once_settled() -> None:
        if not bench.jobs.is_busy("edit"):
            bench.jobs.changed.disconnect(write_once_settled)
            _write(bench, kind, path, options)

    bench.jobs.changed.connect(write_once_settled)
    write_once_settled()


COMMANDS = (
    *(
        Command(f"report_{kind.name}", f"{kind.title}…", partial(export_report, kind=kind), "Export", place)
        for place, kind in enumerate(REPORTS, 20)
    ),
    *(
        Command(
            f"export_{kind.name}",
            f"{kind.title}…",
            export_sql if kind is SQL else partial(export_rules, kind=kind),
            "Export",
            place,
        )
        for place, kind in enumerate(RULES, 30)
    ),
)
