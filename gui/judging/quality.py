"""The "How good is it?" drawer."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QGuiApplication, QHideEvent, QImage
from PySide6.QtWidgets import QTabBar

from engine.drawing import painter
from engine.explaining.captions import doubts
from engine.judging.charts import chart_alone, charts_for, write_chart
from engine.judging.checking import can_recount
from engine.judging.judgement import (
    Judgement,
    Rival,
    at_a_glance,
    cell_rows,
    has_rival,
    judge,
    rival,
)
from engine.judging.matrix import Cell
from gui.drawers import Drawer
from gui.judging.chart_view import ChartView
from gui.judging.figures import Figures
from gui.judging.interest import InterestChooser
from gui.kit import prompts
from gui.kit.widgets import STRETCH, Sentence, action_button, button, column, row
from gui.panels.rows import show_rows

if TYPE_CHECKING:
    from gui.workbench import Workbench

TITLE = "How good is it?"
PAUSE_MS = 350
KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
NEXT_STEPS = {"hold_back": "Hold rows back…", "check_tree": "Check my tree", "recount": "Recount on all rows"}


class Quality(Drawer):
    """What the tree itself can tell shows at once. Work on the rows waits until the user pauses."""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self.found = at_a_glance(self.workspace.model)
        self._verdict, self._remarks = Sentence("Verdict", "strong"), Sentence("Remarks", "muted")
        self._doubts = Sentence("Doubts", "warning")
        self._interest, self._figures, self._chart = InterestChooser(self.workspace), Figures(), ChartView()
        self._steps = {
            name: action_button(bench.action(name), text, "primary" if name == "check_tree" else "")
            for name, text in NEXT_STEPS.items()
        }
        self._tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._tabs.setAccessibleName("Charts")
        self._tabs.setStyleSheet("QTabBar::tab { padding: 3px 6px; font-size: 12px; }")
        self._tabs.currentChanged.connect(self._show_chart)
        self._chart.cell_chosen.connect(self._open_cell)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._seek_rival)
        self._lay_out()

    def _lay_out(self) -> None:
        heading = row(self._verdict, self._interest, *self._steps.values(), spacing=12)
        heading.setStretch(0, 1)
        tools = column(
            button("Copy", self._copy, "link", "Copy this chart as a picture"),
            button("Save…", self._save, "link", "Save this chart as PNG, SVG or PDF"),
            STRETCH,
            action_button(self.bench.action("report_pdf"), "Report…", "link"),
            spacing=0,
        )
        chart = row(self._chart, tools, spacing=0)
        chart.setStretch(0, 1)
        charts = column(self._tabs, chart, spacing=2)
        charts.setStretch(1, 1)
        body = row(self._figures, charts, spacing=8)
        body.setStretch(1, 1)
        whole = column(column(heading, self._remarks, self._doubts, spacing=1), body, spacing=6)
        whole.setContentsMargins(12, 8, 10, 4)
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def refresh(self) -> None:
        analysis, model = self.workspace.analysis, self.workspace.model
        self.bench.jobs.cancel("quality", "rival", "cell")
        self._interest.offer(model)
        step = "check_tree" if model.is_covered else "recount" if model.is_uncovered else "hold_back"
        for name, each in self._steps.items():
            is_due = name == step and analysis.data is not None and not model.testing.recounted
            each.setVisible(is_due and (name != "recount" or can_recount(model)))
        self._present(at_a_glance(model))
        if analysis.data and model.is_regression:
            self.bench.jobs.run(
                "quality",
                lambda progress: judge(analysis, progress, with_rival=False),
                lambda found: self._present(replace(found, rival=self.found.rival)),
                "Measuring the tree",
            )
        self._pause.start()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._pause.stop()
            self.bench.jobs.cancel("quality", "rival")

    def _seek_rival(self) -> None:
        analysis, patient = self.workspace.analysis, self.bench.manners.patient
        if has_rival(analysis):
            self.bench.jobs.run(
                "rival",
                lambda progress: rival(analysis, patient(progress)),
                self._add_rival,
                "Comparing with an automatic tree",
            )

    def _add_rival(self, found: Rival) -> None:
        self._present(replace(self.found, rival=found))

    def _present(self, found: Judgement) -> None:
        self.found, warnings = found, doubts(found.model)
        self._verdict.say(found.verdict)
        self._remarks.say(" ".join(remark for remark in found.remarks if remark not in warnings))
        self._doubts.say(" ".join(warnings))
        self._figures.present(found.figures(intervals=1, awaits_rival=has_rival(self.workspace.analysis)))
        if (names := list(charts_for(found))) != [self._tabs.tabText(at) for at in range(self._tabs.count())]:
            with QSignalBlocker(self._tabs):
                while self._tabs.count():
                    self._tabs.removeTab(0)
                for name in names:
                    self._tabs.addTab(name)
        self._show_chart()

    @property
    def _name(self) -> str:
        return self._tabs.tabText(self._tabs.currentIndex())

    def _show_chart(self) -> None:
        self._chart.present(self.found, self._name)

    def _copy(self) -> None:
        draw = partial(chart_alone, self.found, self._name)

        def deliver(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self.bench.report_done("Copied the chart. Paste it into a document or a slide.")

        self.bench.jobs.run("clipboard", lambda _: painter.to_image(draw()), deliver, "Copying the chart")

    def _save(self) -> None:
        draw = partial(chart_alone, self.found, self._name)
        if path := prompts.file_to_save(
            self, "Save the chart", f"{self.bench.document.stem} {self._name}.png", KINDS
        ):
            self.bench.jobs.run(
                f"export {path}",
                lambda _: write_chart(draw(), path),
                lambda _: self.bench.report_done(f"Saved “{path.name}”"),
                f"Saving {path.name}",
            )

    def _open_cell(self, cell: Cell) -> None:
        analysis, kind = self.workspace.analysis, "test" if self.found.test else "building"
        self.bench.jobs.run(
            "cell",
            lambda _: cell_rows(analysis, cell.actual, cell.predicted),
            lambda found: show_rows(self.bench, *found, f"{cell.meaning} ({kind} rows)"),
            "Finding the rows",
            self.workspace.noticed.emit,
        )
